#include "base/base64.h"
#include "base/deflater.h"
#include "base/number.h"
#include "formats/svg/payload.h"
#include "formats/svg/preorder.h"
#include "shapes/stored.h"

/* libxml2 refuses a text node over 10 MB. A multiple of 3, so that only the last has padding. */
#define ELEMENT_BYTES ((size_t)768 << 10)
#define NODES_AHEAD 16

struct packer {
    const struct profile *profile;
    struct preorder order;
    const uint32_t *frame_numbers;
    uint32_t *string_numbers; /* plus one; by first use, so that ids leave no trace */
    ARRAY(uint32_t) strings;
    uint32_t *cell_numbers, *sorted_cells;
    struct buffer body, extras;
};

/* The places in the profile of one metric's moments. */
struct series {
    const size_t *at;
    size_t count;
};

static void put(struct packer *packer, uint64_t value)
{
    buffer_add_varint(&packer->body, value);
}

static uint64_t zigzag(int64_t value)
{
    return (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0);
}

static uint32_t number_string(struct packer *packer, uint32_t string)
{
    if (!packer->string_numbers[string]) {
        ARRAY_PUSH(packer->strings, string);
        packer->string_numbers[string] = (uint32_t)packer->strings.count;
    }
    return packer->string_numbers[string] - 1;
}

static void put_string(struct packer *packer, uint32_t string)
{
    put(packer, number_string(packer, string));
}

static uint64_t since_start(const struct profile *profile, int64_t time_ns)
{
    return (uint64_t)time_ns - (uint64_t)profile->start_ns;
}

static void put_about(struct packer *packer)
{
    const struct profile *profile = packer->profile;
    put(packer, profile->metric);
    put(packer, (uint32_t)(profile->baseline + 1));
    put(packer, profile->is_order_lost);
    put(packer, profile->start_ns != NO_TIME);
    put(packer, profile->start_ns != NO_TIME ? zigzag(profile->start_ns) : 0);
    put(packer, since_start(profile, profile->end_ns));
    put(packer, profile->facts.count);
    for (size_t i = 0; i < profile->facts.count; i++) {
        put_string(packer, profile->facts.at[i].key);
        put_string(packer, profile->facts.at[i].value);
    }
    put(packer, profile->threads.count);
    for (size_t i = 0; i < profile->threads.count; i++) {
        put(packer, zigzag(profile->threads.at[i].pid));
        put(packer, zigzag(profile->threads.at[i].tid));
        put_string(packer, profile->threads.at[i].name);
        put_string(packer, profile->threads.at[i].process);
    }
    put(packer, profile->pauses.count);
    for (size_t i = 0; i < profile->pauses.count; i++) {
        const struct pause *pause = &profile->pauses.at[i];
        put(packer, pause->thread);
        put_string(packer, pause->reason);
        put(packer, zigzag((int64_t)since_start(profile, pause->start_ns)));
        put(packer, (uint64_t)pause->end_ns - (uint64_t)pause->start_ns);
    }
}

static void add_section(struct packer *packer, enum payload_section number, struct text bytes)
{
    buffer_add_varint(&packer->extras, number);
    buffer_add_varint(&packer->extras, bytes.size);
    buffer_add(&packer->extras, bytes);
}

/* The first release knew one file and one line for a frame; the rest goes into the extras. */
static void put_frames(struct packer *packer)
{
    const struct profile *profile = packer->profile;
    uint32_t *sorted = memory_new(profile->frames.count, sizeof *sorted);
    for (uint32_t i = 0; i < profile->frames.count; i++)
        sorted[packer->frame_numbers[i]] = i;
    put(packer, profile->frames.count);
    int64_t previous = 0;
    for (size_t i = 0; i < profile->frames.count; i++) {
        int64_t name = number_string(packer, profile_function_of(profile, sorted[i])->name);
        put(packer, zigzag(name - previous));
        previous = name;
    }
    struct buffer section = {0};
    for (size_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = &profile->frames.at[sorted[i]];
        const struct function *function = &profile->functions.at[frame->function];
        put_string(packer, profile->modules.at[frame->module].path);
        put_string(packer, profile_line_file(profile, sorted[i]));
        put(packer, frame->line);
        put(packer, frame->kind);
        buffer_add_varint(&section, frame->file ? number_string(packer, function->file) + 1 : 0);
        buffer_add_varint(&section, function->line);
        buffer_add_varint(&section, function->column);
        buffer_add_varint(&section, function->traits);
        buffer_add_varint(&section, frame->column);
    }
    add_section(packer, SECTION_FUNCTIONS, buffer_text(&section));
    buffer_release(&section);
    free(sorted);
}

static void put_nodes(struct packer *packer)
{
    const struct node *nodes = packer->profile->nodes.at;
    /* By the caller's frame, plus one: the root has none. */
    struct recent_callees *callees = memory_new(packer->profile->frames.count + 1, sizeof *callees);
    struct buffer frames = {0};
    uint32_t depth = 0;
    put(packer, packer->order.count - 1);
    for (size_t i = 1; i < packer->order.count; i++) {
        __builtin_prefetch(
            &nodes[packer->order.nodes[MIN(i + NODES_AHEAD, packer->order.count - 1)]]);
        const struct node *node = &nodes[packer->order.nodes[i]];
        put(packer, depth + 1 - node->depth);
        depth = node->depth;
        struct recent_callees *recent = &callees[(uint32_t)(nodes[node->parent].frame + 1)];
        uint32_t frame = packer->frame_numbers[node->frame];
        uint64_t code = 0;
        while (code < RECENT_CALLEES && recent->frames[code] != frame)
            code++;
        buffer_add_varint(&frames, code < RECENT_CALLEES ? code : code + frame);
        recent_callees_remember(recent, code, frame);
    }
    buffer_add(&packer->body, buffer_text(&frames));
    buffer_release(&frames);
    free(callees);
}

static uint32_t place_of_cell(const struct packer *packer, size_t cell)
{
    return packer->order.place_of_node[packer->profile->cells.at[cell].node];
}

static void sort_cells(struct packer *packer)
{
    size_t count = packer->profile->cells.count;
    uint32_t *next = memory_new(packer->order.count + 1, sizeof *next);
    for (size_t i = 0; i < count; i++)
        next[place_of_cell(packer, i) + 1]++;
    for (size_t place = 0; place < packer->order.count; place++)
        next[place + 1] += next[place];
    packer->cell_numbers = memory_new(count, sizeof(uint32_t));
    packer->sorted_cells = memory_new(count, sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        packer->cell_numbers[i] = next[place_of_cell(packer, i)]++;
        packer->sorted_cells[packer->cell_numbers[i]] = i;
    }
    free(next);
}

static void put_cells(struct packer *packer)
{
    const struct cell *cells = packer->profile->cells.at;
    size_t count = packer->profile->cells.count;
    const uint32_t *sorted = packer->sorted_cells;
    put(packer, count);
    for (size_t i = 0; i < count; i++)
        put(packer,
            place_of_cell(packer, sorted[i]) - (i ? place_of_cell(packer, sorted[i - 1]) : 0));
    for (size_t i = 0; i < count; i++)
        put(packer, cells[sorted[i]].thread);
    for (size_t i = 0; i < count; i++) {
        const struct cell *cell = &cells[sorted[i]];
        put_string(packer, cell->metadata);
        if (cell->metadata) {
            put_string(packer, cell->origin);
            put(packer, cell->position);
            put(packer, cell->count);
        }
    }
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    while (a > 0 && b != a) {
        uint64_t rest = b % a;
        b = a;
        a = rest;
    }
    return b;
}

static const struct moment *moment_at(const struct packer *packer, struct series series, size_t i)
{
    return &packer->profile->moments.at[series.at[i]];
}

/* Whether two metrics were recorded at the same times in the same cells, as perf's are. */
static bool moments_agree(const struct packer *packer, struct series first, struct series second)
{
    for (size_t i = 0; first.count == second.count && i < first.count; i++) {
        const struct moment *a = moment_at(packer, first, i);
        const struct moment *b = moment_at(packer, second, i);
        if (a->cell != b->cell || a->time_ns != b->time_ns)
            return false;
    }
    return first.count == second.count;
}

static void put_places(struct packer *packer, struct series series)
{
    const struct profile *profile = packer->profile;
    uint64_t tick = 0;
    for (size_t i = 0; i < series.count && tick != 1; i++)
        if (moment_at(packer, series, i)->time_ns != NO_TIME)
            tick =
                common_divisor(tick, since_start(profile, moment_at(packer, series, i)->time_ns));
    tick = MAX(tick, 1);
    put(packer, series.count);
    put(packer, tick);
    for (size_t i = 0; i < series.count; i++)
        put(packer, packer->cell_numbers[moment_at(packer, series, i)->cell]);
    uint64_t previous = 0;
    for (size_t i = 0; i < series.count; i++) {
        int64_t time_ns = moment_at(packer, series, i)->time_ns;
        uint64_t ticks = time_ns == NO_TIME ? previous : since_start(profile, time_ns) / tick;
        put(packer, time_ns == NO_TIME ? 0 : zigzag((int64_t)(ticks - previous)) + 1);
        previous = ticks;
    }
}

/* A sampler's weights are all multiples of its period: the step. */
static void put_moments(struct packer *packer, struct series series, bool is_as_before)
{
    uint64_t step = 0;
    for (size_t i = 0; i < series.count && step != 1; i++)
        step = common_divisor(step, number_magnitude(moment_at(packer, series, i)->weight));
    step = MAX(step, 1);
    put(packer, step);
    put(packer, is_as_before ? MOMENTS_AS_BEFORE : MOMENTS_OWN);
    if (!is_as_before)
        put_places(packer, series);
    for (size_t i = 0; i < series.count; i++)
        put(packer, zigzag(moment_at(packer, series, i)->weight / (int64_t)step));
}

static void put_sums(struct packer *packer, const struct metric *metric)
{
    uint64_t step = 0;
    for (size_t i = 0; i < metric->weights.values.count && step != 1; i++)
        step = common_divisor(step, number_magnitude(metric->weights.values.at[i]));
    step = MAX(step, 1);
    put(packer, step);
    put(packer, MOMENTS_NONE);
    for (size_t i = 0; i < packer->profile->cells.count; i++)
        put(packer, zigzag(metric_weight(metric, packer->sorted_cells[i]) / (int64_t)step));
}

static void put_metrics(struct packer *packer)
{
    const struct profile *profile = packer->profile;
    bool has_moments = profile->moments.count && !profile->is_order_lost;
    size_t moment_count = has_moments ? profile->moments.count : 0;
    size_t *ends = memory_new(profile->metrics.count + 1, sizeof *ends);
    size_t *places = memory_new(moment_count, sizeof *places);
    for (size_t i = 0; i < moment_count; i++)
        ends[profile->moments.at[i].metric + 1]++;
    for (size_t metric = 0; metric < profile->metrics.count; metric++)
        ends[metric + 1] += ends[metric];
    for (size_t i = 0; i < moment_count; i++)
        places[ends[profile->moments.at[i].metric]++] = i;

    put(packer, profile->metrics.count);
    struct series before = {places, 0};
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const struct metric *metric = &profile->metrics.at[i];
        struct series series = {before.at + before.count, ends[i] - (i ? ends[i - 1] : 0)};
        put_string(packer, metric->name);
        put(packer, metric->unit);
        put(packer, (uint64_t)metric->decimals);
        if (has_moments)
            put_moments(packer, series, i > 0 && moments_agree(packer, before, series));
        else
            put_sums(packer, metric);
        before = series;
    }
    free(places);
    free(ends);

    struct object meanings = {0};
    stored_add_meanings(&meanings, profile);
    add_section(packer, SECTION_MEANINGS, object_finish(&meanings));
    object_release(&meanings);
}

static void put_slices(struct packer *packer)
{
    const struct profile *profile = packer->profile;
    const struct slice *slices = profile->slices.at;
    size_t count = profile->is_order_lost ? 0 : profile->slices.count;
    if (!count)
        return;
    struct buffer section = {0};
    buffer_add_varint(&section, count);
    for (size_t i = 0; i < count; i++)
        buffer_add_varint(&section, slices[i].metric);
    for (size_t i = 0; i < count; i++)
        buffer_add_varint(&section, packer->cell_numbers[slices[i].cell]);
    for (size_t i = 0; i < count; i++) {
        uint64_t before = (uint64_t)(i ? slices[i - 1].start_ns : profile->start_ns);
        buffer_add_varint(&section, zigzag((int64_t)((uint64_t)slices[i].start_ns - before)));
        buffer_add_varint(&section, (uint64_t)slices[i].end_ns - (uint64_t)slices[i].start_ns);
    }
    add_section(packer, SECTION_SLICES, buffer_text(&section));
    buffer_release(&section);
}

static void put_noise(struct packer *packer)
{
    const struct diff_noise *noise = &packer->profile->noise;
    if (packer->profile->baseline == NO_ID)
        return;
    struct buffer section = {0};
    buffer_printf(&section, "[%.17g,%.17g,%.17g,%.17g]", noise->whole, noise->variance, noise->rise,
                  noise->share);
    add_section(packer, SECTION_NOISE, buffer_text(&section));
    buffer_release(&section);
}

static void add_strings(struct buffer *out, const struct packer *packer)
{
    buffer_add_varint(out, packer->strings.count);
    for (size_t i = 0; i < packer->strings.count; i++)
        buffer_add_varint(out, profile_text(packer->profile, packer->strings.at[i]).size);
    for (size_t i = 0; i < packer->strings.count; i++)
        buffer_add(out, profile_text(packer->profile, packer->strings.at[i]));
}

static void add_pieces(struct buffer *out, const char *element, struct text packed)
{
    for (; packed.size; packed = text_after(packed, ELEMENT_BYTES)) {
        buffer_printf(out, "<%s>", element);
        base64_encode(out, text_head(packed, ELEMENT_BYTES));
        buffer_printf(out, "</%s>\n", element);
    }
}

static void add_element(struct buffer *out, const struct packer *packer, size_t metrics_start,
                        int64_t jobs)
{
    enum {
        QUICK_LEVEL = 2
    };
    struct buffer strings = {0};
    struct buffer packed = {0};
    add_strings(&strings, packer);
    struct deflater *deflater = deflater_new(&packed, DEFLATER_ZLIB, QUICK_LEVEL, jobs);
    deflater_add(deflater, buffer_text(&strings));
    deflater_start_section(deflater, false);
    deflater_add(deflater, text_head(buffer_text(&packer->body), metrics_start));
    /* Samples and their times repeat only in runs, and looking further for matches is slow. */
    deflater_start_section(deflater, true);
    deflater_add(deflater, text_after(buffer_text(&packer->body), metrics_start));
    deflater_finish(deflater);
    buffer_printf(out, "<metadata><profile xmlns=\"" PAYLOAD_NAMESPACE "\" version=\"%d\">\n",
                  PAYLOAD_VERSION);
    add_pieces(out, "data", buffer_text(&packed));

    packed.size = 0;
    deflater = deflater_new(&packed, DEFLATER_ZLIB, QUICK_LEVEL, jobs);
    deflater_add(deflater, buffer_text(&packer->extras));
    deflater_finish(deflater);
    buffer_add_string(out, "</profile><extras xmlns=\"" PAYLOAD_NAMESPACE "\">\n");
    add_pieces(out, "piece", buffer_text(&packed));
    buffer_add_string(out, "</extras></metadata>\n");
    buffer_release(&strings);
    buffer_release(&packed);
}

void payload_write(struct buffer *out, const struct profile *profile, const struct ranking *ranking,
                   int64_t jobs)
{
    struct packer packer = {
        .profile = profile,
        .frame_numbers = ranking->detail,
        .string_numbers = memory_new(pool_size(&profile->strings), sizeof(uint32_t)),
    };
    preorder_init(&packer.order, profile, ranking);
    number_string(&packer, 0);
    sort_cells(&packer);
    put_about(&packer);
    put_frames(&packer);
    put_nodes(&packer);
    put_cells(&packer);
    preorder_release(&packer.order);
    size_t metrics_start = packer.body.size;
    put_metrics(&packer);
    put_slices(&packer);
    put_noise(&packer);
    add_element(out, &packer, metrics_start, jobs);

    buffer_release(&packer.body);
    buffer_release(&packer.extras);
    ARRAY_RELEASE(packer.strings);
    free(packer.string_numbers);
    free(packer.cell_numbers);
    free(packer.sorted_cells);
}
