/*
 * What `valgrind --tool=dhat` writes, and Rust's dhat crate too. Valgrind's dhat/dh_main.c
 * describes the keys, and its dh_view.js reads them.
 *
 *     {"dhatFileVersion": 2, "mode": "heap", "cmd": "./demo", "pid": 4101,
 *      "pps": [{"tb": 3000, "tbk": 2, "gb": 2000, "gbk": 1, "eb": 0, "ebk": 0, "fs": [1, 2]}],
 *      "ftbl": ["[root]", "0x4841: malloc (in /lib/preload.so)", "0x1091: main (demo.c:9)"]}
 *
 * A program point is a stack, leaf first, with its totals. The frames come after the points. What
 * "tb" and "tbk" count depends on the mode. A point's own maximum, "mb", is reached at a time of
 * its own, so it does not add up and is only metadata.
 */
#include "formats/format.h"
#include "parse/json_stream.h"
#include "reader/held.h"
#include "shapes/valgrind.h"

#define NEWEST_VERSION 2

enum mode {
    MODE_HEAP,
    MODE_COPY,
    MODE_AD_HOC,
    MODE_COUNT,
};

static const struct column {
    const char *key;
    enum unit unit;
    const char *metrics[MODE_COUNT];
} columns[] = {
    {"tb", UNIT_BYTES, {"alloc", "copied", "units"}},
    {"tbk", UNIT_COUNT, {"allocations", "copies", "events"}},
    {"gb", UNIT_BYTES, {"peak"}},
    {"gbk", UNIT_COUNT, {"peak-blocks"}},
    {"eb", UNIT_BYTES, {"leaked"}},
    {"ebk", UNIT_COUNT, {"leaked-blocks"}},
    {"rb", UNIT_BYTES, {"read"}},
    {"wb", UNIT_BYTES, {"written"}},
};

struct point {
    int64_t amounts[COUNT_OF(columns)];
    int64_t most_bytes, lifetimes; /* or -1 */
    size_t stack_end;              /* among the stacks */
};

struct listed_frame {
    uint64_t address;
    uint32_t description, frame;
    bool shares_address; /* with its caller or callee */
};

struct dhat {
    struct reader *reader;
    enum mode mode;
    ARRAY(struct point) points;
    ARRAY(uint32_t) stacks; /* places in the table of frames */
    ARRAY(struct listed_frame) frames;
    struct pool descriptions;
    bool has_column[COUNT_OF(columns)];
};

static int take_version(void *state, const struct json *version)
{
    reader_check_version(((struct dhat *)state)->reader, "DHAT's format", json_integer(version, 0),
                         NEWEST_VERSION);
    return 0;
}

static int take_fact(void *state, const struct json *value)
{
    struct text key = text_is(value->key, "cmd")  ? TEXT("command")
                      : text_is(value->key, "tu") ? TEXT("unit of lifetimes")
                                                  : value->key;
    profile_add_fact(((struct dhat *)state)->reader->profile, key, json_text(value));
    return 0;
}

/* The crate's modes are "rust-heap" and "rust-ad-hoc". */
static int take_mode(void *state, const struct json *mode)
{
    struct text name = json_text(mode);
    ((struct dhat *)state)->mode = text_ends(name, "heap")   ? MODE_HEAP
                                   : text_ends(name, "copy") ? MODE_COPY
                                                             : MODE_AD_HOC;
    return take_fact(state, mode);
}

static int take_point(void *state, const struct json *value)
{
    struct dhat *dhat = state;
    struct point point = {.most_bytes = json_integer(json_get(value, "mb"), -1),
                          .lifetimes = json_integer(json_get(value, "tl"), -1)};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        const struct json *amount = json_get(value, columns[i].key);
        dhat->has_column[i] |= amount != NULL;
        if ((amount || i == 0) &&
            (!json_decimal(amount, 0, &point.amounts[i]) || point.amounts[i] < 0))
            return reader_fail(dhat->reader,
                               "a program point's \"%s\" is no count that fits 64 bits",
                               columns[i].key);
    }
    JSON_FOR_EACH (item, json_get(value, "fs")) {
        int64_t place = json_integer(item, -1);
        ARRAY_PUSH(dhat->stacks, place < 0 || place > NO_ID ? NO_ID : (uint32_t)place);
    }
    point.stack_end = dhat->stacks.count;
    ARRAY_PUSH(dhat->points, point);
    return held_check(dhat->reader, HELD_BYTES(dhat->points) + HELD_BYTES(dhat->stacks),
                      "program points");
}

static int take_frame(void *state, const struct json *description)
{
    struct dhat *dhat = state;
    struct text text = json_text(description);
    ARRAY_PUSH(dhat->frames,
               (struct listed_frame){.address = valgrind_address(text),
                                     .description = pool_intern(&dhat->descriptions, text)});
    return 0;
}

/* A caller that repeats its callee is a recursion. */
static void find_inlining(struct dhat *dhat, size_t start, size_t end)
{
    for (size_t i = start; i + 1 < end; i++) {
        if (MAX(dhat->stacks.at[i], dhat->stacks.at[i + 1]) >= dhat->frames.count)
            continue;
        struct listed_frame *callee = &dhat->frames.at[dhat->stacks.at[i]];
        struct listed_frame *caller = &dhat->frames.at[dhat->stacks.at[i + 1]];
        if (callee->address && callee->address == caller->address &&
            callee->description != caller->description)
            callee->shares_address = caller->shares_address = true;
    }
}

static void add_frames(struct dhat *dhat)
{
    struct listed_frame *frames = dhat->frames.at;
    struct valgrind_files files = {0};
    for (size_t i = 0; i < dhat->points.count; i++)
        find_inlining(dhat, i ? dhat->points.at[i - 1].stack_end : 0, dhat->points.at[i].stack_end);
    for (size_t i = 0; i < dhat->frames.count; i++)
        if (frames[i].shares_address)
            valgrind_files_add(&files, pool_text(&dhat->descriptions, frames[i].description));
    for (size_t i = 0; i < dhat->frames.count; i++)
        frames[i].frame = valgrind_frame(dhat->reader, &files,
                                         pool_text(&dhat->descriptions, frames[i].description));
    valgrind_files_release(&files);
}

/* NO_ID if a frame is not in the table. */
static uint32_t node_of(struct dhat *dhat, size_t start, size_t end)
{
    uint32_t node = ROOT_NODE;
    while (end-- > start) {
        if (dhat->stacks.at[end] >= dhat->frames.count)
            return NO_ID;
        node =
            profile_child(dhat->reader->profile, node, dhat->frames.at[dhat->stacks.at[end]].frame);
    }
    return node;
}

static uint32_t cell_of(struct dhat *dhat, uint32_t node, size_t number)
{
    const struct point *point = &dhat->points.at[number];
    struct object metadata = {0};
    if (point->most_bytes >= 0)
        object_add_integer(&metadata, "most bytes", point->most_bytes);
    if (point->lifetimes >= 0 && point->amounts[1])
        object_add_integer(&metadata, "mean lifetime", point->lifetimes / point->amounts[1]);
    uint32_t cell =
        reader_cell(dhat->reader, node, NO_THREAD, object_finish(&metadata), number + 1);
    object_release(&metadata);
    return cell;
}

static int add_points(struct dhat *dhat)
{
    struct profile *profile = dhat->reader->profile;
    uint32_t metrics[COUNT_OF(columns)];
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        const char *name = columns[i].metrics[dhat->mode];
        enum unit unit = dhat->mode == MODE_AD_HOC ? UNIT_COUNT : columns[i].unit;
        bool is_there = name && (dhat->has_column[i] || !dhat->points.count);
        metrics[i] = is_there ? profile_metric(profile, text_of(name), unit) : NO_ID;
    }
    profile->is_order_lost = true;
    add_frames(dhat);
    for (size_t number = 0; number < dhat->points.count; number++) {
        const struct point *point = &dhat->points.at[number];
        uint32_t node = node_of(dhat, number ? point[-1].stack_end : 0, point->stack_end);
        if (node == NO_ID)
            return reader_fail(dhat->reader, "program point %zu has a frame that \"ftbl\" lacks",
                               number + 1);
        uint32_t cell = cell_of(dhat, node, number);
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            if (metrics[i] != NO_ID)
                profile_add(profile, cell, metrics[i], point->amounts[i], NO_TIME);
    }
    return 0;
}

static int read_dhat(struct reader *reader)
{
    static const struct json_route routes[] = {
        {"dhatFileVersion", .take = take_version},
        {"mode", .take = take_mode},
        {"cmd", .take = take_fact},
        {"pid", .take = take_fact},
        {"tu", .take = take_fact},
        {"pps/[]", .take = take_point},
        {"ftbl/[]", .take = take_frame},
    };
    struct dhat dhat = {.reader = reader};
    int status = json_read(reader->input, routes, COUNT_OF(routes), &dhat, 0);
    if (status == 0)
        status = add_points(&dhat);
    ARRAY_RELEASE(dhat.points);
    ARRAY_RELEASE(dhat.stacks);
    ARRAY_RELEASE(dhat.frames);
    pool_release(&dhat.descriptions);
    return status;
}

const struct format dhat_format = {
    .name = "dhat",
    .summary = "heap profiles from Valgrind's DHAT and Rust's dhat",
    .json_marks = (const char *const[]){"dhatFileVersion", NULL},
    .read = read_dhat,
};
