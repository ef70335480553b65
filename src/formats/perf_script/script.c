/*
 * The text that `perf script` prints: see perf-script(1), and builtin-script.c in Linux.
 *
 *     worker 1 22885/22885 [001] 680.646496:     333444 cpu-clock:
 *                 55618868a25c encode+0x23 (/opt/demo/pool)
 *       encode.c:40
 *                 55618868a3f0 main+0x10 (/opt/demo/pool)
 *
 * Without call graphs the sampled function ends the header, the command is padded on the left, and
 * no blank line follows. A command may start with "#", as the lines of --header do. perf's own
 * complaints, and PERF_RECORD_ lines, may stand between samples.
 */
#include "base/escape.h"
#include "base/scan.h"
#include "formats/format.h"
#include "formats/perf_script/chains.h"
#include "formats/perf_script/lines.h"
#include "formats/perf_script/probe.h"
#include "reader/parts.h"
#include "shapes/perf/events.h"

/* A longer call chain is read line by line. */
#define LONGEST_QUICK_CHAIN ((size_t)4 << 20)

struct task {
    uint32_t root, thread;
    int64_t paused_ns; /* since a context switch, or NO_TIME */
    bool was_preempted;
};

struct sample {
    bool is_open;
    uint32_t task;
    int64_t tid, time_ns, period;
    uint64_t line;
    size_t depth;
    struct perf_event event;
    struct buffer rest;   /* of its header */
    struct buffer chain;  /* the lines so far, when they are read one by one */
    bool may_have_source; /* the last of those is an entry */
};

/* Samples are added in batches, so that their waits for memory overlap. */
#define BATCH_SIZE 64

struct finished_sample {
    uint32_t node, thread, cell;
    struct perf_event event;
    int64_t period, time_ns;
};

#define HEADER_CACHE_SIZE 1024

/* A header that had an event and nothing after it. */
struct known_header {
    struct digest digest;
    uint32_t task;
    int64_t tid;
    struct perf_event event;
};

struct script {
    struct reader *reader;
    struct perf_chains *chains;
    struct pool task_keys;
    ARRAY(struct task) tasks; /* by key */
    struct pool event_names;
    ARRAY(struct perf_event) events; /* by name */
    struct known_header *headers;
    struct sample sample;
    struct finished_sample batch[BATCH_SIZE];
    size_t batch_size;
    uint64_t quick_from; /* the offset before which a quick read has already failed */
    bool is_in_record;   /* the indented lines below a PERF_RECORD_ are its own */
    struct buffer key;
    struct object metadata;
};

static uint32_t find_task(struct script *script, const struct perf_header *header)
{
    script->key.size = 0;
    buffer_add_varint(&script->key, (uint64_t)header->pid + 1);
    buffer_add_varint(&script->key, (uint64_t)header->tid + 1);
    buffer_add(&script->key, header->command);
    uint32_t id = pool_intern(&script->task_keys, buffer_text(&script->key)) - 1;
    if (id == script->tasks.count) {
        struct reader *reader = script->reader;
        struct task task = {.paused_ns = NO_TIME};
        task.root = perf_root_node(reader, header->command, header->pid, header->tid);
        task.thread =
            profile_thread(reader->profile, header->pid, header->tid, header->command, TEXT(""));
        ARRAY_PUSH(script->tasks, task);
    }
    return id;
}

static struct perf_event find_event(struct script *script, const struct perf_header *header)
{
    uint32_t id = pool_intern(&script->event_names, header->event.size ? header->event : TEXT(" "));
    if (id > script->events.count)
        ARRAY_PUSH(script->events,
                   perf_event_named(script->reader->profile, header->event, header->period >= 0));
    return script->events.at[id - 1];
}

/* "fd=3 name=a b" becomes two members, and any other text one. */
static struct text describe_arguments(struct object *metadata, struct text arguments)
{
    struct text key = TEXT("arguments");
    struct text value = {0};
    for (struct text rest = arguments;;) {
        struct text word = text_take_word(&rest);
        size_t size = text_span(word, is_word_character);
        bool is_key = size && text_starts(text_after(word, size), "=");
        if ((is_key || !word.size) && value.size)
            escape_json(object_key(metadata, key), value);
        if (!word.size)
            return object_finish(metadata);
        if (is_key) {
            key = text_head(word, size);
            value = text_after(word, size + 1);
        } else if (!text_is(word, "==>")) {
            value = text_between(value.at ? value.at : word.at, word.at + word.size);
        }
    }
}

static void add_batch(struct script *script)
{
    struct profile *profile = script->reader->profile;
    struct finished_sample *end = script->batch + script->batch_size;
    for (struct finished_sample *sample = script->batch; sample < end; sample++)
        sample->cell = profile_cell(profile, sample->node, sample->thread);
    for (struct finished_sample *sample = script->batch; sample < end; sample++)
        perf_event_add(profile, sample->event, sample->cell, sample->period, sample->time_ns);
    script->batch_size = 0;
}

static void add_sample(struct script *script, uint32_t node)
{
    struct sample *sample = &script->sample;
    struct reader *reader = script->reader;
    uint32_t thread = script->tasks.at[sample->task].thread;
    bool has_metadata = sample->rest.size && reader_wants_metadata(reader);
    sample->is_open = false;
    if (script->batch_size == BATCH_SIZE || has_metadata || node == ROOT_NODE)
        add_batch(script);
    if (!has_metadata && node != ROOT_NODE) {
        __builtin_prefetch(&reader->profile->nodes.at[node]);
        script->batch[script->batch_size++] = (struct finished_sample){
            node, thread, 0, sample->event, sample->period, sample->time_ns};
        return;
    }
    struct text metadata = describe_arguments(&script->metadata, buffer_text(&sample->rest));
    uint32_t cell = reader_cell(reader, node, thread, metadata, sample->line);
    perf_event_add(reader->profile, sample->event, cell, sample->period, sample->time_ns);
}

static uint32_t node_of_chain(struct script *script, struct text text, struct digest digest)
{
    struct perf_chain chain = {text, digest, script->tasks.at[script->sample.task].root,
                               script->sample.tid};
    return perf_chains_node(script->chains, script->reader, &chain);
}

static void add_to_chain(struct sample *sample, struct text line, bool is_entry)
{
    if (is_entry)
        buffer_add_byte(&sample->chain, '\t');
    buffer_add(&sample->chain, line);
    buffer_add_byte(&sample->chain, '\n');
    sample->may_have_source = is_entry;
}

/* Without a call chain, the end of the header is one. */
static void use_sampled_entry(struct sample *sample)
{
    struct text rest = buffer_text(&sample->rest);
    struct text entry = sample->chain.size ? TEXT("") : perf_take_sampled_entry(&rest);
    if (entry.size)
        add_to_chain(sample, entry, true);
    sample->rest.size = rest.size;
}

static void close_sample(struct script *script)
{
    if (!script->sample.is_open)
        return;
    use_sampled_entry(&script->sample);
    struct text chain = buffer_text(&script->sample.chain);
    add_sample(script, node_of_chain(script, chain, hash_digest(chain)));
}

/* Takes the whole call chain at once, when it is indented lines with a blank one after them. */
static void read_chain_quickly(struct script *script)
{
    struct input *input = script->reader->input;
    struct text held = input_peek(input, 1);
    if (input->offset < script->quick_from || (text_first(held) != '\t' && text_first(held) != ' '))
        return;
    struct text_block block = scan_block(held);
    while (block.size == NOT_FOUND && held.size < LONGEST_QUICK_CHAIN && !input->at_end) {
        held = input_peek(input, held.size * 2);
        block = scan_block(held);
    }
    uint32_t node = NO_ID;
    if (block.size != NOT_FOUND && (held.at[block.size] == '\n' || held.at[block.size] == '\r'))
        node = node_of_chain(script, text_head(held, block.size), block.digest);
    if (node == NO_ID) {
        script->quick_from = input->offset + MIN(block.size, held.size);
        return;
    }
    size_t blank_lines = held.at[block.size] == '\n';
    input_consume(input, block.size + blank_lines);
    input->line += block.lines + blank_lines;
    add_sample(script, node);
}

static struct known_header know_header(struct script *script, const struct perf_header *header)
{
    struct known_header known = {.task = find_task(script, header), .tid = header->tid};
    known.event = find_event(script, header);
    return known;
}

static void open_sample(struct script *script, const struct known_header *known,
                        const struct perf_header *header)
{
    struct sample *sample = &script->sample;
    sample->is_open = true;
    sample->task = known->task;
    sample->event = known->event;
    sample->tid = known->tid;
    sample->time_ns = header->time_ns;
    sample->period = header->period < 0 ? 1 : header->period;
    sample->line = script->reader->input->line;
    sample->chain.size = sample->depth = 0;
    sample->may_have_source = false;
    buffer_set(&sample->rest, header->rest);
    read_chain_quickly(script);
}

static void read_record(struct script *script, const struct perf_header *header, struct text record)
{
    struct reader *reader = script->reader;
    if (text_starts(record, "PERF_RECORD_LOST"))
        reader_lose(reader, "perf lost samples here; record with a larger -m or a lower -F");
    if (!text_starts(record, "PERF_RECORD_SWITCH") || !(reader->profile->keep & KEEP_ORDER) ||
        !reader_is_in_order(reader))
        return;
    uint32_t id = find_task(script, header);
    struct task *task = &script->tasks.at[id];
    text_take_word(&record);
    bool is_out = text_is(text_take_word(&record), "OUT");
    if (!is_out)
        profile_add_pause(reader->profile, task->thread, task->paused_ns, header->time_ns,
                          task->was_preempted ? TEXT("preempted") : TEXT("off CPU"));
    task->paused_ns = is_out ? header->time_ns : NO_TIME;
    task->was_preempted = text_is(text_take_word(&record), "preempt");
}

static void read_header(struct script *script, const struct perf_header *header)
{
    close_sample(script);
    struct text rest = text_trim_start(header->rest);
    script->is_in_record = text_starts(rest, "PERF_RECORD_");
    if (script->is_in_record) {
        read_record(script, header, rest);
    } else {
        struct known_header known = know_header(script, header);
        open_sample(script, &known, header);
    }
}

/* "# hostname : vm" */
static void read_comment(struct script *script, struct text line)
{
    size_t colon = text_find(line, " : ");
    if (colon != NOT_FOUND)
        profile_add_fact(script->reader->profile, text_trim(text_after(text_head(line, colon), 1)),
                         text_trim(text_after(line, colon + 3)));
}

/* Most headers differ from an earlier one only in their time and period. False for any other line.
 */
static bool read_usual_header(struct script *script, struct text line)
{
    struct perf_header header;
    struct digest digest;
    if (text_last(text_trim_end(line)) != ':' || !perf_skim_header(line, &header, &digest))
        return false;
    struct known_header *known = &script->headers[(digest.low ^ digest.high) % HEADER_CACHE_SIZE];
    if (known->digest.low != digest.low || known->digest.high != digest.high) {
        if (!perf_is_header(line, &header) || !header.event.size || header.rest.size)
            return false;
        *known = know_header(script, &header);
        known->digest = digest;
    }
    header.rest = TEXT("");
    script->is_in_record = false;
    open_sample(script, known, &header);
    return true;
}

/* A line that is no plain header, and no part of a call chain. */
static void read_odd_line(struct script *script, struct text line)
{
    struct reader *reader = script->reader;
    if (text_starts(line, "PERF_RECORD_") || (script->is_in_record && is_blank(line.at[0])))
        return;
    line = buffer_set(&script->key, line); /* which the peek would move */
    if (!script->sample.is_open && line.at[0] != '\t' &&
        perf_starts_with_entry(input_peek(reader->input, 32))) {
        struct perf_header header;
        struct buffer copy = {0};
        perf_parse_bare_header(buffer_set(&copy, line), &header);
        read_header(script, &header);
        buffer_release(&copy);
    } else if (line.at[0] == '#') {
        read_comment(script, line);
    } else {
        reader_lose(reader, "skipped a line that is not perf script text: \"%.*s\"",
                    TEXT_ARGS(text_trim(line)));
    }
}

static void read_line(struct script *script, struct text line)
{
    struct sample *sample = &script->sample;
    struct perf_header header;
    struct perf_entry entry;
    if (!text_trim(line).size) {
        close_sample(script);
        script->is_in_record = false;
    } else if (!sample->is_open && read_usual_header(script, line)) {
        return;
    } else if (perf_is_header(line, &header)) {
        read_header(script, &header);
    } else if (sample->is_open && perf_is_source_line(line)) {
        use_sampled_entry(sample);
        if (sample->may_have_source)
            add_to_chain(sample, line, false);
    } else if (sample->is_open && perf_parse_entry(line, &entry) &&
               (is_blank(line.at[0]) || entry.module.size)) {
        add_to_chain(sample, line, true);
        profile_check_depth(script->reader->profile, ++sample->depth);
    } else {
        read_odd_line(script, line);
    }
}

static void script_init(struct script *script, struct reader *reader)
{
    *script = (struct script){
        .reader = reader,
        .chains = perf_chains_new(),
        .headers = memory_new(HEADER_CACHE_SIZE, sizeof *script->headers),
    };
}

static void script_release(struct script *script)
{
    perf_chains_free(script->chains);
    free(script->headers);
    pool_release(&script->task_keys);
    pool_release(&script->event_names);
    ARRAY_RELEASE(script->tasks);
    ARRAY_RELEASE(script->events);
    buffer_release(&script->sample.rest);
    buffer_release(&script->sample.chain);
    buffer_release(&script->key);
    object_release(&script->metadata);
}

static int read_part(struct reader *reader, void *state)
{
    struct script own;
    if (reader->is_part)
        script_init(&own, reader);
    struct script *script = reader->is_part ? &own : state;
    struct input *input = reader->input;
    bool is_cut = false;
    for (struct text line;;) {
        uint64_t start = input->offset;
        if (!input_line(input, &line))
            break;
        is_cut = input->offset - start == line.size && text_last(line) != ')';
        read_line(script, line);
    }
    if (is_cut && script->sample.is_open)
        reader_lose(reader, "the text stops in the middle of a line, so its last stack may be "
                            "cut short");
    close_sample(script);
    add_batch(script);
    if (reader->is_part)
        script_release(&own);
    return 0;
}

static int read_script(struct reader *reader)
{
    static const struct splitter splitter = {perf_find_sample_start, read_part};
    struct script script;
    script_init(&script, reader);
    int status = reader_read_parts(reader, &splitter, &script);
    script_release(&script);
    return status == 0 ? perf_events_finish(reader) : -1;
}

const struct format perf_script_format = {
    .name = "perf-script",
    .summary = "the text that Linux's `perf script` prints",
    .bid = perf_bid,
    .member_ending = ".data.txt", /* perfcollect */
    .read = read_script,
};
