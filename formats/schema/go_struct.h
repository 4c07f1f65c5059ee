/*
 * Reads JSON into C structs as Go reads it into its own, by a table of fields: keys in any case and order, unknown
 * keys dropped, missing keys zero. On the way it tallies the bytes that each release writes for the same value.
 */
#pragma once

#include "formats/schema/tally.h"

enum { GO_MOST_DECODED_BYTES = 256 << 20 };

typedef enum {
    GO_INT,     /* int64_t */
    GO_UINT,    /* uint64_t */
    GO_BOOL,    /* bool */
    GO_STRING,  /* slice */
    GO_BYTES,   /* slice of base64, whose `ptr` is NULL for null */
    GO_ANY,     /* the same, of the value as Go prints it */
    GO_NAME,    /* sql_name */
    GO_STRUCT,  /* `type`, in place */
    GO_POINTER, /* to `type` */
    GO_LIST,    /* INFO_LIST of `item` */
    GO_OPAQUE,  /* any value that no release changes; a bool says that it is not null */
} go_kind;

/* What Go writes for each kind's zero. A struct's zero follows from its fields. */
#define GO_INT_ZERO "0"
#define GO_UINT_ZERO "0"
#define GO_BOOL_ZERO "false"
#define GO_STRING_ZERO "\"\""
#define GO_BYTES_ZERO "null"
#define GO_ANY_ZERO "null"
#define GO_NAME_ZERO "{\"O\":\"\",\"L\":\"\"}"
#define GO_STRUCT_ZERO ""
#define GO_POINTER_ZERO "null"
#define GO_LIST_ZERO "null"
#define GO_OPAQUE_ZERO "null"

enum { GO_FIELD_TEXT = 48 };

typedef struct go_field {
    char text[GO_FIELD_TEXT]; /* ,"key":zero */
    uint8_t key_end, zero_end;
    uint8_t kind; /* go_kind */
    bool is_kept, omit_empty;
    uint16_t offset;
    const struct go_struct *type;
    const struct go_field *item;
    dialect needs;                   /* releases without this do not know the key */
    dialect omit_empty_with;         /* only releases with this obey `omit_empty` */
    dialect kept_with, cleared_with; /* BR zeroes the value at restore, unless it has the first and lacks the second */
} go_field;

/* At most 64 fields, in the order in which Go writes them. */
typedef struct go_struct {
    const go_field *fields;
    size_t count, size;
} go_struct;

/* The start of a go_field's initialiser: a key that is only measured, and one that is kept in a member. */
#define GO_KEY(key, field_kind) \
    .text = ",\"" key "\":" field_kind##_ZERO, .key_end = sizeof(key) + 3, \
    .zero_end = sizeof(key) + 2 + sizeof(field_kind##_ZERO), .kind = field_kind
#define GO_MEMBER(owner, member) .is_kept = true, .offset = offsetof(owner, member)

#define GO_STRUCT_OF(c_type, fields) \
    { \
        fields, COUNT_OF(fields), sizeof(c_type) \
    }

/* `out` must be zeroed. `size` may be NULL. A key that comes twice is refused. */
MUST_USE status go_struct_read(const go_struct *type, slice json, arena *memory, tally *size, void *out, error *err);
