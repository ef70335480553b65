/*
 * The one model that readers fill, transforms rewrite and writers show.
 *
 * Strings, functions, modules, frames, call-tree nodes, threads and cells are interned and named by
 * 32-bit ids. A cell is what a weight belongs to: a node, on a thread, with one entry of metadata.
 * The profile owns all of it. Hold ids, not pointers, across any call that can add something.
 *
 * Nothing here returns an error. Passing a limit sets `fault` and yields a harmless id; the input
 * then ends early, and whoever started the reading reports the fault.
 */
#ifndef PROF_PROFILE_H
#define PROF_PROFILE_H

#include "base/error.h"
#include "base/hash.h"
#include "base/pool.h"
#include "model/diff_noise.h"
#include "model/frame.h"
#include "model/unit.h"
#include "model/weights.h"

#define ROOT_NODE 0U
#define NO_THREAD 0U
#define NO_TIME INT64_MIN
#define UNKNOWN_PID (-1)

/* What the output will show. The profile drops the rest as it is added, so readers need not ask. */
enum keep {
    KEEP_SOURCE = 1, /* where each function is declared, and each frame's module and kind */
    KEEP_THREADS = 2,
    KEEP_METADATA = 4,   /* metadata and facts */
    KEEP_ORDER = 8,      /* moments, slices and pauses */
    KEEP_METRICS = 16,   /* without it, a reader may spare itself all but the chosen one */
    KEEP_LINES = 32,     /* each frame's line and column; only with KEEP_SOURCE */
    KEEP_ADDRESSES = 64, /* addresses, mappings, build ids and symbols; only with KEEP_LINES */
    KEEP_ALL = 127,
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

enum metric_role {
    ROLE_WEIGHT,  /* time, bytes, cycles: what a graph is drawn by */
    ROLE_SAMPLES, /* how many samples were taken */
    ROLE_CALLS,   /* how often the stack's last function was called */
};

struct metric {
    uint32_t name;
    enum unit unit;
    uint32_t unit_word; /* the input's own word for a unit that prof takes for a count, or 0 */
    int decimals;       /* weights are in units of ten to the minus this */
    enum metric_role role;
    bool is_sampled;  /* estimated from samples, rather than measured */
    uint32_t samples; /* the metric that counts just those samples, or NO_ID */
    uint32_t waiting; /* the metric of the part of it spent waiting (itself, if all is), or NO_ID */
    uint64_t magnitude; /* the sum of |weight|: while it fits, so does every subtotal */
    struct weights weights;
};

/* One weight as it was recorded. With a time metric it lasts from `time_ns` for `weight`. */
struct moment {
    int64_t time_ns; /* on the input's clock, or NO_TIME where only the order is known */
    int64_t weight;
    uint32_t cell, metric;
};

/* One call from its beginning to its end, callees included, where the input measured that. */
struct slice {
    int64_t start_ns, end_ns;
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

/* What only pprof's format states, and its tools insist on. Texts are string ids. */
struct pprof_header {
    bool is_known;
    uint32_t period_type, period_unit;
    int64_t period;
    uint32_t drop_frames, keep_frames;
};

/* What making a frame needs of its function, side by side, so that it costs one read of memory. */
struct function_summary {
    uint32_t first_frame; /* or NO_ID */
    uint32_t file;
    enum frame_kind marked_kind; /* by a suffix of its name */
};

struct profile {
    unsigned keep;
    struct pool strings; /* all valid UTF-8 */
    ARRAY(struct function) functions;
    ARRAY(struct module) modules;
    ARRAY(struct frame) frames;
    ARRAY(struct node) nodes;
    ARRAY(struct thread) threads;
    ARRAY(struct cell) cells;
    ARRAY(struct metric) metrics;
    ARRAY(struct moment) moments; /* in the order they were added, which need not be time's */
    ARRAY(struct slice) slices;   /* likewise */
    struct weights slice_totals;  /* by cell: how long its slices lasted; kept with metadata */
    ARRAY(struct pause) pauses;
    ARRAY(struct fact) facts;
    ARRAY(struct fact) label_units; /* keys of metadata whose values are numbers, with the unit */
    struct pprof_header pprof;
    uint32_t metric;          /* the default one, or NO_ID until a reader or the user chooses */
    uint32_t baseline;        /* in a diff, the metric of the old side; otherwise NO_ID */
    struct diff_noise noise;  /* in a diff; all zeros where none is known */
    int64_t start_ns, end_ns; /* what the time stamps span, or NO_TIME */
    bool is_order_lost;       /* the input was sorted, so its order is not time's */
    /* It may be --meta text of the first release, which gave namesakes with one caller one place.
     */
    bool may_mix_siblings;
    struct error fault;
    struct index function_index, module_index, frame_index, node_index, thread_index, cell_index;
    /* These spare most look-ups the index. The first is by name, and holds ids plus one. */
    ARRAY(uint32_t) first_functions;
    ARRAY(struct function_summary) summaries; /* by function */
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

uint32_t profile_intern_function(struct profile *profile, struct function function);

/* NO_ID if it was never interned. */
uint32_t profile_find_function(const struct profile *profile, struct function function);

/*
 * One module may be mapped at another address in each process. The first mapping is kept: pass
 * addresses through profile_rebase.
 */
uint32_t profile_intern_module(struct profile *profile, struct module module);

/* An address of a mapping that began at `start`, as it is in the module's own mapping. */
static inline uint64_t profile_rebase(const struct profile *profile, uint32_t module,
                                      uint64_t start, uint64_t address)
{
    return address ? address - start + profile->modules.at[module].mapping.start : 0;
}

/* A name that ends in _[k], _[j], _[i] or _[w] keeps that suffix, and gets its kind from it. */
uint32_t profile_intern_frame(struct profile *profile, struct frame frame);

/* Fetches at once the memory that interning these frames would wait for in turn. */
#define MOST_EXPECTED_FRAMES 32
void profile_expect_frames(const struct profile *profile, const struct frame *frames, size_t count);

/* Interns the function, the module and the frame. Do it once for each distinct frame. */
uint32_t profile_frame(struct profile *profile, const struct frame_texts *texts);

/* Quick ways for a function that has only a name, as a text or as strings. `module` may be 0. */
uint32_t profile_named_frame(struct profile *profile, struct text name);
uint32_t profile_plain_frame(struct profile *profile, uint32_t name, uint32_t module);

/* A root that only groups stacks: a command's, thread's or process's name. */
uint32_t profile_group_frame(struct profile *profile, struct text name);

/* The reverse of profile_frame. The texts are valid as long as the profile. */
struct frame_texts profile_frame_texts(const struct profile *profile, uint32_t frame);

static inline const struct function *profile_function_of(const struct profile *profile,
                                                         uint32_t frame)
{
    return &profile->functions.at[profile->frames.at[frame].function];
}

static inline struct text profile_frame_name(const struct profile *profile, uint32_t frame)
{
    return profile_text(profile, profile_function_of(profile, frame)->name);
}

/* The string of the file that a frame's line is in, or 0. */
static inline uint32_t profile_line_file(const struct profile *profile, uint32_t frame)
{
    uint32_t file = profile->frames.at[frame].file;
    return file ? file : profile_function_of(profile, frame)->file;
}

static inline bool profile_same_line(const struct profile *profile, uint32_t a, uint32_t b)
{
    return profile->frames.at[a].line == profile->frames.at[b].line &&
           profile_line_file(profile, a) == profile_line_file(profile, b);
}

static inline struct text profile_module_path(const struct profile *profile, uint32_t frame)
{
    return profile_text(profile, profile->modules.at[profile->frames.at[frame].module].path);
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

/* The metric of that name. If it is new, it is added with that unit, as a measured weight. */
uint32_t profile_metric(struct profile *profile, struct text name, enum unit unit);

/* The same for a count of samples, which is usually named "samples". */
uint32_t profile_samples_metric(struct profile *profile, struct text name);

/* The same for the metric "calls". */
uint32_t profile_calls_metric(struct profile *profile);

/* Says that a weight is estimated from the samples that `samples` counts, which may be NO_ID. */
void profile_mark_sampled(struct profile *profile, uint32_t metric, uint32_t samples);

/* The first metric with that role, or NO_ID. */
uint32_t profile_find_role(const struct profile *profile, enum metric_role role);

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

/*
 * Records where a call began and ended. It adds no weight: its self time goes to profile_add, on
 * the same cell. Slices of one caller may overlap, as a span's parallel children do.
 */
void profile_add_slice(struct profile *profile, struct slice slice);

/* Widens the span of the recording to hold a time. profile_add does this itself. */
void profile_cover(struct profile *profile, int64_t time_ns);

void profile_add_pause(struct profile *profile, uint32_t thread, int64_t start_ns, int64_t end_ns,
                       struct text reason);

/* The first value of a key stays. */
void profile_add_fact(struct profile *profile, struct text key, struct text value);

/* Says that values such as "12 milliseconds" under a key of metadata are numbers in that unit. */
void profile_add_label_unit(struct profile *profile, struct text key, struct text unit);

/* Appends the facts as one JSON object. */
void profile_format_facts(const struct profile *profile, struct buffer *out);

static inline int64_t metric_weight(const struct metric *metric, size_t cell)
{
    return weights_get(&metric->weights, (uint32_t)cell);
}

int64_t metric_total(const struct metric *metric);

/* "weight", "samples" or "calls". */
const char *metric_role_name(enum metric_role role);

#endif
