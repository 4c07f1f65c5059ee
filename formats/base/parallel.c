#include "formats/base/parallel.h"

#include "formats/base/status.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct {
    parallel_task *task;
    void *context;
    size_t count;
    atomic_size_t next_index;
    atomic_uint next_worker;
} shared_work;

unsigned parallel_core_count(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 1;
    return MIN_OF((unsigned)CPU_COUNT(&allowed), (unsigned)MOST_THREADS);
}

static void work_as(shared_work *work, unsigned worker)
{
    for (size_t index = work->next_index++; index < work->count; index = work->next_index++)
        work->task(work->context, index, worker);
}

static void *run_thread(void *argument)
{
    shared_work *work = argument;
    work_as(work, ++work->next_worker);
    return NULL;
}

void parallel_for(size_t count, unsigned threads, parallel_task *task, void *context)
{
    shared_work work = {.task = task, .context = context, .count = count};
    pthread_t started[MOST_THREADS];
    size_t wanted = MIN_OF(MIN_OF((size_t)threads, count), (size_t)MOST_THREADS);

    /* A thread that cannot start only leaves more for the others. */
    size_t running = 0;
    while (running + 1 < wanted && pthread_create(&started[running], NULL, run_thread, &work) == 0)
        running++;
    work_as(&work, 0);
    while (running)
        pthread_join(started[--running], NULL);
}
