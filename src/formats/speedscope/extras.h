/* The "prof" key, in and out: what a profile has and speedscope's format has no place for. */
#ifndef PROF_SPEEDSCOPE_EXTRAS_H
#define PROF_SPEEDSCOPE_EXTRAS_H

#include "formats/format.h"
#include "formats/speedscope/layout.h"
#include "parse/json.h"

/* Appends the key's value. */
void extras_write(struct output *output, const struct layout *layout);

struct extra_metric {
    uint32_t name;
    enum unit unit;
    int decimals;
};

struct extra_metadata {
    uint32_t data, input;
};

struct extra_cell {
    int64_t stack, thread, metadata, position, count;
    size_t first_weight, weight_count;
};

/* The lists refer to each other by index, so they wait here until all have been read. */
struct extras {
    struct reader *reader;
    bool has_version;                   /* prof wrote the file */
    ARRAY(struct extra_metric) metrics; /* the first is the one that the profiles show */
    ARRAY(uint32_t) threads;
    ARRAY(struct extra_metadata) metadata;
    ARRAY(int64_t) stacks; /* pairs of a parent and a frame */
    ARRAY(struct extra_cell) cells;
    ARRAY(int64_t) weights;
    ARRAY(struct pause) pauses;
    struct buffer meanings; /* as JSON */
    struct buffer scratch;
};

/* Each takes one member of the key's value, or one item of a list there. */
int extras_take_version(struct extras *extras, const struct json *value);
int extras_take_metric(struct extras *extras, const struct json *value);
int extras_take_meanings(struct extras *extras, const struct json *value);
int extras_take_fact(struct extras *extras, const struct json *value);
int extras_take_thread(struct extras *extras, const struct json *value);
int extras_take_metadata(struct extras *extras, const struct json *value);
int extras_take_stack(struct extras *extras, const struct json *value);
int extras_take_cell(struct extras *extras, const struct json *value);
int extras_take_pause(struct extras *extras, const struct json *value);

/* Adds the metrics, cells and pauses to a profile that has no metric yet. */
int extras_apply(struct extras *extras, const uint32_t *frames, size_t frame_count);

/* From the file's numbers. What the file does not list is no thread, or no metadata. */
uint32_t extras_thread(const struct extras *extras, int64_t thread);
struct cell extras_cell(const struct extras *extras, uint32_t node, uint32_t thread,
                        int64_t metadata);

void extras_release(struct extras *extras);

#endif
