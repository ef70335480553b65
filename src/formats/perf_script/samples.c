#include "formats/perf_script/samples.h"

#include "formats/perf_script/arguments.h"
#include "formats/perf_script/chains.h"
#include "reader/parts.h"

/* A longer call chain is read line by line. */
#define LONGEST_QUICK_CHAIN ((size_t)4 << 20)

/* Samples are added in batches, so that their waits for memory overlap. */
#define BATCH_SIZE 64

struct parsed_sample {
    struct perf_source source;
    int64_t time_ns, period;
    uint32_t node, cell;
};

struct perf_samples {
    struct reader *reader;
    struct perf_waits *waits;
    struct perf_chains *chains;
    struct paragraph paragraph;

    bool is_open;
    struct parsed_sample sample;
    uint64_t line;
    size_t depth;
    struct buffer rest;   /* of its header */
    struct buffer chain;  /* the lines so far, when they are read one by one */
    bool may_have_source; /* the last of those is an entry */

    struct parsed_sample batch[BATCH_SIZE];
    size_t batch_size;
    uint64_t quick_from; /* the offset before which a quick read has already failed */
    bool has_seen_chains;
    struct object metadata;
};

struct perf_samples *perf_samples_new(struct reader *reader, struct perf_waits *waits)
{
    struct perf_samples *samples = memory_new(1, sizeof *samples);
    samples->reader = reader;
    samples->waits = waits;
    samples->chains = perf_chains_new();
    return samples;
}

void perf_samples_free(struct perf_samples *samples)
{
    perf_chains_free(samples->chains);
    ARRAY_RELEASE(samples->paragraph.breaks);
    buffer_release(&samples->rest);
    buffer_release(&samples->chain);
    object_release(&samples->metadata);
    free(samples);
}

bool perf_samples_is_open(const struct perf_samples *samples)
{
    return samples->is_open;
}

static void weigh(struct perf_samples *samples, const struct parsed_sample *sample,
                  const struct perf_sched_fields *fields)
{
    const struct perf_source *source = &sample->source;
    perf_event_add(samples->reader->profile, source->event, sample->cell, sample->period,
                   sample->time_ns);
    struct perf_wait_sample seen = {source->event.kind, source->task, sample->time_ns, sample->cell,
                                    fields};
    perf_waits_sample(samples->waits, &seen);
}

void perf_samples_flush(struct perf_samples *samples)
{
    struct profile *profile = samples->reader->profile;
    struct parsed_sample *end = samples->batch + samples->batch_size;
    for (struct parsed_sample *sample = samples->batch; sample < end; sample++)
        sample->cell = profile_cell(profile, sample->node, sample->source.task.thread);
    for (struct parsed_sample *sample = samples->batch; sample < end; sample++)
        weigh(samples, sample, NULL);
    samples->batch_size = 0;
}

static bool is_of_scheduler(enum perf_event_kind kind)
{
    return kind == PERF_EVENT_SWITCH || kind == PERF_EVENT_SWITCH_COUNT ||
           kind == PERF_EVENT_WAKING || kind == PERF_EVENT_SLEPT;
}

static void add_with_arguments(struct perf_samples *samples)
{
    struct parsed_sample *sample = &samples->sample;
    struct reader *reader = samples->reader;
    struct text arguments = buffer_text(&samples->rest);
    struct text metadata = {0};
    struct perf_sched_fields fields = {0};
    if (reader_wants_metadata(reader))
        metadata = perf_describe_arguments(&samples->metadata, arguments);
    if (is_of_scheduler(sample->source.event.kind) && reader_is_in_order(reader))
        fields = perf_parse_sched_fields(arguments);
    sample->cell =
        reader_cell(reader, sample->node, sample->source.task.thread, metadata, samples->line);
    weigh(samples, sample, &fields);
}

static void add_sample(struct perf_samples *samples, uint32_t node)
{
    struct reader *reader = samples->reader;
    bool is_plain = node != ROOT_NODE && !(samples->rest.size && reader_wants_metadata(reader)) &&
                    !is_of_scheduler(samples->sample.source.event.kind);
    samples->is_open = false;
    samples->sample.node = node;
    if (samples->batch_size == BATCH_SIZE || !is_plain)
        perf_samples_flush(samples);
    if (is_plain) {
        __builtin_prefetch(&reader->profile->nodes.at[node]);
        samples->batch[samples->batch_size++] = samples->sample;
    } else {
        add_with_arguments(samples);
    }
}

/* Of the paragraph that was last found, at the start of `text`. */
static uint32_t node_of_chain(struct perf_samples *samples, struct text text)
{
    struct scheduler_task task = samples->sample.source.task;
    struct perf_chain chain = {text_head(text, samples->paragraph.size), &samples->paragraph,
                               task.root, task.id};
    return perf_chains_node(samples->chains, samples->reader, &chain);
}

static void add_to_chain(struct perf_samples *samples, struct text line, bool is_entry)
{
    if (is_entry)
        buffer_add_byte(&samples->chain, '\t');
    buffer_add(&samples->chain, line);
    buffer_add_byte(&samples->chain, '\n');
    samples->may_have_source = is_entry;
}

/* Without a call chain, the end of the header is one. */
static void use_sampled_entry(struct perf_samples *samples)
{
    struct text rest = buffer_text(&samples->rest);
    struct text entry = samples->chain.size ? TEXT("") : perf_take_sampled_entry(&rest);
    if (entry.size)
        add_to_chain(samples, entry, true);
    samples->rest.size = rest.size;
}

void perf_samples_add_entry(struct perf_samples *samples, struct text line)
{
    add_to_chain(samples, line, true);
    profile_check_depth(samples->reader->profile, ++samples->depth);
}

void perf_samples_add_source_line(struct perf_samples *samples, struct text line)
{
    use_sampled_entry(samples);
    if (samples->may_have_source)
        add_to_chain(samples, line, false);
}

void perf_samples_close(struct perf_samples *samples)
{
    if (!samples->is_open)
        return;
    samples->has_seen_chains |= samples->depth > 0;
    use_sampled_entry(samples);
    buffer_add_byte(&samples->chain, '\n');
    struct text chain = buffer_text(&samples->chain);
    bool has_lines = scan_paragraph(chain, false, &samples->paragraph);
    add_sample(samples,
               has_lines ? node_of_chain(samples, chain) : samples->sample.source.task.root);
}

/*
 * perf ends each call chain with a blank line, but shells and editors drop the last. So the sign of
 * a cut is a stack that starts where no earlier one did.
 */
void perf_samples_close_last(struct perf_samples *samples)
{
    struct reader *reader = samples->reader;
    bool may_be_cut = samples->is_open && samples->has_seen_chains && reader_is_in_order(reader);
    size_t known = reader->profile->nodes.count;
    perf_samples_close(samples);
    if (!may_be_cut)
        return;
    const struct node *nodes = reader->profile->nodes.at;
    uint32_t root = samples->sample.source.task.root;
    uint32_t outermost = samples->sample.node;
    while (outermost != root && nodes[outermost].parent != root)
        outermost = nodes[outermost].parent;
    if (outermost == root || outermost >= known)
        reader_warn(reader,
                    "the text ends inside a call chain, so the last stack may be cut short");
}

/* Takes the whole call chain at once, when it is indented lines with a blank one after them. */
static void read_chain_quickly(struct perf_samples *samples)
{
    struct input *input = samples->reader->input;
    struct text held = input_peek(input, 1);
    /* After a header with more than its event, a space may start the next sample. */
    if (input->offset < samples->quick_from ||
        (text_first(held) != '\t' && (text_first(held) != ' ' || samples->rest.size)))
        return;
    struct paragraph *paragraph = &samples->paragraph;
    bool is_found = scan_paragraph(held, false, paragraph);
    while (!is_found && held.size < LONGEST_QUICK_CHAIN && !input->at_end) {
        held = input_peek(input, held.size + 1);
        is_found = scan_paragraph(held, true, paragraph);
    }
    uint32_t node = is_found ? node_of_chain(samples, held) : NO_ID;
    if (node == NO_ID) {
        samples->quick_from = input->offset + (is_found ? paragraph->size : held.size);
        return;
    }
    input_consume(input, paragraph->size + 1 + (held.at[paragraph->size] == '\r'));
    input->line += paragraph->lines + 1;
    samples->has_seen_chains = true;
    add_sample(samples, node);
}

static void begin(struct perf_samples *samples, const struct perf_source *source, int64_t time_ns,
                  int64_t period)
{
    samples->is_open = true;
    samples->sample.source = *source;
    samples->sample.time_ns = time_ns;
    samples->sample.period = period;
    samples->line = samples->reader->input->line;
    samples->rest.size = samples->chain.size = samples->depth = 0;
    samples->may_have_source = false;
}

void perf_samples_open(struct perf_samples *samples, const struct perf_source *source,
                       const struct perf_header *header)
{
    begin(samples, source, header->time_ns, header->period < 0 ? 1 : header->period);
    buffer_add(&samples->rest, header->rest);
    read_chain_quickly(samples);
}

void perf_samples_open_at_entry(struct perf_samples *samples, const struct perf_source *source,
                                struct text line)
{
    begin(samples, source, NO_TIME, 1);
    perf_samples_add_entry(samples, line);
}
