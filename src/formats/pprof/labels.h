/* Turns the labels of a pprof sample into a thread and metadata, once for each distinct set. */
#ifndef PROF_PPROF_LABELS_H
#define PROF_PPROF_LABELS_H

#include "formats/pprof/tables.h"

struct label_set {
    uint32_t thread;
    struct text metadata;
};

struct label {
    struct text key, string, unit;
    int64_t number;
};

/* Set `tables`, and leave the rest zero. */
struct labels {
    struct tables *tables;
    struct pool encodings;
    ARRAY(struct label_set) sets; /* by the id of their encoding, less one */
    uint64_t spelled_bytes; /* of all sets, as a few bytes can name a long string again and again */
    ARRAY(struct label) list;
    struct object metadata;
};

/* `fields` is the part of a sample from its first label to its last. */
struct label_set labels_find(struct labels *labels, struct text fields);
void labels_release(struct labels *labels);

#endif
