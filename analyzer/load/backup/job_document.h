/* The few things that a backup's loaders ask of a DDL job's JSON. */
#pragma once

#include "formats/text/json_tree.h"

/* 0 if the member is absent. */
static inline int64_t job_number(const json_value *object, const char *key)
{
    int64_t number = 0;
    return json_member_i64(object, key, &number) ? number : 0;
}

/* The name in a TableInfo or DBInfo as it was spelt; `fallback` if there is none. NULL stands for "". */
static inline const char *job_name(const json_value *info, const char *key, const char *fallback)
{
    const char *name = json_member_text(json_member(info, key), "O");
    name = name ? name : fallback;
    return name && name[0] ? name : NULL;
}
