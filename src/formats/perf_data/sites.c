#include "formats/perf_data/sites.h"

#include "base/lock.h"

void sites_init(struct sites *sites)
{
    *sites = (struct sites){0};
    pthread_mutex_init(&sites->lock, NULL);
}

void sites_release(struct sites *sites)
{
    ARRAY_RELEASE(sites->list);
    index_release(&sites->index);
    pthread_mutex_destroy(&sites->lock);
}

static uint32_t find_or_add(struct sites *sites, const struct site *site)
{
    struct index_probe probe =
        index_probe(&sites->index, site_hash(site->module, site->offset, site->role));
    for (uint32_t id; index_next(&probe, &id);) {
        const struct site *known = &sites->list.at[id];
        if (known->offset == site->offset && known->module == site->module &&
            known->role == site->role)
            return id;
    }
    index_insert(&probe, sites->list.count);
    ARRAY_PUSH(sites->list, *site);
    return (uint32_t)sites->list.count - 1;
}

uint32_t sites_intern(struct sites *sites, struct site *site)
{
    lock_busy(&sites->lock);
    uint32_t id = find_or_add(sites, site);
    struct site *known = &sites->list.at[id];
    known->first_use = MIN(known->first_use, site->first_use);
    known->rule = site->rule = site->rule ? site->rule : known->rule;
    pthread_mutex_unlock(&sites->lock);
    return id;
}
