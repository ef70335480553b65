#include "transform/runs.h"

#include "base/number.h"
#include "model/carry.h"
#include "parse/cursor.h"
#include "transform/pairing.h"

void runs_init(struct runs *runs, unsigned keep)
{
    *runs = (struct runs){0};
    profile_init(&runs->sum, keep);
    runs->sum.metric = profile_metric(&runs->sum, TEXT("weight"), UNIT_NONE);
    profile_samples_metric(&runs->sum, TEXT("samples"));
}

void runs_release(struct runs *runs)
{
    profile_release(&runs->sum);
    for (size_t i = 0; i < runs->list.count; i++)
        buffer_release(&runs->list.at[i].weights);
    ARRAY_RELEASE(runs->list);
    free(runs->cells);
}

/* Whole weights with no unit are taken for sample counts, as flamegraph.pl takes them. */
static uint32_t samples_behind(const struct profile *run, uint32_t id)
{
    const struct metric *metric = &run->metrics.at[id];
    bool is_bare = metric->unit == UNIT_NONE && !metric->decimals;
    return metric->samples == NO_ID && is_bare ? id : metric->samples;
}

/* Runs list their stacks in much the same order, so steps are short. The last bit says "back". */
static uint64_t step_between(uint32_t from, uint32_t to)
{
    return to >= from ? (uint64_t)(to - from) * 2 : (uint64_t)(from - to) * 2 + 1;
}

static uint32_t take_step(uint32_t from, uint64_t step)
{
    return (uint32_t)(step % 2 ? from - step / 2 : from + step / 2);
}

void runs_add(struct runs *runs, const struct profile *run, uint32_t metric, const char *name)
{
    struct run_record record = {.name = name};
    if (metric == NO_ID) {
        runs->idle++;
        ARRAY_PUSH(runs->list, record);
        return;
    }
    const struct metric *weights = &run->metrics.at[metric];
    uint32_t samples = samples_behind(run, metric);
    struct copy copy;
    copy_init(&copy, &runs->sum, run);
    copy.metrics[metric] = RUNS_WEIGHT;
    pairing_map_functions(&copy, PAIR_RUNS);
    copy_nodes(&copy);
    copy_cells(&copy);
    carry_weights(&copy, NULL);
    runs->lacks_samples |= samples == NO_ID;
    record.decimals = weights->decimals;
    record.total = metric_total(weights);
    uint32_t last = 0;
    for (uint32_t cell = 0; cell < run->cells.count; cell++) {
        if (samples != NO_ID)
            profile_add(&runs->sum, copy.cells[cell], RUNS_SAMPLES,
                        metric_weight(&run->metrics.at[samples], cell), NO_TIME);
        if (metric_weight(weights, cell)) {
            buffer_add_varint(&record.weights, step_between(last, copy.cells[cell]));
            last = copy.cells[cell];
            buffer_add_varint(&record.weights, (uint64_t)metric_weight(weights, cell));
        }
    }
    ARRAY_PUSH(runs->list, record);
    copy_release(&copy);
}

void runs_spell_out(const struct runs *runs, size_t run, double *weights)
{
    const struct run_record *record = &runs->list.at[run];
    double one = (double)number_power_of_ten(record->decimals);
    uint32_t cell = 0;
    for (struct cursor rest = cursor_over(buffer_text(&record->weights)); rest.rest.size;) {
        cell = take_step(cell, cursor_varint(&rest));
        weights[runs->cells[cell]] += (double)(int64_t)cursor_varint(&rest) / one;
    }
}
