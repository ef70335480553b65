/* The functions that a Callgrind file defines or calls, under the ids that its call graph uses. */
#ifndef PROF_CALLGRIND_FUNCTIONS_H
#define PROF_CALLGRIND_FUNCTIONS_H

#include "formats/callgrind/contexts.h"
#include "shapes/callgraph/graph.h"

/* Threads are estimated apart, whether or not the profile keeps them. */
struct function_key {
    uint32_t object, file, name; /* in the reader's pool of names */
    uint32_t tid;                /* or 0 */
};

struct listed_function {
    struct function_key key;
    uint32_t first_line; /* or 0 */
    uint32_t group;      /* as in struct call_function */
    bool is_defined;     /* by an fn= */
    bool is_placed;      /* by a call that names its file */
};

/* All zeros is an empty table. */
struct function_table {
    struct pool keys; /* function `id` has key `id + 1` */
    ARRAY(struct listed_function) list;
};

/* Adds the function if it is new. */
uint32_t function_table_find(struct function_table *table, struct function_key key);

/*
 * Leads each call that names no file, and whose callee is not in the caller's, to the only function
 * of that name. Returns a callee for which there are several, or NO_ID. Add no calls afterwards.
 */
uint32_t function_table_place_callees(struct function_table *table, struct call_graph *graph);

/*
 * A function's recursion levels, contexts and threads are one group. Each may start on another
 * line, and gets the first of those.
 */
void function_table_group(struct function_table *table, struct pool *names, enum contexts contexts);

void function_table_release(struct function_table *table);

#endif
