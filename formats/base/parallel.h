/* Threads for independent pieces of work. */
#pragma once

#include <stddef.h>

enum { MOST_THREADS = 256 };

/* The cores that this process may use. */
unsigned parallel_core_count(void);

/* `worker` is below the thread count, for indexing per-thread scratch space. */
typedef void parallel_task(void *context, size_t index, unsigned worker);

/* Runs the task for each index below `count`, starting them in order, and waits. The caller is worker 0. */
void parallel_for(size_t count, unsigned threads, parallel_task *task, void *context);
