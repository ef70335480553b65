/* Transforms that go by a sample's thread, time or metadata. Each rewrites the profile in place. */
#ifndef PROF_SAMPLES_H
#define PROF_SAMPLES_H

#include "model/profile.h"
#include "transform/pattern.h"

/* Times count from the profile's start. */
void samples_keep_between(struct profile *profile, int64_t from_ns, int64_t to_ns);

enum label_match {
    LABEL_UNSEEN,
    LABEL_IN_OTHER_METRIC, /* only samples that weigh nothing in the chosen one have it */
    LABEL_MATCHED,
};

/*
 * Keeps what is on any of the threads, if some are given, has each key of the KEY=VALUE labels with
 * one of its values, and has none of the KEY!=VALUE ones. Raises `matches`, which is by label.
 */
void samples_choose(struct profile *profile, struct patterns *threads, const struct words *labels,
                    enum label_match *matches);

/* Adds a root frame: "thread", "process", "input" or "label:KEY". */
void samples_group(struct profile *profile, const char *what);

/* Puts that frame in the place of each whole stack. */
void samples_total_by(struct profile *profile, const char *what);

#endif
