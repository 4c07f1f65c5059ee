#include "formats/base/release.h"

#include "formats/base/status.h"
#include "formats/base/vec.h"

#include <assert.h>
#include <pthread.h>
#include <stdio.h>

enum { ANY_PATCH = UINT16_MAX, MOST_RANGES = 12 };

typedef struct {
    release first, last;
} release_range;

static const char *const behaviour_specs[] = {
#define BEHAVIOUR(name, ranges) [name] = (ranges),
#include "registry/behaviours.inc"
#undef BEHAVIOUR
};

/* The last patch of each TiDB release line. */
static const release studied_lines[] = {
    {5, 4, 3}, {6, 0, 0}, {6, 1, 7}, {6, 2, 0}, {6, 3, 0}, {6, 4, 0}, {6, 5, 12}, {6, 6, 0},
    {7, 0, 0}, {7, 1, 6}, {7, 2, 0}, {7, 3, 0}, {7, 4, 0}, {7, 5, 7}, {7, 6, 0},  {8, 0, 0},
    {8, 1, 2}, {8, 2, 0}, {8, 3, 0}, {8, 4, 0}, {8, 5, 3}, {9, 0, 0},
};

static struct {
    release_range items[MOST_RANGES];
    size_t count;
} behaviour_ranges[BEHAVIOUR_COUNT];

static uint64_t rank(release r)
{
    return (uint64_t)r.major << 32 | (uint64_t)r.minor << 16 | r.patch;
}

int release_compare(release a, release b)
{
    return COMPARE(rank(a), rank(b));
}

static bool take_part(slice *text, uint16_t *out)
{
    uint64_t number = 0;
    bool valid = slice_to_u64(slice_take_digits(text), &number) && number < ANY_PATCH;
    *out = (uint16_t)number;
    return valid;
}

static bool take_release(slice *text, uint16_t missing_patch, release *out)
{
    if (slice_take(text, "master") || slice_take(text, "nightly")) {
        *out = RELEASE_MASTER;
        out->patch = missing_patch;
        return true;
    }
    out->patch = missing_patch;
    return take_part(text, &out->major) && out->major && slice_take(text, ".") && take_part(text, &out->minor) &&
           (!slice_take(text, ".") || take_part(text, &out->patch));
}

bool release_parse(slice text, release *out)
{
    size_t server_version = slice_find_nocase(text, "-TiDB-");
    if (server_version != NOT_FOUND)
        text = slice_from(text, server_version + strlen("-TiDB-"));
    text = slice_trim(text);
    slice_take(&text, "\"");
    if (text.len && ascii_lower(text.ptr[0]) == 'v')
        text = slice_from(text, 1);

    release parsed = {0};
    if (!take_release(&text, 0, &parsed) || (text.len && !strchr("-+_.\" \t\r\n\\", text.ptr[0])))
        return false;
    *out = parsed;
    return true;
}

short_text release_text(release r)
{
    short_text out = {"unknown"};
    if (release_compare(r, RELEASE_MASTER) == 0)
        out = (short_text){"master"};
    else if (release_is_known(r))
        snprintf(out.text, sizeof out.text, "v%u.%u.%u", r.major, r.minor, r.patch);
    return out;
}

release release_nearest_studied(release r)
{
    release nearest = RELEASE(studied_lines[0].major, studied_lines[0].minor, 0);
    for (size_t i = 0; i < COUNT_OF(studied_lines); i++) {
        release last = studied_lines[i];
        if (r.major == last.major && r.minor == last.minor && r.patch <= last.patch)
            return r;
        if (release_compare(last, r) < 0)
            nearest = last;
    }
    return release_is_known(r) ? nearest : r;
}

static release_range parse_range(slice text)
{
    release_range range = {.first = RELEASE(1, 0, 0), .last = RELEASE(ANY_PATCH, 0, 0)};
    slice end = text;
    bool valid = slice_starts_with(text, "-") || take_release(&text, 0, &range.first);
    if (slice_take(&text, "-"))
        end = text;
    if (!slice_is(text, "+") && !slice_is(end, "master"))
        valid = valid && take_release(&end, ANY_PATCH, &range.last) && end.len == 0;
    assert(valid && "malformed range in formats/base/behaviours/");
    return range;
}

static void parse_behaviours(void)
{
    for (size_t i = 0; i < BEHAVIOUR_COUNT; i++) {
        slice range;
        for (slice rest = slice_of(behaviour_specs[i]); slice_split(&rest, ' ', &range);) {
            assert(behaviour_ranges[i].count < MOST_RANGES);
            behaviour_ranges[i].items[behaviour_ranges[i].count++] = parse_range(range);
        }
    }
}

bool release_has(release r, behaviour what)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, parse_behaviours);
    for (size_t i = 0; i < behaviour_ranges[what].count; i++) {
        const release_range *range = &behaviour_ranges[what].items[i];
        if (rank(range->first) <= rank(r) && rank(r) <= rank(range->last))
            return true;
    }
    return false;
}

release release_next_change(release r, behaviour what)
{
    for (size_t i = 0; i < COUNT_OF(studied_lines); i++)
        for (uint16_t patch = 0; patch <= studied_lines[i].patch; patch++) {
            release later = RELEASE(studied_lines[i].major, studied_lines[i].minor, patch);
            if (release_compare(later, r) > 0 && release_has(later, what) != release_has(r, what))
                return later;
        }
    return (release){0};
}
