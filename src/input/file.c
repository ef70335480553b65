#include "input/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Lets the program before prof in a pipeline run further ahead. Linux's usual ceiling. */
#define PIPE_BYTES (1 << 20)

/*
 * Waking a reader for each small write costs the writer more than the write. So after a read that
 * has emptied a large pipe, prof lets it fill for a moment.
 */
#define PIPE_REST_NS 300000

struct file_source {
    struct source source;
    int descriptor;
    bool is_range; /* of a descriptor that someone else owns */
    bool is_large_pipe, is_drained;
    uint64_t position, end; /* the end is 0 if it is not known, as of a pipe */
};

static size_t read_file(struct source *source, struct input *input, char *into, size_t room)
{
    struct file_source *file = (struct file_source *)source;
    /* A file that grows is read as it was when it was opened, however many threads read it. */
    if (file->end || file->is_range)
        room = (size_t)MIN(room, file->end - file->position);
    if (file->is_drained)
        nanosleep(&(struct timespec){.tv_nsec = PIPE_REST_NS}, NULL);
    ssize_t size;
    do {
        size = file->is_range ? pread(file->descriptor, into, room, (off_t)file->position)
                              : read(file->descriptor, into, room);
    } while (size < 0 && errno == EINTR);
    if (size < 0)
        input_fail(input, "cannot read: %s", strerror(errno));
    else if (size == 0 && file->position < file->end)
        input_fail(input, "the file shrank while it was read");
    if (size <= 0)
        return 0;
    file->is_drained = file->is_large_pipe && (size_t)size < room;
    file->position += (uint64_t)size;
    if (input->context.read_bytes)
        *input->context.read_bytes += (uint64_t)size;
    return (size_t)size;
}

static void close_file(struct source *source)
{
    struct file_source *file = (struct file_source *)source;
    if (!file->is_range && file->descriptor > STDIN_FILENO)
        close(file->descriptor);
    free(file);
}

int input_open_file(struct input *input, const char *path, struct input_context context)
{
    bool is_standard = strcmp(path, "-") == 0;
    struct file_source *file = memory_new(1, sizeof *file);
    file->source = (struct source){read_file, close_file};
    file->descriptor = is_standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    bool failed = file->descriptor < 0 || fstat(file->descriptor, &status) != 0;
    input_init(input, is_standard ? "stdin" : path, context, &file->source);
    if (failed)
        return input_fail(input, "cannot open: %s", strerror(errno));
    if (S_ISREG(status.st_mode) && status.st_size > 0) {
        off_t position = lseek(file->descriptor, 0, SEEK_CUR);
        input->descriptor = file->descriptor;
        input->file_end = file->end = (uint64_t)status.st_size;
        input->file_start = file->position = MIN((uint64_t)position, file->end);
    }
#ifdef F_SETPIPE_SZ
    if (S_ISFIFO(status.st_mode))
        file->is_large_pipe = fcntl(file->descriptor, F_SETPIPE_SZ, PIPE_BYTES) >= PIPE_BYTES;
#endif
    return 0;
}

void input_open_range(struct input *input, const struct input *file, uint64_t start, uint64_t end,
                      struct input_context context)
{
    struct file_source *range = memory_new(1, sizeof *range);
    *range = (struct file_source){
        {read_file, close_file}, file->descriptor, true, .position = start, .end = end};
    input_init(input, file->name, context, &range->source);
    input->offset = start - file->file_start;
}

struct memory_source {
    struct source source;
    struct text rest;
    size_t step;
};

static size_t read_memory(struct source *source, struct input *input, char *into, size_t room)
{
    (void)input;
    struct memory_source *memory = (struct memory_source *)source;
    struct text piece = text_head(memory->rest, MIN(room, memory->step));
    if (piece.size)
        memcpy(into, piece.at, piece.size);
    memory->rest = text_after(memory->rest, piece.size);
    return piece.size;
}

static void close_memory(struct source *source)
{
    free(source);
}

void input_open_memory(struct input *input, const char *name, struct text bytes, size_t step,
                       struct input_context context)
{
    struct memory_source *memory = memory_new(1, sizeof *memory);
    *memory = (struct memory_source){{read_memory, close_memory}, bytes, step};
    input_init(input, name, context, &memory->source);
}
