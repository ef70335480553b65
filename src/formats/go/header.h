/* The line above a goroutine's stack: goroutine 7 [chan receive, 12 minutes, locked to thread]: */
#ifndef PROF_GO_HEADER_H
#define PROF_GO_HEADER_H

#include "base/object.h"
#include "model/profile.h"

struct goroutine_header {
    size_t prefix_words; /* that a log has put before the line, and so before those that follow */
    int64_t id, minutes;
    struct text state, labels;
    bool is_locked; /* to a thread */
};

bool goroutine_header_parse(struct goroutine_header *header, struct text line);

bool goroutine_is_waiting(const struct goroutine_header *header);

void goroutine_describe(const struct goroutine_header *header, struct profile *profile,
                        struct object *metadata);

#endif
