/* What the readers of Instruments' several forms share. */
#ifndef PROF_INSTRUMENTS_H
#define PROF_INSTRUMENTS_H

#include "formats/format.h"
#include "shapes/sheet.h"

/* Far more than the kernel records. Backtraces share their parts, so one could be made endless. */
#define MOST_BACKTRACE_ADDRESSES 2048

/* "Main Thread  0x3c1f (demo, pid: 501)", where only the id is always there. */
struct thread_label {
    struct text name, process;
    int64_t pid, tid;
};

/* False if there is no id; the name is then the whole label. */
bool instruments_parse_thread(struct text label, struct thread_label *thread);

/* "demo (501)" */
bool instruments_parse_process(struct text label, struct text *name, int64_t *pid);

bool deep_copy_is_header(const struct csv *header);
int deep_copy_read(struct reader *reader);

bool bundle_claims(const struct archive *archive);
int bundle_read(struct reader *reader, struct archive *archive);

#endif
