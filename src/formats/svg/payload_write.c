#include "base/base64.h"
#include "base/number.h"
#include "formats/svg/payload.h"

#define ZLIB_CONST
#include <zlib.h>

/* libxml2 refuses a text node over 10 MB. A multiple of 3, so that only the last has padding. */
#define ELEMENT_BYTES ((size_t)768 << 10)

struct packer {
    const struct profile *profile;
    const struct tree *tree;
    const uint32_t *frame_numbers;
    uint32_t *string_numbers; /* plus one; by first use, so that ids leave no trace */
    ARRAY(uint32_t) strings;
    uint32_t *cell_numbers, *sorted_cells;
    struct buffer body;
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

static void put_frames(struct packer *packer)
{
    const struct profile *profile = packer->profile;
    struct frame *sorted = memory_new(profile->frames.count, sizeof *sorted);
    for (size_t i = 0; i < profile->frames.count; i++)
        sorted[packer->frame_numbers[i]] = profile->frames.at[i];
    put(packer, profile->frames.count);
    int64_t previous = 0;
    for (size_t i = 0; i < profile->frames.count; i++) {
        int64_t name = number_string(packer, sorted[i].name);
        put(packer, zigzag(name - previous));
        previous = name;
    }
    for (size_t i = 0; i < profile->frames.count; i++) {
        put_string(packer, sorted[i].module);
        put_string(packer, sorted[i].file);
        put(packer, sorted[i].line);
        put(packer, sorted[i].kind);
    }
    free(sorted);
}

static void put_nodes(struct packer *packer)
{
    const struct block *blocks = packer->tree->blocks.at;
    size_t count = packer->tree->blocks.count;
    put(packer, count - 1);
    for (size_t i = 1; i < count; i++)
        put(packer, blocks[i - 1].depth + 1 - blocks[i].depth);
    /* By the caller's frame, plus one: the root has none. */
    struct recent_callees *callees = memory_new(packer->profile->frames.count + 1, sizeof *callees);
    for (size_t i = 1; i < count; i++) {
        struct recent_callees *recent = &callees[(uint32_t)(blocks[blocks[i].parent].frame + 1)];
        uint32_t frame = packer->frame_numbers[blocks[i].frame];
        uint64_t code = 0;
        while (code < RECENT_CALLEES && recent->frames[code] != frame)
            code++;
        put(packer, code < RECENT_CALLEES ? code : code + frame);
        recent_callees_remember(recent, code, frame);
    }
    free(callees);
}

static uint32_t block_of_cell(const struct packer *packer, size_t cell)
{
    return packer->tree->block_of_node[packer->profile->cells.at[cell].node];
}

static void sort_cells(struct packer *packer)
{
    size_t count = packer->profile->cells.count;
    uint32_t *next = memory_new(packer->tree->blocks.count + 1, sizeof *next);
    for (size_t i = 0; i < count; i++)
        next[block_of_cell(packer, i) + 1]++;
    for (size_t block = 0; block < packer->tree->blocks.count; block++)
        next[block + 1] += next[block];
    packer->cell_numbers = memory_new(count, sizeof(uint32_t));
    packer->sorted_cells = memory_new(count, sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        packer->cell_numbers[i] = next[block_of_cell(packer, i)]++;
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
            block_of_cell(packer, sorted[i]) - (i ? block_of_cell(packer, sorted[i - 1]) : 0));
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

/* Whether two metrics were recorded at the same times in the same cells, as perf's are. */
static bool moments_agree(const struct profile *profile, uint32_t first, uint32_t second)
{
    const struct moment *moments = profile->moments.at;
    for (size_t i = 0, j = 0;; i++, j++) {
        while (i < profile->moments.count && moments[i].metric != first)
            i++;
        while (j < profile->moments.count && moments[j].metric != second)
            j++;
        if (i == profile->moments.count || j == profile->moments.count)
            return i == j;
        if (moments[i].cell != moments[j].cell || moments[i].time_ns != moments[j].time_ns)
            return false;
    }
}

static void put_places(struct packer *packer, uint32_t metric)
{
    const struct profile *profile = packer->profile;
    const struct moment *end = profile->moments.at + profile->moments.count;
    uint64_t count = 0;
    uint64_t tick = 0;
    for (const struct moment *moment = profile->moments.at; moment < end; moment++) {
        count += moment->metric == metric;
        if (moment->metric == metric && moment->time_ns != NO_TIME && tick != 1)
            tick = common_divisor(tick, since_start(profile, moment->time_ns));
    }
    tick = MAX(tick, 1);
    put(packer, count);
    put(packer, tick);
    for (const struct moment *moment = profile->moments.at; moment < end; moment++)
        if (moment->metric == metric)
            put(packer, packer->cell_numbers[moment->cell]);
    uint64_t previous = 0;
    for (const struct moment *moment = profile->moments.at; moment < end; moment++) {
        if (moment->metric != metric)
            continue;
        uint64_t ticks =
            moment->time_ns == NO_TIME ? previous : since_start(profile, moment->time_ns) / tick;
        put(packer, moment->time_ns == NO_TIME ? 0 : zigzag((int64_t)(ticks - previous)) + 1);
        previous = ticks;
    }
}

/* A sampler's weights are all multiples of its period. */
static int64_t weight_step(const struct profile *profile, uint32_t metric, bool by_moments)
{
    const struct metric *column = &profile->metrics.at[metric];
    uint64_t step = 0;
    for (size_t i = 0; by_moments && i < profile->moments.count && step != 1; i++)
        if (profile->moments.at[i].metric == metric)
            step = common_divisor(step, number_magnitude(profile->moments.at[i].weight));
    for (size_t i = 0; !by_moments && i < column->weights.count && step != 1; i++)
        step = common_divisor(step, number_magnitude(column->weights.at[i]));
    return (int64_t)MAX(step, 1);
}

static void put_metric(struct packer *packer, uint32_t metric)
{
    const struct profile *profile = packer->profile;
    const struct metric *column = &profile->metrics.at[metric];
    bool has_moments = profile->moments.count && !profile->is_order_lost;
    bool is_as_before = has_moments && metric > 0 && moments_agree(profile, metric - 1, metric);
    int64_t step = weight_step(profile, metric, has_moments);
    put_string(packer, column->name);
    put(packer, column->unit);
    put(packer, (uint64_t)column->decimals);
    put(packer, (uint64_t)step);
    put(packer, !has_moments ? MOMENTS_NONE : is_as_before ? MOMENTS_AS_BEFORE : MOMENTS_OWN);
    if (has_moments && !is_as_before)
        put_places(packer, metric);
    for (size_t i = 0; has_moments && i < profile->moments.count; i++)
        if (profile->moments.at[i].metric == metric)
            put(packer, zigzag(profile->moments.at[i].weight / step));
    for (size_t i = 0; !has_moments && i < profile->cells.count; i++)
        put(packer, zigzag(metric_weight(column, packer->sorted_cells[i]) / step));
}

static void add_strings(struct buffer *out, const struct packer *packer)
{
    buffer_add_varint(out, packer->strings.count);
    for (size_t i = 0; i < packer->strings.count; i++)
        buffer_add_varint(out, profile_text(packer->profile, packer->strings.at[i]).size);
    for (size_t i = 0; i < packer->strings.count; i++)
        buffer_add(out, profile_text(packer->profile, packer->strings.at[i]));
}

static void add_deflated(struct buffer *out, z_stream *zlib, struct text bytes, int flush)
{
    enum {
        PIECE_BYTES = 1 << 20
    };
    do {
        struct text piece = text_head(bytes, PIECE_BYTES);
        bytes = text_after(bytes, piece.size);
        zlib->next_in = (const Bytef *)piece.at;
        zlib->avail_in = (uInt)piece.size;
        do {
            zlib->next_out = (Bytef *)buffer_room(out, PIECE_BYTES);
            zlib->avail_out = PIECE_BYTES;
            deflate(zlib, bytes.size ? Z_NO_FLUSH : flush);
            out->size += PIECE_BYTES - zlib->avail_out;
        } while (zlib->avail_out == 0);
    } while (bytes.size);
}

static void add_element(struct buffer *out, const struct packer *packer, size_t metrics_start)
{
    enum {
        QUICK_LEVEL = 2
    };
    struct buffer strings = {0};
    struct buffer packed = {0};
    z_stream zlib = {0};
    if (deflateInit(&zlib, QUICK_LEVEL) != Z_OK)
        memory_exhausted();
    add_strings(&strings, packer);
    add_deflated(&packed, &zlib, buffer_text(&strings), Z_BLOCK);
    add_deflated(&packed, &zlib, text_head(buffer_text(&packer->body), metrics_start), Z_BLOCK);
    /* Samples and their times repeat only in runs, and looking further for matches is slow. */
    deflateParams(&zlib, QUICK_LEVEL, Z_RLE);
    packed.size = zlib.total_out;
    add_deflated(&packed, &zlib, text_after(buffer_text(&packer->body), metrics_start), Z_FINISH);
    deflateEnd(&zlib);

    buffer_printf(out, "<metadata><profile xmlns=\"" PAYLOAD_NAMESPACE "\" version=\"%d\">\n",
                  PAYLOAD_VERSION);
    for (struct text rest = buffer_text(&packed); rest.size;
         rest = text_after(rest, ELEMENT_BYTES)) {
        buffer_add_string(out, "<data>");
        base64_encode(out, text_head(rest, ELEMENT_BYTES));
        buffer_add_string(out, "</data>\n");
    }
    buffer_add_string(out, "</profile></metadata>\n");
    buffer_release(&strings);
    buffer_release(&packed);
}

void payload_write(struct buffer *out, const struct profile *profile, const struct ranking *ranking,
                   const struct tree *by_name)
{
    struct tree by_frame = {0};
    bool names_are_frames = ranking->count == profile->frames.count;
    if (!names_are_frames)
        tree_init(&by_frame, profile, ranking, ranking->detail);
    struct packer packer = {
        .profile = profile,
        .tree = names_are_frames ? by_name : &by_frame,
        .frame_numbers = ranking->detail,
        .string_numbers = memory_new(pool_size(&profile->strings), sizeof(uint32_t)),
    };
    number_string(&packer, 0);
    sort_cells(&packer);
    put_about(&packer);
    put_frames(&packer);
    put_nodes(&packer);
    put_cells(&packer);
    size_t metrics_start = packer.body.size;
    put(&packer, profile->metrics.count);
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++)
        put_metric(&packer, metric);
    add_element(out, &packer, metrics_start);

    buffer_release(&packer.body);
    ARRAY_RELEASE(packer.strings);
    free(packer.string_numbers);
    free(packer.cell_numbers);
    free(packer.sorted_cells);
    tree_release(&by_frame);
}
