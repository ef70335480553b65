#include "cli/progress.h"

#include "base/time_units.h"
#include "model/unit.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define WIPE_LINE "\r\033[K"

static void show(const struct progress *progress)
{
    struct buffer line = {0};
    uint64_t done = progress->read_bytes;
    buffer_add_string(&line, WIPE_LINE "prof: read ");
    unit_format(&line, UNIT_BYTES, (int64_t)done, 0);
    if (progress->total_bytes)
        buffer_printf(&line, " (%.0f%%)",
                      MIN(100.0, 100.0 * (double)done / (double)progress->total_bytes));
    fputs(buffer_string(&line), stderr);
    buffer_release(&line);
}

static void *keep_showing(void *argument)
{
    struct progress *progress = argument;
    bool is_shown = false;
    pthread_mutex_lock(&progress->lock);
    while (progress->is_running) {
        struct timespec until;
        timespec_get(&until, TIME_UTC);
        until.tv_nsec += (long)(is_shown ? SECOND_NS / 5 : SECOND_NS);
        until.tv_sec += until.tv_nsec / (long)SECOND_NS;
        until.tv_nsec %= (long)SECOND_NS;
        if (pthread_cond_timedwait(&progress->stopped, &progress->lock, &until) != 0) {
            show(progress);
            is_shown = true;
        }
    }
    pthread_mutex_unlock(&progress->lock);
    if (is_shown)
        fputs(WIPE_LINE, stderr);
    return NULL;
}

void progress_start(struct progress *progress, uint64_t total_bytes)
{
    if (!isatty(STDERR_FILENO))
        return;
    progress->total_bytes = total_bytes;
    progress->is_running = true;
    pthread_mutex_init(&progress->lock, NULL);
    pthread_cond_init(&progress->stopped, NULL);
    if (pthread_create(&progress->thread, NULL, keep_showing, progress) != 0)
        progress->is_running = false;
}

void progress_stop(struct progress *progress)
{
    if (!progress->is_running)
        return;
    pthread_mutex_lock(&progress->lock);
    progress->is_running = false;
    pthread_cond_signal(&progress->stopped);
    pthread_mutex_unlock(&progress->lock);
    pthread_join(progress->thread, NULL);
}
