/* Weights by function. */
#ifndef PROF_FUNCTIONS_H
#define PROF_FUNCTIONS_H

#include "base/object.h"
#include "model/captions.h"
#include "model/tree.h"
#include "report/table.h"
#include "transform/pattern.h"

/* A function's number is its rank. */
struct functions {
    const struct profile *profile;
    struct ranking ranking;
    struct captions captions;
    struct tree tree;
    bool *is_outermost; /* by block: no caller above it is the same function */
};

struct function_weight {
    int64_t self, total; /* a stack counts once in the total, however often the function is on it */
};

void functions_init(struct functions *functions, const struct profile *profile);
void functions_release(struct functions *functions);

static inline uint32_t functions_of_block(const struct functions *functions, size_t block)
{
    return functions->ranking.rank[functions->tree.blocks.at[block].frame];
}

static inline struct text functions_name(const struct functions *functions, size_t function)
{
    return profile_frame_name(functions->profile, functions->ranking.frame[function]);
}

static inline struct text functions_caption(const struct functions *functions, size_t function)
{
    return functions->captions.at[function];
}

static inline bool functions_match(const struct functions *functions, size_t function,
                                   struct patterns *patterns)
{
    return patterns_match_function(
        patterns, functions->profile,
        ranking_function(&functions->ranking, functions->profile, function));
}

/* Whether it is only a root that groups stacks. */
static inline bool functions_is_group(const struct functions *functions, size_t function)
{
    return ranking_function(&functions->ranking, functions->profile, function)->traits &
           FUNCTION_IS_GROUP;
}

/* The string of the file that declares it; or else of one in which it ran; or 0. */
uint32_t functions_file(const struct functions *functions, size_t function);

/* Adds the keys that tell a function from its namesakes in JSON: its file and first line. */
void functions_add_place(const struct functions *functions, size_t function, struct object *out);

struct row_count {
    size_t shown, all;
    const char *noun; /* "functions" */
};

/* The line that opens a report, "Total cpu: 1.50 s", which also says if rows are left out. */
void functions_write_total(const struct functions *functions, struct buffer *out,
                           const struct report_style *style, struct row_count rows);

/* The same for JSON, up to the first item of the list "functions". */
void functions_open_json(const struct functions *functions, struct buffer *out);

/* By function; zeros for a metric of NO_ID. The caller frees the array. */
struct function_weight *functions_weigh(const struct functions *functions, uint32_t metric);

struct function_estimate {
    double self, total;
};

/* The same from weights by cell, with one more item, whose total is the whole profile's. */
struct function_estimate *functions_weigh_cells(const struct functions *functions,
                                                const double *by_cell);

struct neighbour {
    uint32_t function;
    int64_t weight; /* of the stacks that have this call, each counted once */
};

struct neighbours {
    ARRAY(struct neighbour) list; /* heaviest first */
};

enum direction {
    CALLERS,
    CALLEES,
};

/* By function: the callers or callees of the chosen ones, in the profile's metric. */
struct neighbours *functions_find_neighbours(const struct functions *functions,
                                             const bool *is_chosen, enum direction direction);
void functions_free_neighbours(const struct functions *functions, struct neighbours *neighbours);

#endif
