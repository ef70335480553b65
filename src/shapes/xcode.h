/* What Xcode's Instruments and its xctrace command have in common. */
#ifndef PROF_XCODE_H
#define PROF_XCODE_H

#include "base/text.h"

/* Far more than the kernel records. Backtraces share their parts, so one could be made endless. */
#define MOST_BACKTRACE_ADDRESSES 2048

/* "Main Thread  0x3c1f (demo, pid: 501)", where only the id is always there. */
struct thread_label {
    struct text name, process;
    int64_t pid, tid;
};

/* False if there is no id; the name is then the whole label. */
bool xcode_parse_thread(struct text label, struct thread_label *thread);

/* "demo (501)" */
bool xcode_parse_process(struct text label, struct text *name, int64_t *pid);

#endif
