/*
 * Reads one item of "profiles" into a draft: a profile whose frames, threads and metadata are only
 * the file's numbers for them, since what they stand for may come later.
 */
#ifndef PROF_SPEEDSCOPE_TRACK_H
#define PROF_SPEEDSCOPE_TRACK_H

#include "base/map.h"
#include "parse/json.h"
#include "reader/reader.h"

/* In the draft, the one frame of a sample that has none. */
#define EMPTY_SAMPLE_FRAME (NO_ID - 1)

struct speedscope_event {
    char type; /* 'O', 'C', or something else if it is wrong */
    uint32_t frame;
};

struct track_step {
    uint32_t frame, node;
};

struct speedscope_track {
    struct reader *reader;
    struct profile *draft;
    uint32_t thread;
    uint32_t metric; /* NO_ID until the unit is known */
    struct scaled_unit unit;
    struct text assumed_unit; /* for weights that have none, or empty */
    struct buffer start_value, end_value;
    size_t depth;        /* of JSON containers, in the list being read */
    struct buffer held;  /* weights, or times that wait for the unit, with a space after each */
    ARRAY(int64_t) runs; /* "prof.notes": pairs of metadata and a length */
    size_t run;          /* where the pair at hand starts */

    ARRAY(uint32_t) samples;       /* nodes, which wait for their weights */
    ARRAY(struct track_step) path; /* of the sample being read, or of an earlier one beyond it */
    size_t sample_depth;

    struct speedscope_event event; /* being read, with `at` */
    struct buffer at;
    ARRAY(struct speedscope_event) events; /* those that wait, with their times in `held` */
    bool has_begun;
    uint32_t node; /* the open frames */
    int64_t now;
    struct buffer now_text;
    struct map early_closes; /* by frame: how often it was closed under others at this instant */
    size_t early_close_count;
};

void track_init(struct speedscope_track *track, struct reader *reader, struct profile *draft,
                uint32_t thread);
void track_release(struct speedscope_track *track);

int track_take_unit(struct speedscope_track *track, const struct json *value);

/* Each takes the tokens of one list. */
int track_event_token(struct speedscope_track *track, const struct json *token);
int track_sample_token(struct speedscope_track *track, const struct json *token);
int track_weight_token(struct speedscope_track *track, const struct json *token);
int track_run_token(struct speedscope_track *track, const struct json *token);

/* Adds whatever was waiting. Afterwards `metric` is known. */
int track_finish(struct speedscope_track *track);

#endif
