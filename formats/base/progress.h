/* How far the long job of the moment has come. Workers count; only the command line draws it. Thread-safe. */
#pragma once

#include <stdint.h>

typedef struct {
    const char *label; /* NULL before the first stage */
    uint64_t done, total;
} progress_state;

/* Starts a stage. `label` is a literal, such as "Verifying"; `total` is in bytes, or 0 if unknown. */
void progress_begin(const char *label, uint64_t total);

/* File streams call this as they read, so only other work needs to. */
void progress_advance(uint64_t bytes);

progress_state progress_now(void);
