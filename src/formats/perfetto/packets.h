/* Reads a TracePacket: first the state of its sequence, then what it carries. */
#ifndef PROF_PERFETTO_PACKETS_H
#define PROF_PERFETTO_PACKETS_H

#include "formats/perfetto/trace.h"

/* Returns the packet's compressed packets, if it has any. */
struct field perfetto_add_packet(struct perfetto *trace, struct text packet);

#endif
