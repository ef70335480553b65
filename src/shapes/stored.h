/* The JSON keys that prof's own formats share, for frames and for what metrics mean. */
#ifndef PROF_STORED_H
#define PROF_STORED_H

#include "base/object.h"
#include "model/ranking.h"
#include "parse/json.h"

enum stored_keys {
    STORED_PLAIN,      /* "file", in an object of prof's own */
    STORED_PREFIXED,   /* "prof.file", among users' keys; the module is stored elsewhere */
    STORED_SPEEDSCOPE, /* that format's keys where it has them, and prefixed ones for the rest */
};

/* Adds all but the name, the address and the mapping. */
void stored_add_frame(struct object *out, const struct frame_texts *frame, enum stored_keys keys);

/* The reverse. The texts point into `object`. */
void stored_read_frame(struct frame_texts *frame, const struct json *object, enum stored_keys keys);

/*
 * One frame to stand for several of one rank. It keeps its line only if they all have that line;
 * otherwise the function's lowest line stands in for a first line that is not known.
 */
struct frame_texts stored_summary(const struct profile *profile, const struct ranking *ranking,
                                  uint32_t frame, bool has_one_line);

/*
 * Files of the first release, and other programs' pprof files, have only metrics' names. This gives
 * each metric the meaning that its name usually has. Call it once the default metric is chosen.
 */
void stored_assume_meanings(struct profile *profile);

/* Adds the key "meanings", by metric, unless the names alone would give the same. */
void stored_add_meanings(struct object *out, const struct profile *profile);

/* The value of that key, which may be NULL, for a profile that has all its metrics. */
void stored_read_meanings(struct profile *profile, const struct json *meanings);

/*
 * For formats that hold only the chosen metric, and its count as "samples" if `has_samples`:
 * adds its meaning to a header, unless its name would give the same.
 */
void stored_add_lone_meaning(struct object *header, const struct profile *profile,
                             bool has_samples);

/* Does nothing if the object states no meaning. */
void stored_read_meaning(struct profile *profile, uint32_t metric, const struct json *object);

#endif
