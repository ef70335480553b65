/*
 * A third of zlib's time goes to a gzip member's checksum, which libdeflate computes several times
 * as fast. Without libdeflate, zlib does the checking.
 */
#ifndef PROF_GZIP_CHECK_H
#define PROF_GZIP_CHECK_H

#include "base/text.h"

#define ZLIB_CONST
#include <zlib.h>

/* Starts as all zeros. */
struct gzip_check {
    bool is_in_member;
    bool is_taken_over; /* from zlib, for this member */
    uint32_t checksum;
    char last_bytes[8]; /* of the packed data: at a member's end, its checksum and size */
};

/* inflate() with Z_NO_FLUSH. */
int gzip_check_inflate(struct gzip_check *check, z_stream *zlib);

#endif
