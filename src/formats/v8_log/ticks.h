/* What the raw log and its preprocessed JSON have in common: pieces of code, and ticks in them. */
#ifndef PROF_V8LOG_TICKS_H
#define PROF_V8LOG_TICKS_H

#include "reader/reader.h"

enum v8_code_type {
    V8_LIBRARY,
    V8_NATIVE, /* C++, and V8's builtins, stubs and bytecode handlers */
    V8_SCRIPT, /* a JavaScript function, named "draw /srv/a.js:12:5" */
    V8_REGEXP,
};

/* Most code is never sampled, so its frame is made when it first is. */
struct v8_code {
    struct text name, deoptimization; /* in the ticks' `texts` */
    enum v8_code_type type;
    bool is_interpreted;
    uint32_t frame;
};

struct v8_ticks {
    struct reader *reader;
    ARRAY(struct v8_code) codes;
    struct arena texts;
    ARRAY(uint32_t) stack; /* the caller fills it with places in `codes`, or NO_ID, leaf first */
    uint64_t count;
    /* The last tick, which lasts until the next. */
    uint32_t last_cell;
    int64_t last_ns, last_span_ns;
    uint32_t samples, time;
    struct buffer name;
    struct object metadata;
};

void v8_ticks_init(struct v8_ticks *ticks, struct reader *reader);

/* Copies its texts, and returns its place in `codes`. */
uint32_t v8_add_code(struct v8_ticks *ticks, struct v8_code code);

/* Adds a tick with the stack at hand, and empties that. */
void v8_add_tick(struct v8_ticks *ticks, int64_t time_ns, int64_t vm_state);

/* Ends the last tick, and releases everything. */
void v8_ticks_finish(struct v8_ticks *ticks);

#endif
