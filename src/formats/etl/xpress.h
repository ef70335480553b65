/* Plain LZ77 XPRESS, as [MS-XCA] 2.4 specifies it. Windows packs the buffers of a trace with it. */
#ifndef PROF_DOTNET_XPRESS_H
#define PROF_DOTNET_XPRESS_H

#include "base/buffer.h"

/* Replaces the buffer's content. False unless the data yields `size` bytes. */
bool xpress_expand(struct buffer *out, struct text packed, size_t size);

#endif
