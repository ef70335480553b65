/* A recording's records in the order in which they lie, whether in a file, a pipe or zstd. */
#ifndef PROF_PERF_DATA_CONTAINER_H
#define PROF_PERF_DATA_CONTAINER_H

#include "formats/perf_data/header.h"

/* The version's digit follows the first, and precedes the second. */
#define PERF_DATA_MAGIC "PERFILE"
#define PERF_DATA_BIG_ENDIAN_MAGIC "ELIFREP"

struct container {
    struct header *header;
    struct input *input;
    struct text mapped;   /* the whole file, if it could be mapped; then the input is not read */
    size_t dropped_size;  /* at its start, whose pages have been given back */
    uint64_t offset, end; /* of the next record and of the last one's end, in the input */
    bool is_unfinished;
    struct buffer first_records; /* which simpleperf keeps among the features */
    struct text first_records_left;
    struct buffer joined; /* a long record of simpleperf's, from its pieces */
    struct ZSTD_DCtx_s *unpacker;
    struct text packed; /* what is left of a compressed record */
    bool may_unpack_more;
    struct buffer unpacked;
    size_t unpacked_start;
};

/* The version of the file that starts with these bytes, or 0 if it is no perf.data. */
int container_version(struct text head);

/* Fills the header with what precedes or follows the records. Release it even after a failure. */
int container_open(struct container *container, struct header *header, struct input *input);

/* For a file of a --threads folder, which holds only records. */
void container_open_bare(struct container *container, struct header *header, struct input *input);

/* Ends the life of its lasting records. The input may have been released. */
void container_release(struct container *container);

/*
 * The next of the kernel's records, or the end of a round; perf's other records go to the header.
 * Unless it is lasting, it is valid until the next call. False at the end, or after a failure.
 */
bool container_next(struct container *container, struct record *record);

#endif
