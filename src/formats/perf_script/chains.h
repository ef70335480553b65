/*
 * From the text of a call chain to its node, doing as little as possible. A whole chain that was
 * seen lately is one look-up. Otherwise, what it shares with its thread's last chain is reused,
 * each other line is one look-up, and only a new symbol is parsed and spelled.
 */
#ifndef PROF_PERF_CHAINS_H
#define PROF_PERF_CHAINS_H

#include "base/scan.h"
#include "reader/reader.h"

struct perf_chains *perf_chains_new(void);
void perf_chains_free(struct perf_chains *chains);

/* Whole lines: entries, leaf first, each perhaps with its source line. */
struct perf_chain {
    struct text text;
    const struct paragraph *paragraph; /* of the text */
    uint32_t root;
    int64_t tid;
};

/* The chain's node below its root, or NO_ID if the text holds any other line. */
uint32_t perf_chains_node(struct perf_chains *chains, struct reader *reader,
                          const struct perf_chain *chain);

#endif
