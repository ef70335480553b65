#include "cli/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_LINKS 40

static const int fatal_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU};

static const char *shown_path;
static char final_path[PATH_MAX];
static char temporary_path[PATH_MAX];
static volatile sig_atomic_t has_temporary;

void destination_abandon(void)
{
    if (has_temporary)
        unlink(temporary_path);
    has_temporary = 0;
}

static void on_fatal_signal(int number)
{
    destination_abandon();
    signal(number, SIG_DFL);
    raise(number);
}

/*
 * Follows symbolic links, so that the link stays and its target is replaced. False for a link that
 * the system makes to an open file, such as /dev/stdout.
 */
static bool resolve_links(const char *path)
{
    char target[PATH_MAX];
    snprintf(final_path, sizeof final_path, "%s", path);
    for (int i = 0; i < MOST_LINKS; i++) {
        ssize_t size = readlink(final_path, target, sizeof target - 1);
        if (size < 0)
            return true;
        if (text_starts(text_of(final_path), "/proc/") ||
            text_starts(text_of(final_path), "/dev/fd/"))
            return false;
        target[size] = '\0';
        const char *slash = target[0] == '/' ? NULL : strrchr(final_path, '/');
        size_t folder = slash ? (size_t)(slash + 1 - final_path) : 0;
        snprintf(final_path + folder, sizeof final_path - folder, "%s", target);
    }
    return false;
}

static int open_temporary(const struct stat *old)
{
    sigset_t all;
    sigset_t before;
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        if (signal(fatal_signals[i], on_fatal_signal) == SIG_IGN)
            signal(fatal_signals[i], SIG_IGN);
    atexit(destination_abandon);
    const char *slash = strrchr(final_path, '/');
    snprintf(temporary_path, sizeof temporary_path, "%.*s.prof-XXXXXX",
             slash ? (int)(slash + 1 - final_path) : 0, final_path);

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int descriptor = mkstemp(temporary_path);
    has_temporary = descriptor >= 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    mode_t mask = umask(0);
    umask(mask);
    if (descriptor >= 0)
        fchmod(descriptor, old ? old->st_mode & 0777 : 0666 & ~mask);
    return descriptor;
}

int destination_open(struct output *output, const char *path, struct error *error)
{
    if (path && strcmp(path, "-") != 0) {
        struct stat old;
        bool exists = stat(path, &old) == 0;
        shown_path = path;
        if ((exists && !S_ISREG(old.st_mode)) || !resolve_links(path))
            output->descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
        else
            output->descriptor = open_temporary(exists ? &old : NULL);
        if (output->descriptor < 0)
            return error_set(error, "%s: cannot write: %s", path, strerror(errno));
    }
    output->is_terminal = isatty(output->descriptor);
    return 0;
}

int destination_close(struct output *output, struct error *error)
{
    if (!error->failed)
        output_flush(output);
    buffer_release(&output->pending);
    if (shown_path && output->descriptor >= 0 && close(output->descriptor) != 0 && !output->fault)
        output->fault = errno;
    if (has_temporary && !error->failed && !output->fault) {
        if (rename(temporary_path, final_path) == 0)
            has_temporary = 0;
        else
            output->fault = errno;
    }
    destination_abandon();
    if (output->fault && output->fault != EPIPE)
        error_set(error, "%s: cannot write: %s", shown_path ? shown_path : "standard output",
                  strerror(output->fault));
    return error->failed ? -1 : 0;
}
