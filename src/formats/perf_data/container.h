/* A recording's records in the order in which they lie, whether in a file, a pipe or zstd. */
#ifndef PROF_PERF_DATA_CONTAINER_H
#define PROF_PERF_DATA_CONTAINER_H

#include "formats/perf_data/header.h"

#define PERF_DATA_MAGIC "PERFILE2"
#define PERF_DATA_BIG_ENDIAN_MAGIC "2ELIFREP"

struct container {
    struct header *header;
    struct input *input;
    uint64_t end; /* of the records, as an offset in the input */
    bool is_unfinished;
    struct ZSTD_DCtx_s *unpacker;
    struct text packed; /* what is left of a compressed record */
    bool may_unpack_more;
    struct buffer unpacked;
    size_t unpacked_start;
};

/* Fills the header with what precedes or follows the records. Release it even after a failure. */
int container_open(struct container *container, struct header *header, struct input *input);
void container_release(struct container *container);

/*
 * The next of the kernel's records, or the end of a round; perf's other records go to the header.
 * It is valid until the next call. False at the end, or after a failure.
 */
bool container_next(struct container *container, struct record *record);

#endif
