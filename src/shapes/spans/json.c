/* What the readers of spans in JSON share. */
#include "base/time_units.h"
#include "shapes/spans/spans.h"

int spans_read_json(struct spans *spans, const struct json_route *routes, size_t count, void *state)
{
    struct reader *reader = spans->reader;
    enum json_result result =
        json_read(reader->input, routes, count, state, JSON_MANY_VALUES | JSON_MAY_END_EARLY);
    if (result == JSON_FAILED)
        return -1;
    if (result == JSON_CUT_SHORT && !spans->list.count)
        return reader_fail(reader, "the JSON is cut short before its first span ends");
    if (result == JSON_CUT_SHORT)
        reader_lose(reader, "the JSON is cut short; the spans before that are read");
    spans_finish(spans);
    return 0;
}

int64_t spans_microseconds(const struct json *value, int64_t otherwise)
{
    int64_t nanoseconds;
    return json_decimal(value, MICROSECOND_DECIMALS, &nanoseconds) ? nanoseconds : otherwise;
}
