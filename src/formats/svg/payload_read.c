#include "base/number.h"
#include "formats/svg/payload.h"
#include "parse/cursor.h"
#include "parse/json_stream.h"
#include "shapes/stored.h"

#include <stdio.h>

/* The profile's ids, by the payload's numbers. */
struct ids {
    ARRAY(uint32_t) list;
};

struct place {
    uint32_t cell;
    int64_t time_ns;
};

struct unpacker {
    struct profile *profile;
    struct cursor cursor;
    struct text functions, meanings, slices, noise; /* sections of the extras */
    struct ids strings, threads, frames, nodes, cells, metrics;
    ARRAY(struct place) places;
    uint64_t start_ns;
};

static uint64_t take(struct unpacker *unpacker)
{
    return cursor_varint(&unpacker->cursor);
}

static int64_t unzigzag(uint64_t value)
{
    return (int64_t)(value >> 1 ^ (0 - (value & 1)));
}

static size_t take_count(struct unpacker *unpacker)
{
    return cursor_check_count(&unpacker->cursor, take(unpacker), 1);
}

static uint64_t take_below(struct unpacker *unpacker, uint64_t limit)
{
    uint64_t value = take(unpacker);
    return value < limit ? value : cursor_fail(&unpacker->cursor);
}

/* After a failure this is 0, which nothing may use until the cursor is checked. */
static uint32_t look_up(struct unpacker *unpacker, const struct ids *ids, uint64_t number)
{
    return number < ids->list.count ? ids->list.at[number]
                                    : (uint32_t)cursor_fail(&unpacker->cursor);
}

static uint32_t take_id(struct unpacker *unpacker, const struct ids *ids)
{
    return look_up(unpacker, ids, take(unpacker));
}

static struct text take_text(struct unpacker *unpacker)
{
    return profile_text(unpacker->profile, take_id(unpacker, &unpacker->strings));
}

/* A column of `count` numbers, to be read beside the one that follows it. */
static struct cursor take_column(struct unpacker *unpacker, size_t count)
{
    struct cursor column = unpacker->cursor;
    for (size_t i = 0; i < count; i++)
        take(unpacker);
    return column;
}

static void take_strings(struct unpacker *unpacker)
{
    size_t count = take_count(unpacker);
    struct cursor sizes = take_column(unpacker, count);
    for (size_t i = 0; i < count; i++) {
        struct text text = cursor_bytes(&unpacker->cursor, cursor_varint(&sizes));
        ARRAY_PUSH(unpacker->strings.list, profile_string(unpacker->profile, text));
    }
}

static void take_about(struct unpacker *unpacker)
{
    struct profile *profile = unpacker->profile;
    profile->is_order_lost = take(unpacker);
    bool has_times = take(unpacker);
    unpacker->start_ns = (uint64_t)unzigzag(take(unpacker));
    uint64_t end_ns = unpacker->start_ns + take(unpacker);
    profile_cover(profile, has_times ? (int64_t)unpacker->start_ns : NO_TIME);
    profile_cover(profile, has_times ? (int64_t)end_ns : NO_TIME);
    for (size_t count = take_count(unpacker); count > 0; count--) {
        struct text key = take_text(unpacker);
        profile_add_fact(profile, key, take_text(unpacker));
    }
    for (size_t count = take_count(unpacker); count > 0; count--) {
        struct thread thread = {.pid = unzigzag(take(unpacker))};
        thread.tid = unzigzag(take(unpacker));
        thread.name = take_id(unpacker, &unpacker->strings);
        thread.process = take_id(unpacker, &unpacker->strings);
        ARRAY_PUSH(unpacker->threads.list, profile_intern_thread(profile, thread));
    }
    for (size_t count = take_count(unpacker); count > 0; count--) {
        uint32_t thread = take_id(unpacker, &unpacker->threads);
        struct text reason = take_text(unpacker);
        uint64_t start_ns = unpacker->start_ns + (uint64_t)unzigzag(take(unpacker));
        profile_add_pause(profile, thread, (int64_t)start_ns, (int64_t)(start_ns + take(unpacker)),
                          reason);
    }
}

static void take_frames(struct unpacker *unpacker)
{
    struct profile *profile = unpacker->profile;
    size_t count = take_count(unpacker);
    struct cursor names = take_column(unpacker, count);
    struct cursor more = cursor_over(unpacker->functions);
    uint64_t name = 0;
    for (size_t i = 0; i < count; i++) {
        name += (uint64_t)unzigzag(cursor_varint(&names));
        struct function function = {.name = look_up(unpacker, &unpacker->strings, name)};
        struct module module = {.path = take_id(unpacker, &unpacker->strings)};
        struct frame frame = {.module = profile_intern_module(profile, module)};
        function.file = frame.file = take_id(unpacker, &unpacker->strings);
        frame.line = (uint32_t)take(unpacker);
        frame.kind = (enum frame_kind)take_below(unpacker, FRAME_KIND_COUNT);
        if (unpacker->functions.size) {
            uint64_t file = cursor_varint(&more);
            function.file = file ? look_up(unpacker, &unpacker->strings, file - 1) : frame.file;
            function.line = (uint32_t)cursor_varint(&more);
            function.column = (uint32_t)cursor_varint(&more);
            function.traits = (uint32_t)cursor_varint(&more);
            frame.column = (uint32_t)cursor_varint(&more);
        } else if (frame.kind == FRAME_NATIVE || frame.kind == FRAME_KERNEL) {
            function.file = 0; /* the line may be of code that was inlined from another file */
        }
        frame.function = profile_intern_function(profile, function);
        ARRAY_PUSH(unpacker->frames.list, profile_intern_frame(profile, frame));
    }
    if (more.failed)
        cursor_fail(&unpacker->cursor);
}

static void take_nodes(struct unpacker *unpacker)
{
    struct step {
        uint32_t node;
        struct recent_callees *callees;
    };
    size_t count = take_count(unpacker);
    struct cursor rises = take_column(unpacker, count);
    struct recent_callees *callees = memory_new(unpacker->frames.list.count + 1, sizeof *callees);
    ARRAY(struct step) path = {0};
    ARRAY_PUSH(path, (struct step){ROOT_NODE, callees});
    ARRAY_PUSH(unpacker->nodes.list, ROOT_NODE);
    for (size_t i = 0; i < count; i++) {
        uint64_t rise = cursor_varint(&rises);
        path.count -= (size_t)(rise < path.count ? rise : cursor_fail(&unpacker->cursor));
        struct step caller = ARRAY_LAST(path);
        uint64_t code = take(unpacker);
        uint64_t number =
            code < RECENT_CALLEES ? caller.callees->frames[code] : code - RECENT_CALLEES;
        uint32_t frame = look_up(unpacker, &unpacker->frames, number);
        if (unpacker->cursor.failed)
            break;
        recent_callees_remember(caller.callees, code, (uint32_t)number);
        uint32_t node = profile_child(unpacker->profile, caller.node, frame);
        ARRAY_PUSH(path, (struct step){node, &callees[number + 1]});
        ARRAY_PUSH(unpacker->nodes.list, node);
    }
    ARRAY_RELEASE(path);
    free(callees);
}

static void take_cells(struct unpacker *unpacker)
{
    struct profile *profile = unpacker->profile;
    size_t count = take_count(unpacker);
    struct cursor steps = take_column(unpacker, count);
    struct cursor threads = take_column(unpacker, count);
    struct json_document document = {0};
    uint64_t node = 0;
    for (size_t i = 0; i < count; i++) {
        node += cursor_varint(&steps);
        struct cell cell = {.node = look_up(unpacker, &unpacker->nodes, node)};
        cell.thread = look_up(unpacker, &unpacker->threads, cursor_varint(&threads));
        cell.metadata = take_id(unpacker, &unpacker->strings);
        if (cell.metadata) {
            cell.origin = take_id(unpacker, &unpacker->strings);
            cell.position = take(unpacker);
            cell.count = take(unpacker);
            /* Writers copy metadata as it is, so it must be an object, on one line. */
            struct text metadata = profile_text(profile, cell.metadata);
            if ((profile->keep & KEEP_METADATA) &&
                (strcspn(metadata.at, "\r\n") < metadata.size ||
                 !json_is(json_parse(&document, metadata), JSON_OBJECT)))
                cursor_fail(&unpacker->cursor);
        }
        ARRAY_PUSH(unpacker->cells.list, profile_intern_cell(profile, cell));
    }
    json_document_release(&document);
}

static void take_places(struct unpacker *unpacker)
{
    size_t count = take_count(unpacker);
    uint64_t tick = take(unpacker);
    struct cursor cells = take_column(unpacker, count);
    uint64_t ticks = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t code = take(unpacker);
        ticks += code ? (uint64_t)unzigzag(code - 1) : 0;
        struct place place = {look_up(unpacker, &unpacker->cells, cursor_varint(&cells)),
                              code ? (int64_t)(unpacker->start_ns + ticks * tick) : NO_TIME};
        ARRAY_PUSH(unpacker->places, place);
    }
}

static void take_metric(struct unpacker *unpacker)
{
    struct profile *profile = unpacker->profile;
    struct text name = take_text(unpacker);
    uint32_t metric =
        profile_metric(profile, name, (enum unit)take_below(unpacker, UNIT_BYTES + 1));
    ARRAY_PUSH(unpacker->metrics.list, metric);
    profile_refine_metric(profile, metric, (int)take_below(unpacker, MAX_DECIMALS + 1));
    uint64_t step = take(unpacker);
    uint64_t moments = take_below(unpacker, MOMENTS_AS_BEFORE + 1);
    if (moments != MOMENTS_AS_BEFORE)
        unpacker->places.count = 0;
    if (moments == MOMENTS_OWN)
        take_places(unpacker);
    for (size_t i = 0; moments == MOMENTS_NONE && i < unpacker->cells.list.count; i++)
        ARRAY_PUSH(unpacker->places, (struct place){unpacker->cells.list.at[i], NO_TIME});
    for (size_t i = 0; i < unpacker->places.count && !unpacker->cursor.failed; i++) {
        int64_t weight;
        if (__builtin_mul_overflow(unzigzag(take(unpacker)), step, &weight))
            cursor_fail(&unpacker->cursor);
        else
            profile_add(profile, unpacker->places.at[i].cell, metric, weight,
                        unpacker->places.at[i].time_ns);
    }
}

static void take_slices(struct unpacker *unpacker)
{
    unpacker->cursor = cursor_over(unpacker->slices);
    size_t count = take_count(unpacker);
    struct cursor metrics = take_column(unpacker, count);
    struct cursor cells = take_column(unpacker, count);
    uint64_t start_ns = unpacker->start_ns;
    for (size_t i = 0; i < count; i++) {
        start_ns += (uint64_t)unzigzag(take(unpacker));
        struct slice slice = {(int64_t)start_ns, (int64_t)(start_ns + take(unpacker))};
        slice.cell = look_up(unpacker, &unpacker->cells, cursor_varint(&cells));
        slice.metric = look_up(unpacker, &unpacker->metrics, cursor_varint(&metrics));
        if (!unpacker->cursor.failed)
            profile_add_slice(unpacker->profile, slice);
    }
}

static void find_sections(struct unpacker *unpacker, struct text extras)
{
    struct cursor sections = cursor_over(extras);
    while (sections.rest.size) {
        uint64_t number = cursor_varint(&sections);
        struct text bytes = cursor_bytes(&sections, cursor_varint(&sections));
        if (number == SECTION_FUNCTIONS)
            unpacker->functions = bytes;
        else if (number == SECTION_MEANINGS)
            unpacker->meanings = bytes;
        else if (number == SECTION_SLICES)
            unpacker->slices = bytes;
        else if (number == SECTION_NOISE)
            unpacker->noise = bytes;
    }
    if (sections.failed)
        cursor_fail(&unpacker->cursor);
}

static struct diff_noise read_noise(const struct json *numbers)
{
    double values[4] = {0};
    size_t count = 0;
    JSON_FOR_EACH (number, numbers) {
        char digits[32];
        snprintf(digits, sizeof digits, "%.*s", TEXT_ARGS(number->text));
        double value = strtod(digits, NULL);
        if (count < COUNT_OF(values))
            values[count++] = isfinite(value) ? fabs(value) : 0;
    }
    return (struct diff_noise){values[0], values[1], values[2], values[3]};
}

int payload_read(struct reader *reader, struct text bytes, struct text extras)
{
    struct unpacker unpacker = {.profile = reader->profile, .cursor = cursor_over(bytes)};
    find_sections(&unpacker, extras);
    take_strings(&unpacker);
    uint64_t metric = take(&unpacker);
    uint64_t baseline = take(&unpacker);
    take_about(&unpacker);
    take_frames(&unpacker);
    take_nodes(&unpacker);
    take_cells(&unpacker);
    for (size_t count = take_count(&unpacker); count > 0 && !unpacker.cursor.failed; count--)
        take_metric(&unpacker);
    reader->profile->metric = look_up(&unpacker, &unpacker.metrics, metric);
    if (baseline)
        reader->profile->baseline = look_up(&unpacker, &unpacker.metrics, baseline - 1);

    if (unpacker.slices.size && !unpacker.cursor.failed && !unpacker.cursor.rest.size)
        take_slices(&unpacker);
    struct json_document document = {0};
    stored_read_meanings(reader->profile,
                         json_get(json_parse(&document, unpacker.meanings), "meanings"));
    reader->profile->noise = read_noise(json_parse(&document, unpacker.noise));
    json_document_release(&document);

    struct ids *lists[] = {&unpacker.strings, &unpacker.threads, &unpacker.frames,
                           &unpacker.nodes,   &unpacker.cells,   &unpacker.metrics};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        ARRAY_RELEASE(lists[i]->list);
    ARRAY_RELEASE(unpacker.places);
    if (unpacker.cursor.failed || unpacker.cursor.rest.size)
        return reader_fail(reader, "the profile inside this SVG is damaged");
    return 0;
}
