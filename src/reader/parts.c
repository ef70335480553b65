#include "reader/parts.h"

#include "input/file.h"
#include "model/carry.h"

#include <pthread.h>

#define SMALLEST_PART_BYTES ((uint64_t)1 << 20)
#define MOST_PARTS 64
#define SEARCH_BYTES ((size_t)256 << 10)

struct part {
    const struct splitter *splitter;
    void *state;
    uint64_t start, end;
    struct reader reader;
    struct input input;
    struct profile profile;
    struct error error;
    pthread_t thread;
    bool is_started;
};

/* Returns how many parts there are. */
static size_t plan(const struct reader *reader, const struct splitter *splitter, struct part *parts,
                   size_t wanted)
{
    const struct input *file = reader->input;
    uint64_t start = file->file_start + file->offset;
    size_t count = 1;
    parts[0].start = start;
    for (size_t i = 1; i < wanted; i++) {
        uint64_t near = start + (file->file_end - start) / wanted * i;
        struct input_context context = file->context;
        context.read_bytes = NULL;
        struct input sample;
        input_open_range(&sample, file, near, near + SEARCH_BYTES, context);
        size_t found = splitter->find_start(input_peek(&sample, SEARCH_BYTES));
        input_release(&sample);
        if (found != NOT_FOUND) {
            parts[count - 1].end = parts[count].start = near + found;
            count++;
        }
    }
    parts[count - 1].end = file->file_end;
    return count;
}

static void *run_part(void *argument)
{
    struct part *part = argument;
    part->splitter->read(&part->reader, part->state);
    return NULL;
}

static void start_part(struct part *part, const struct reader *reader)
{
    profile_init(&part->profile, reader->profile->keep);
    struct input_context context = reader->input->context;
    context.error = &part->error;
    context.stop = &part->profile.fault;
    input_open_range(&part->input, reader->input, part->start, part->end, context);
    part->reader = (struct reader){
        .name = reader->name,
        .input = &part->input,
        .profile = &part->profile,
        .options = reader->options,
        .error = &part->error,
        .is_part = true,
    };
    part->is_started = pthread_create(&part->thread, NULL, run_part, part) == 0;
}

static void read_in_order(const struct part *part, struct reader *reader)
{
    struct input *file = reader->input;
    struct input range;
    input_open_range(&range, file, part->start, part->end, file->context);
    range.line = file->line;
    reader->input = &range;
    part->splitter->read(reader, part->state);
    reader->input = file;
    file->line = range.line;
    input_release(&range);
}

static void finish_part(struct part *part, struct reader *reader)
{
    if (part->is_started)
        pthread_join(part->thread, NULL);
    const struct splitter *splitter = part->splitter;
    if (part->is_started && !part->error.failed && !part->profile.fault.failed &&
        !(splitter->needs_order && splitter->needs_order(part->state))) {
        struct copy copy;
        copy_init(&copy, reader->profile, &part->profile);
        carry_whole(&copy);
        copy_release(&copy);
        reader->input->line += part->input.line;
    } else {
        read_in_order(part, reader);
    }
    input_release(&part->input);
    profile_release(&part->profile);
}

int reader_read_parts(struct reader *reader, const struct splitter *splitter, void *state)
{
    const struct input *file = reader->input;
    uint64_t position = MIN(file->file_start + file->offset, file->file_end);
    uint64_t wanted = (file->file_end - position) / SMALLEST_PART_BYTES;
    wanted = MIN(wanted, (uint64_t)MIN(reader->options->jobs, MOST_PARTS));
    if (file->descriptor < 0 || wanted < 2)
        return splitter->read(reader, state);

    struct part *parts = memory_new((size_t)wanted, sizeof *parts);
    size_t count = plan(reader, splitter, parts, (size_t)wanted);
    for (size_t i = 0; i < count; i++) {
        parts[i].splitter = splitter;
        parts[i].state = state;
        if (i > 0)
            start_part(&parts[i], reader);
    }
    read_in_order(&parts[0], reader);
    for (size_t i = 1; i < count; i++)
        finish_part(&parts[i], reader);
    free(parts);
    return reader->error->failed ? -1 : 0;
}
