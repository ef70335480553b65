/* What tracers print: blocks of stack lines, each with a count that they summed in the kernel. */
#ifndef PROF_STACKS_COUNTED_H
#define PROF_STACKS_COUNTED_H

#include "reader/probe.h"
#include "reader/reader.h"
#include "shapes/stacks/stack.h"

struct counted {
    struct reader *reader;
    struct stack stack;
    uint32_t metric; /* NO_ID until it is chosen or needed */
    int64_t factor;  /* from a count to the metric's unit */
    uint32_t thread;
    uint32_t root; /* the node that the block's stack hangs from */
    struct object keys;
    size_t key_count;
    uint32_t histogram; /* the cell that buckets add to, or NO_ID */
    bool is_open;       /* for a dialect whose blocks have a first line: until the block ends */
    bool is_sample;     /* the block weighs one, unless a count ends it */
    void *state;        /* the dialect's */
};

struct counted_dialect {
    stack_line_parser *parse_frame;

    /* Sees each line that is not blank first, untrimmed. False leaves it as a count or a frame. */
    bool (*read_line)(struct counted *counted, struct text line);
    void *state;
};

int counted_read(struct reader *reader, const struct counted_dialect *dialect);

/* A measured weight, for the counts from here on. The user's --unit overrides `unit`. */
void counted_choose_metric(struct counted *counted, struct text name, struct scaled_unit unit);

/* The same for counts that the text does not explain: samples, unless --unit says otherwise. */
void counted_choose_samples(struct counted *counted);

/* A value that the block is keyed by besides its stacks. It is noted as key1, key2 and so on. */
void counted_add_key(struct counted *counted, struct text value);

/* Ends the block. */
void counted_weigh(struct counted *counted, struct text count);

/* Ends the block with a weight of one, if it is a sample and has a stack. */
void counted_end_sample(struct counted *counted);

/* Ends a block that has a histogram in place of a count. It weighs what its buckets count. */
void counted_start_histogram(struct counted *counted);
void counted_add_bucket(struct counted *counted, struct text count);

/* Takes "+0x1f" or "+31" off the name, and knows Linux's kernel by its entry points. */
uint32_t counted_frame(struct stack *stack, struct frame_texts frame);

/* Whether a line that passes the test stands in a block of indented lines that ends in a count. */
bool counted_has_block(const struct probe *probe, bool (*is_mark)(struct text line));

/* With 0x. */
bool counted_is_address(struct text word);

/* A whole number, which may be negative. */
bool counted_is_count(struct text word);

/* Takes a last " (module)" or " [module]" off a line, given its `opening` and `closing`. */
bool counted_take_module(struct text *line, const char *opening, char closing, struct text *module);

/* Takes "ffffffff810a1b2c " off the start of a line, if more follows. Otherwise gives 0. */
uint64_t counted_take_address(struct text *line);

#endif
