/*
 * The one model that readers fill, transforms rewrite and writers show.
 *
 * Strings, frames, call-tree nodes, threads and cells are interned and named by 32-bit ids. A cell
 * is what a weight belongs to: a node, on a thread, with metadata. The profile owns all of it. Hold
 * ids, not pointers, across any call that can add something.
 *
 * Nothing here returns an error. Passing a limit sets `fault` and yields a harmless id; the input
 * then ends early, and whoever started the reading reports the fault.
 */
#ifndef PROF_PROFILE_H
#define PROF_PROFILE_H

#include "base/error.h"
#include "base/hash.h"
#include "base/pool.h"
#include "model/frame.h"
#include "model/unit.h"

#define ROOT_NODE 0U
#define NO_THREAD 0U
#define NO_TIME INT64_MIN
#define UNKNOWN_PID (-1)

/* What the output will show. The profile drops the rest as it is added, so readers need not ask. */
enum keep {
    KEEP_SOURCE = 1, /* each frame's file, line, module and kind */
    KEEP_THREADS = 2,
    KEEP_METADATA = 4, /* metadata and facts */
    KEEP_ORDER = 8,    /* moments and pauses */
    KEEP_METRICS = 16, /* without it, a reader may spare itself all but the chosen one */
    KEEP_ALL = 31,
};

/* A node's id exceeds its parent's, so totals are one backward loop. A node may weigh nothing. */
struct node {
    uint32_t parent, frame;
    uint32_t depth; /* 0 at the root, which has no frame and no weight of its own */
    uint32_t first_child, first_cell; /* spare most look-ups the index */
};

struct thread {
    int64_t pid, tid;       /* or UNKNOWN_PID */
    uint32_t name, process; /* strings */
    uint32_t input;         /* the input's name, only when grouping by it */
};

struct cell {
    uint32_t node, thread;
    uint32_t metadata; /* metadata: a string that is one JSON object, or 0 */
    uint32_t origin;   /* the name of the input that the metadata came from */
    uint64_t position; /* the line or event there that first had it, or 0 */
    uint64_t count;    /* how often the metadata was seen */
};

/* The metadata of cells whose own was over the limit. Their count is the entries left out. */
#define LEFT_OUT_METADATA "{}"

struct metric {
    uint32_t name;
    enum unit unit;
    int decimals;           /* weights are in units of ten to the minus this */
    uint64_t magnitude;     /* the sum of |weight|: while it fits, so does every subtotal */
    ARRAY(int64_t) weights; /* by cell; zeros at the end are left off, so use metric_weight */
};

/* One weight as it was recorded. With a time metric it lasts from `time_ns` for `weight`. */
struct moment {
    int64_t time_ns; /* on the input's clock, or NO_TIME where only the order is known */
    int64_t weight;
    uint32_t cell, metric;
};

/* Why a thread has no samples for a while, where the input says so. */
struct pause {
    int64_t start_ns, end_ns;
    uint32_t thread, reason;
};

/* About the whole recording: its host, its command line. */
struct fact {
    uint32_t key, value;
};

struct profile {
    unsigned keep;
    struct pool strings; /* all valid UTF-8 */
    ARRAY(struct frame) frames;
    ARRAY(struct node) nodes;
    ARRAY(struct thread) threads;
    ARRAY(struct cell) cells;
    ARRAY(struct metric) metrics;
    ARRAY(struct moment) moments; /* in the order they were added, which need not be time's */
    ARRAY(struct pause) pauses;
    ARRAY(struct fact) facts;
    uint32_t metric;          /* the default one, or NO_ID until a reader or the user chooses */
    uint32_t baseline;        /* in a diff, the metric of the old side; otherwise NO_ID */
    int64_t start_ns, end_ns; /* what the time stamps span, or NO_TIME */
    bool is_order_lost;       /* the input was sorted, so its order is not time's */
    struct error fault;
    struct index frame_index, node_index, thread_index, cell_index;
    struct buffer scratch;
};

void profile_init(struct profile *profile, unsigned keep);
void profile_release(struct profile *profile);

/* Invalid UTF-8 is repaired. */
uint32_t profile_string(struct profile *profile, struct text text);

/* Has a NUL after it, and is valid as long as the profile. */
static inline struct text profile_text(const struct profile *profile, uint32_t string)
{
    return pool_text(&profile->strings, string);
}

/* Bytewise order: negative, zero or positive. */
static inline int profile_compare_strings(const struct profile *profile, uint32_t a, uint32_t b)
{
    return a == b ? 0 : text_compare(profile_text(profile, a), profile_text(profile, b));
}

/* A name that ends in _[k], _[j], _[i] or _[w] keeps that suffix, and gets its kind from it. */
uint32_t profile_intern_frame(struct profile *profile, struct frame frame);
uint32_t profile_frame(struct profile *profile, const struct frame_texts *texts);
uint32_t profile_named_frame(struct profile *profile, struct text name);

static inline struct text profile_frame_name(const struct profile *profile, uint32_t frame)
{
    return profile_text(profile, profile->frames.at[frame].name);
}

/* For a reader that gathers a stack first: sets `fault` as soon as it is too deep. */
bool profile_check_depth(struct profile *profile, size_t depth);

uint32_t profile_child(struct profile *profile, uint32_t parent, uint32_t frame);

/* The node of a whole stack below `parent`. */
uint32_t profile_stack(struct profile *profile, uint32_t parent, const uint32_t *root_first,
                       size_t depth);
uint32_t profile_reversed_stack(struct profile *profile, uint32_t parent,
                                const uint32_t *leaf_first, size_t depth);

uint32_t profile_intern_thread(struct profile *profile, struct thread thread);
uint32_t profile_thread(struct profile *profile, int64_t pid, int64_t tid, struct text name,
                        struct text process);

/*
 * Names a thread whose name came after its samples; an empty text leaves that name as it is.
 * profile_thread no longer finds a renamed thread, so keep its id.
 */
void profile_name_thread(struct profile *profile, uint32_t thread, struct text name,
                         struct text process);

/* Appends what people call a thread: "worker (4101)". */
void profile_describe_thread(const struct profile *profile, uint32_t thread, struct buffer *out);

/* Adds `cell.count` to the cell's count. The root's weight goes to a frame "(no stack)". */
uint32_t profile_intern_cell(struct profile *profile, struct cell cell);
uint32_t profile_cell(struct profile *profile, uint32_t node, uint32_t thread);

/* The metric of that name, added with that unit if it is new. */
uint32_t profile_metric(struct profile *profile, struct text name, enum unit unit);

/* The metric of exactly that name, or NO_ID. */
uint32_t profile_find_metric(const struct profile *profile, struct text name);

/* As a user names it: exactly, or perf's "cycles" for "cycles:u". NO_ID if there is none. */
uint32_t profile_match_metric(const struct profile *profile, struct text name);

/* Later metrics move down by one. */
void profile_drop_metric(struct profile *profile, uint32_t metric);

/* Raises a metric's decimals, scaling the weights that it has. */
void profile_refine_metric(struct profile *profile, uint32_t metric, int decimals);

/* Adds a weight to a cell. `time_ns` may be NO_TIME. */
void profile_add(struct profile *profile, uint32_t cell, uint32_t metric, int64_t weight,
                 int64_t time_ns);

/* Whether the moments are samples, which have a time stamp, or measured durations. */
bool profile_is_sampled(const struct profile *profile);

/* Widens the span of the recording to hold a time. profile_add does this itself. */
void profile_cover(struct profile *profile, int64_t time_ns);

void profile_add_pause(struct profile *profile, uint32_t thread, int64_t start_ns, int64_t end_ns,
                       struct text reason);

/* The first value of a key stays. */
void profile_add_fact(struct profile *profile, struct text key, struct text value);

/* Appends the facts as one JSON object. */
void profile_format_facts(const struct profile *profile, struct buffer *out);

static inline int64_t metric_weight(const struct metric *metric, size_t cell)
{
    return cell < metric->weights.count ? metric->weights.at[cell] : 0;
}

int64_t metric_total(const struct metric *metric);

#endif
