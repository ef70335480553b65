#include "input/gzip_check.h"

#ifdef HAVE_LIBDEFLATE

#include "base/memory.h"
#include "parse/cursor.h"

#include <libdeflate.h>

#define FIRST_OF_GZIP 0x1f

static void keep_last_bytes(struct gzip_check *check, struct text used)
{
    size_t size = MIN(used.size, sizeof check->last_bytes);
    size_t kept = sizeof check->last_bytes - size;
    memmove(check->last_bytes, check->last_bytes + size, kept);
    if (size)
        memcpy(check->last_bytes + kept, used.at + used.size - size, size);
}

int gzip_check_inflate(struct gzip_check *check, z_stream *zlib)
{
    if (!check->is_in_member && zlib->avail_in) {
        *check = (struct gzip_check){.is_in_member = true,
                                     .is_taken_over = *zlib->next_in == FIRST_OF_GZIP};
        inflateValidate(zlib, !check->is_taken_over);
    }
    z_stream before = *zlib;
    int status = inflate(zlib, Z_NO_FLUSH);
    check->is_in_member &= status != Z_STREAM_END;
    if (!check->is_taken_over)
        return status;
    check->checksum =
        libdeflate_crc32(check->checksum, before.next_out, before.avail_out - zlib->avail_out);
    keep_last_bytes(check,
                    (struct text){(const char *)before.next_in, before.avail_in - zlib->avail_in});
    struct cursor trailer = cursor_over((struct text){check->last_bytes, sizeof check->last_bytes});
    if (status != Z_STREAM_END || (cursor_u32(&trailer) == check->checksum &&
                                   cursor_u32(&trailer) == (uint32_t)zlib->total_out))
        return status;
    zlib->msg = "incorrect data check";
    return Z_DATA_ERROR;
}

#else

int gzip_check_inflate(struct gzip_check *check, z_stream *zlib)
{
    (void)check;
    return inflate(zlib, Z_NO_FLUSH);
}

#endif
