#include "formats/perf_script/records.h"

#include "base/number.h"
#include "reader/parts.h"

/* "(PID:TID):(PARENT'S PID:TID)" */
static bool parse_task_tid(struct text ids, int64_t *tid)
{
    text_take_until(&ids, ':');
    return number_parse_integer(text_take_until(&ids, ')'), tid);
}

void perf_read_record(struct reader *reader, struct perf_sources *sources, struct perf_waits *waits,
                      const struct perf_header *header)
{
    struct text record = text_trim_start(header->rest);
    int64_t tid;
    if (text_starts(record, "PERF_RECORD_LOST")) {
        reader_lose(reader, "perf lost samples here; record with a larger -m or a lower -F");
    } else if (text_starts(record, "PERF_RECORD_SWITCH") && reader_is_in_order(reader)) {
        text_take_word(&record);
        bool is_out = text_is(text_take_word(&record), "OUT");
        perf_waits_switch(waits, perf_sources_task(sources, header), header->time_ns, is_out,
                          text_is(text_take_word(&record), "preempt"));
    } else if (text_starts(record, "PERF_RECORD_FORK(") && parse_task_tid(record, &tid)) {
        perf_waits_fork(waits, tid, header->time_ns);
    } else if (text_starts(record, "PERF_RECORD_EXIT(") && parse_task_tid(record, &tid)) {
        perf_waits_exit(waits, tid, header->time_ns);
    } else if (text_starts(record, "PERF_RECORD_COMM") && header->time_ns == 0 &&
               number_parse_integer(text_after(record, text_find_last(record, "/") + 1), &tid)) {
        perf_waits_fork(waits, tid, 0); /* "PERF_RECORD_COMM: NAME:PID/TID" */
    }
}
