#include "analyzer/cli/progress_bar.h"

#include "formats/base/buf.h"
#include "formats/base/moment.h"
#include "formats/base/progress.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\x1b[K"

enum { TICK_MICROS = 200000, QUIET_TICKS = 5, BAR_CELLS = 20 };

static pthread_t drawer;
static sem_t stop_request;
static atomic_bool is_running, is_visible;

static void show(slice text)
{
    is_visible = write(STDERR_FILENO, text.ptr, text.len) > (ssize_t)strlen(ERASE_LINE);
}

static void draw(progress_state now, int64_t stage_micros)
{
    buf line = {0};
    buf_printf(&line, ERASE_LINE "%s", now.label);
    if (now.total && now.done) {
        double share = MIN_OF((double)now.done / (double)now.total, 1.0);
        int64_t left = (int64_t)MIN_OF((double)stage_micros * (1 - share) / share, 1e15);
        buf_printf(&line, " [%-*.*s] %3.0f%% of %s, %s left", BAR_CELLS, (int)(share * BAR_CELLS),
                   "####################", share * 100, human_bytes(now.total).text, human_duration(left).text);
    } else {
        buf_printf(&line, "... %s%s%s", now.done ? human_bytes(now.done).text : "", now.done ? " in " : "",
                   human_duration(stage_micros).text);
    }
    show(buf_slice(&line));
    buf_free(&line);
}

/* False once a stop was asked for. */
static bool wait_a_tick(void)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long nanoseconds = until.tv_nsec + TICK_MICROS * 1000L;
    until = (struct timespec){until.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    return sem_timedwait(&stop_request, &until) != 0;
}

static void *keep_drawing(void *unused)
{
    progress_state before = {0};
    int64_t stage_ticks = 0;
    for (int64_t ticks = 1; wait_a_tick(); ticks++) {
        progress_state now = progress_now();
        stage_ticks = now.label == before.label && now.total == before.total ? stage_ticks + 1 : 1;
        if (now.label && ticks >= QUIET_TICKS)
            draw(now, stage_ticks * TICK_MICROS);
        before = now;
    }
    return unused;
}

void progress_bar_start(void)
{
    is_running = isatty(STDERR_FILENO) && !text_equal(getenv("TERM"), "dumb") && sem_init(&stop_request, 0, 0) == 0 &&
                 pthread_create(&drawer, NULL, keep_drawing, NULL) == 0;
}

void progress_bar_erase(void)
{
    if (is_visible)
        show(SLICE(ERASE_LINE));
}

void progress_bar_stop(void)
{
    if (!atomic_exchange(&is_running, false))
        return;
    sem_post(&stop_request);
    pthread_join(drawer, NULL);
    progress_bar_erase();
}
