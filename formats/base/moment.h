/* Points in time, as microseconds since 1970 in UTC. 0 means unknown. No clock and no zone database. */
#pragma once

#include "formats/base/human.h"

typedef int64_t moment;

#define MICROS_PER_SECOND INT64_C(1000000)
#define MICROS_PER_MINUTE (60 * MICROS_PER_SECOND)

typedef struct {
    int year, month, day, hour, minute, second, microsecond;
} civil_time;

/* False if a field is out of range. */
bool moment_from_civil(civil_time civil, moment *out);
civil_time moment_to_civil(moment when);

/* A TSO is Unix milliseconds above an 18-bit counter. */
static inline moment moment_from_tso(uint64_t tso)
{
    return (moment)(tso >> 18) * 1000;
}
static inline uint64_t moment_to_tso(moment when)
{
    return (uint64_t)(when / 1000) << 18;
}

typedef struct {
    moment when; /* the wall clock read as UTC, if there was no zone */
    bool has_zone;
    int zone_minutes; /* east of UTC */
} zoned_moment;

/*
 * Removes a year-first time from the front of *text: 2023-05-09 16:20:49, with / or no separator in the date,
 * T or - before the time, and an optional fraction and zone (Z, +08, +0800, +08:00).
 */
bool moment_take(slice *text, zoned_moment *out);

/* Reads Go's spelling of a duration: 950.46ms, 1h30m, 0s. */
bool duration_parse(slice text, int64_t *microseconds);

short_text moment_text(moment when); /* 2023-05-09 08:20:49 UTC */
short_text moment_iso(moment when);  /* 2023-05-09T08:20:49.123Z */
