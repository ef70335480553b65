/*
 * The method traces of Android's runtimes, ART and Dalvik, from Debug.startMethodTracing, `am
 * profile` or Android Studio. runtime/trace.h and trace.cc in ART define them.
 *
 *     "*version", settings, "*threads", "*methods", "*end" | "SLOW", header | records
 *     record: thread, method and whether it is entered or left, one or two clocks
 *
 * A streamed trace starts at "SLOW", and has its names among the records. A sampled trace is
 * written as entries and exits too. Methods that ran before the trace began have only an exit. The
 * clocks count microseconds in 32 bits, and so wrap after 71 minutes.
 */
#include "base/number.h"
#include "formats/art_trace/file.h"
#include "formats/format.h"
#include "shapes/waiting.h"

#define MICROSECOND_NS 1000

/* How many exits in a row the runtime may have failed to write. */
#define MOST_MISSING_EXITS 64

struct call {
    uint32_t method, cell;
};

struct art_thread {
    ARRAY(struct call) calls;
    ARRAY(uint32_t) earlier; /* the methods that were running at the start, innermost first */
    bool has_begun;
    uint32_t id; /* in the profile */
    uint32_t time_us, cpu_us;
    int64_t now_ns;
};

struct trace {
    struct reader *reader;
    struct art_file file;
    ARRAY(struct art_thread) threads;
    struct map thread_places; /* by id */
    uint32_t time, calls, cpu, off_cpu;
};

static struct art_thread *thread_of(struct trace *trace, uint32_t id)
{
    uint32_t *place = map_at(&trace->thread_places, id);
    if (*place == NO_ID) {
        *place = (uint32_t)trace->threads.count;
        ARRAY_EXTEND(trace->threads, trace->threads.count + 1);
    }
    return &trace->threads.at[*place];
}

/* Returns how many calls that ends: 0 if the method is not running. */
static size_t leave(struct art_thread *thread, uint32_t method)
{
    for (size_t left = 1; left <= MIN(thread->calls.count, MOST_MISSING_EXITS + 1); left++) {
        if (thread->calls.at[thread->calls.count - left].method == method) {
            thread->calls.count -= left;
            return left;
        }
    }
    return 0;
}

static void find_earlier_calls(struct trace *trace)
{
    struct cursor rest = cursor_over(trace->file.records);
    for (struct art_record record; art_file_next(&trace->file, &rest, &record);) {
        struct art_thread *thread = thread_of(trace, record.thread);
        if (record.is_entry)
            ARRAY_PUSH(thread->calls, (struct call){record.method, NO_ID});
        else if (!thread->calls.count)
            ARRAY_PUSH(thread->earlier, record.method);
        else
            leave(thread, record.method);
        if (!profile_check_depth(trace->reader->profile,
                                 thread->calls.count + thread->earlier.count))
            return;
    }
}

static uint32_t enter(struct trace *trace, struct art_thread *thread, uint32_t method)
{
    struct profile *profile = trace->reader->profile;
    uint32_t frame = map_get(&trace->file.methods, method);
    if (frame == NO_ID) {
        reader_warn(trace->reader, "a method is [unknown], as the trace does not name it");
        frame = profile_frame(profile, &(struct frame_texts){.name = TEXT("[unknown]"),
                                                             .traits = FUNCTION_IS_UNNAMED});
    }
    uint32_t caller =
        thread->calls.count ? profile->cells.at[ARRAY_LAST(thread->calls).cell].node : ROOT_NODE;
    uint32_t cell = profile_cell(profile, profile_child(profile, caller, frame), thread->id);
    ARRAY_PUSH(thread->calls, (struct call){method, cell});
    return cell;
}

static void begin_thread(struct trace *trace, struct art_thread *thread,
                         const struct art_record *first)
{
    struct profile *profile = trace->reader->profile;
    uint32_t name = map_get(&trace->file.thread_names, first->thread);
    thread->id = profile_thread(profile, trace->file.pid, first->thread,
                                profile_text(profile, name == NO_ID ? 0 : name), TEXT(""));
    thread->has_begun = true;
    thread->time_us = first->time_us;
    thread->cpu_us = first->cpu_us;
    thread->now_ns = (int64_t)first->time_us * MICROSECOND_NS;
    thread->calls.count = 0;
    while (thread->earlier.count)
        enter(trace, thread, thread->earlier.at[--thread->earlier.count]);
}

/* Returns the nanoseconds that the clock moves on. A step back is none. */
static int64_t advance(uint32_t *clock_us, uint32_t time_us)
{
    uint32_t step_us = time_us - *clock_us;
    if (step_us > INT32_MAX)
        return 0;
    *clock_us = time_us;
    return (int64_t)step_us * MICROSECOND_NS;
}

/* Each thread's processor clock starts at a time of its own. */
static int64_t stamp(const struct trace *trace, const struct art_thread *thread)
{
    return trace->file.is_cpu_clock ? NO_TIME : thread->now_ns;
}

static void weigh_until(struct trace *trace, struct art_thread *thread,
                        const struct art_record *record)
{
    struct profile *profile = trace->reader->profile;
    int64_t time_ns = advance(&thread->time_us, record->time_us);
    int64_t cpu_ns = advance(&thread->cpu_us, record->cpu_us);
    uint32_t cell = thread->calls.count ? ARRAY_LAST(thread->calls).cell : NO_ID;
    if (cell != NO_ID)
        profile_add(profile, cell, trace->time, time_ns, stamp(trace, thread));
    if (cell != NO_ID && trace->file.has_two_clocks) {
        profile_add(profile, cell, trace->cpu, cpu_ns, stamp(trace, thread));
        profile_add(profile, cell, trace->off_cpu, MAX(time_ns - cpu_ns, 0), stamp(trace, thread));
    }
    thread->now_ns = number_add_clamped(thread->now_ns, time_ns);
}

static void weigh_calls(struct trace *trace)
{
    struct profile *profile = trace->reader->profile;
    trace->time = profile_metric(profile, TEXT("time"), UNIT_NANOSECONDS);
    trace->calls = profile_calls_metric(profile);
    if (trace->file.has_two_clocks) {
        trace->cpu = profile_metric(profile, TEXT("cpu"), UNIT_NANOSECONDS);
        trace->off_cpu = waiting_metric(profile, trace->time);
    }
    struct cursor rest = cursor_over(trace->file.records);
    struct art_record record;
    while (!profile->fault.failed && art_file_next(&trace->file, &rest, &record)) {
        struct art_thread *thread = thread_of(trace, record.thread);
        if (!thread->has_begun)
            begin_thread(trace, thread, &record);
        weigh_until(trace, thread, &record);
        if (record.is_entry)
            profile_add(profile, enter(trace, thread, record.method), trace->calls, 1,
                        stamp(trace, thread));
        else if (leave(thread, record.method) != 1)
            reader_lose(trace->reader, "a method's entry or exit is missing from the trace");
    }
}

static int read_art_trace(struct reader *reader)
{
    struct trace trace = {.reader = reader, .file.reader = reader};
    int status = art_file_open(&trace.file);
    if (status == 0) {
        find_earlier_calls(&trace);
        weigh_calls(&trace);
    }
    for (size_t i = 0; i < trace.threads.count; i++) {
        ARRAY_RELEASE(trace.threads.at[i].calls);
        ARRAY_RELEASE(trace.threads.at[i].earlier);
    }
    ARRAY_RELEASE(trace.threads);
    map_release(&trace.thread_places);
    art_file_release(&trace.file);
    return status;
}

static enum bid bid_art_trace(const struct probe *probe)
{
    struct text head = probe->head;
    if (text_drop_prefix(&head, ART_KEY_START))
        return is_digit(text_first(head)) ? BID_CERTAIN : BID_NONE;
    /* The high byte of the version tells it from text. */
    return text_drop_prefix(&head, ART_MAGIC) && head.size >= 2 && !head.at[1] ? BID_CERTAIN
                                                                               : BID_NONE;
}

const struct format art_trace_format = {
    .name = "art-trace",
    .summary = "Android's method traces, from ART and Dalvik",
    .bid = bid_art_trace,
    .read = read_art_trace,
};
