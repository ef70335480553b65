/*
 * A site is a place in a module, in one role. Processes share it, wherever they have the module,
 * and it is named once. While stacks are traced, all members of the crew add to one table.
 */
#ifndef PROF_PERF_DATA_SITES_H
#define PROF_PERF_DATA_SITES_H

#include "formats/perf_data/modules.h"
#include "symbols/unwinder.h"

/* How an address was come by, which decides what is shown for it. */
enum address_role {
    ADDRESS_SAMPLED,
    ADDRESS_OF_RETURN, /* in a recorded chain: just after the call */
    ADDRESS_UNWOUND,   /* found by DWARF: within the call, and perf shows what is inlined there */
};

struct site {
    uint64_t offset;
    uint32_t module;
    enum address_role role;
    /* Orders sites as one thread would meet them. Their ids depend on which member came first. */
    uint64_t first_use;
    const struct unwind_rule *rule; /* NULL until it is needed */
};

struct sites {
    pthread_mutex_t lock;
    ARRAY(struct site) list;
    struct index index;
};

void sites_init(struct sites *sites);
void sites_release(struct sites *sites);

/* Returns its id. Of `site`, the table keeps the earliest use and any rule, and gives the rule. */
uint32_t sites_intern(struct sites *sites, struct site *site);

static inline uint64_t site_hash(uint32_t module, uint64_t offset, enum address_role role)
{
    return hash_number(offset + pair_key(module, role));
}

#endif
