/* Turns a chunk's stack traces, methods and threads into the profile's, each of them once. */
#ifndef PROF_JFR_STACKS_H
#define PROF_JFR_STACKS_H

#include "formats/jfr/chunk.h"

struct jfr_stacks {
    struct reader *reader;
    struct jfr_chunk *chunk;
    int64_t pid;
    ARRAY(uint32_t) frames;
    struct buffer name;
};

/* The node of a stack trace: ROOT_NODE if none was taken, NO_ID if the chunk does not hold it. */
uint32_t jfr_stack_node(struct jfr_stacks *stacks, struct jfr_value trace);
uint32_t jfr_thread(struct jfr_stacks *stacks, struct jfr_value thread);

/* As Java's source spells it: "java.lang.String[]". Valid until `stacks` is next used. */
struct text jfr_class_name(struct jfr_stacks *stacks, struct jfr_value type);

void jfr_stacks_release(struct jfr_stacks *stacks);

#endif
