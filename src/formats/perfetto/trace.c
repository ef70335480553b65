#include "formats/perfetto/trace.h"

bool perfetto_next(struct perfetto *trace, struct cursor *message, struct field *field)
{
    if (protobuf_next(message, field))
        return true;
    trace->is_malformed |= message->failed;
    return false;
}

bool perfetto_find(struct perfetto *trace, struct cursor *message, uint32_t number,
                   struct field *field)
{
    if (protobuf_find(message, number, field))
        return true;
    trace->is_malformed |= message->failed;
    return false;
}

void perfetto_unpack(struct perfetto *trace, struct text bytes, struct message *message)
{
    trace->is_malformed |= !protobuf_unpack(bytes, message->at, COUNT_OF(message->at));
}

uint32_t *perfetto_entry(struct perfetto *trace, enum interned_table table, uint64_t iid)
{
    return map_at(&trace->sequence->tables, hash_number(iid) + table);
}

uint32_t perfetto_string(struct perfetto *trace, enum interned_table table, uint64_t iid)
{
    uint32_t id = *perfetto_entry(trace, table, iid);
    if (id == NO_ID && iid)
        reader_lose(trace->reader, "a name or a stack is missing, as the packet that had it was "
                                   "lost; record with a bigger buffer");
    return id == NO_ID ? 0 : id;
}

struct text perfetto_message(struct perfetto *trace, enum interned_table table, uint64_t iid)
{
    return pool_text(&trace->messages, perfetto_string(trace, table, iid));
}
