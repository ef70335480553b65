/* The layout of a method trace: its lists of names, and its records. */
#ifndef PROF_ART_TRACE_FILE_H
#define PROF_ART_TRACE_FILE_H

#include "base/map.h"
#include "parse/cursor.h"
#include "reader/reader.h"

#define ART_MAGIC "SLOW"
#define ART_KEY_START "*version\n"

/* Set `reader`, and leave the rest zero. */
struct art_file {
    struct reader *reader;
    struct text records; /* peeked, and whole to the last one */
    size_t thread_id_size, record_size;
    bool is_streamed;
    bool has_two_clocks;
    bool is_cpu_clock; /* the only one is the thread's */
    int64_t pid;
    struct map methods;      /* by id: a frame */
    struct map thread_names; /* by id: a string of the profile */
};

struct art_record {
    uint32_t thread, method;
    bool is_entry;
    uint32_t time_us; /* by the wall clock, if there is one */
    uint32_t cpu_us;  /* only beside it */
};

/* Holds all of the input, and reads its names. */
int art_file_open(struct art_file *file);

/* Takes a record off `rest`, which starts as the file's `records`. False at the end. */
bool art_file_next(const struct art_file *file, struct cursor *rest, struct art_record *record);

void art_file_release(struct art_file *file);

#endif
