/*
 * What `perf record` and Android's `simpleperf record` write: see perf.data-file-format.txt and
 * perf.data-directory-format.txt in Linux's tools/perf/Documentation, and perf_event_open(2).
 *
 *     "PERFILE2", the events' attributes, records, and then features such as build ids
 *     COMM   pid tid "encode"
 *     MMAP2  pid tid address size offset "/opt/demo/encode"
 *     SAMPLE ip pid tid time period [call chain] [registers, a copy of the stack]
 *
 * A sample holds addresses only, which mean something given the mappings of that process at that
 * time, and records lie in the order of their CPUs rather than of time. So they go from container.c
 * through order.c to recording.c, where they change the tasks and their address spaces. Samples
 * wait in backlog.c while stacks.c has several threads unwind them (tracer.c) and name what they
 * found (naming.c). The aim is the very stacks of `perf script | prof collapse`.
 */
#include "formats/format.h"
#include "formats/perf_data/order.h"
#include "formats/perf_data/recording.h"

#define MAIN_MEMBER "data"
#define KALLSYMS_MEMBER "kcore_dir/kallsyms"

struct reading {
    /* Records are handled long after they were read, so the input's offset would mislead. */
    struct reader whole_file;
    struct perf_recording recording;
    struct record_queue queue;
    ARRAY(struct container) containers;
};

static void start_reading(struct reading *reading, const struct reader *reader)
{
    *reading =
        (struct reading){.whole_file = *reader,
                         .queue = {.handle = perf_recording_add, .context = &reading->recording}};
    reading->whole_file.input = NULL;
    perf_recording_init(&reading->recording, &reading->whole_file);
}

static int finish_reading(struct reading *reading)
{
    record_queue_finish(&reading->queue);
    int status = perf_recording_finish(&reading->recording);
    perf_recording_release(&reading->recording);
    for (size_t i = 0; i < reading->containers.count; i++)
        container_release(&reading->containers.at[i]);
    ARRAY_RELEASE(reading->containers);
    return status;
}

static struct container *add_container(struct reading *reading)
{
    ARRAY_PUSH(reading->containers, (struct container){0});
    return &ARRAY_LAST(reading->containers);
}

static int read_perf_data(struct reader *reader)
{
    struct reading reading;
    start_reading(&reading, reader);
    struct header *header = &reading.recording.header;
    struct container *container = add_container(&reading);
    if (container_open(container, header, reader->input) == 0)
        record_queue_add_all(&reading.queue, container);
    if (header->is_folder)
        reader_fail(&reading.whole_file, "this is only the start of what perf record --threads "
                                         "wrote; name the folder that holds it");
    return finish_reading(&reading);
}

static size_t find_member(const struct archive *archive, const char *name)
{
    for (size_t i = 0; i < archive->members.count; i++)
        if (text_is(archive->members.at[i].name, name))
            return i;
    return NOT_FOUND;
}

/* --threads writes "data.0" and so on, and --kcore adds a copy of the kernel. */
static bool claims_folder(const struct archive *archive)
{
    return !archive->zip && find_member(archive, MAIN_MEMBER) != NOT_FOUND &&
           (find_member(archive, MAIN_MEMBER ".0") != NOT_FOUND ||
            find_member(archive, KALLSYMS_MEMBER) != NOT_FOUND);
}

static void read_member(struct reading *reading, struct archive *archive, size_t member)
{
    struct header *header = &reading->recording.header;
    struct text name = archive->members.at[member].name;
    struct input input;
    if (archive_open_member(archive, member, &input) != 0) {
        input_release(&input);
        return;
    }
    if (text_is(name, KALLSYMS_MEMBER)) {
        buffer_set(&header->kallsyms, input_peek_all(&input));
    } else {
        struct container *container = add_container(reading);
        if (text_is(name, MAIN_MEMBER))
            container_open(container, header, &input);
        else
            container_open_bare(container, header, &input);
        record_queue_add_all(&reading->queue, container);
    }
    input_release(&input);
}

static int read_folder(struct reader *reader, struct archive *archive)
{
    struct reading reading;
    start_reading(&reading, reader);
    if (find_member(archive, KALLSYMS_MEMBER) != NOT_FOUND)
        read_member(&reading, archive, find_member(archive, KALLSYMS_MEMBER));
    read_member(&reading, archive, find_member(archive, MAIN_MEMBER));
    for (size_t i = 0; i < archive->members.count && !reader->error->failed; i++) {
        struct text name = archive->members.at[i].name;
        if (text_drop_prefix(&name, MAIN_MEMBER ".") && text_all(name, is_digit))
            read_member(&reading, archive, i);
    }
    return finish_reading(&reading);
}

static enum bid bid_perf_data(const struct probe *probe)
{
    /* The header's size follows, so no text that starts with the word has a zero here. */
    struct text size = text_head(text_after(probe->head, WORD_BYTES), WORD_BYTES);
    return container_version(probe->head) && text_find_byte(size, '\0') != NOT_FOUND ? BID_CERTAIN
                                                                                     : BID_NONE;
}

const struct format perf_data_format = {
    .name = "perf-data",
    .summary = "the perf.data of Linux's `perf record` and Android's `simpleperf record`",
    .bid = bid_perf_data,
    .claims_archive = claims_folder,
    .read = read_perf_data,
    .read_archive = read_folder,
};
