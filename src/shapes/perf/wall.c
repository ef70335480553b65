#include "shapes/perf/wall.h"

#include "shapes/perf/causes.h"
#include "shapes/perf/events.h"

#include <inttypes.h>

#define HOW_TO_RECORD                                                                              \
    "record with: perf record -g -e cpu-clock -e context-switches/period=1/ --switch-events; "     \
    "for text, use: perf script --show-switch-events --show-task-events"

/* perf script --deltatime prints the time since the last line, so about half of them go back. */
static bool has_no_clock(const struct perf_switch_evidence *evidence)
{
    return evidence->steps_back > 1 && evidence->steps_back > evidence->records / 4;
}

/*
 * Without records, only sched_switch's next_pid tells of returns. In a recording of one process
 * that is by chance, when one of its threads follows another.
 */
bool perf_knows_returns(const struct perf_switch_evidence *evidence)
{
    const struct scheduler_tally *tally = &evidence->tally;
    if (has_no_clock(evidence))
        return false;
    return evidence->records || evidence->is_system_wide ||
           (tally->returns && tally->missing_ins <= tally->returns / 20);
}

/* Gives `to` the weights of `from`. `cells` says by cell where each goes, or NO_ID for nowhere. */
static void repeat_weights(struct profile *profile, uint32_t from, uint32_t to,
                           const uint32_t *cells)
{
    size_t count = profile->moments.count;
    for (size_t i = 0; i < count; i++) {
        struct moment moment = profile->moments.at[i];
        if (moment.metric == from && cells[moment.cell] != NO_ID)
            profile_add(profile, cells[moment.cell], to, moment.weight, moment.time_ns);
    }
    const struct weights *weights = &profile->metrics.at[from].weights;
    for (size_t i = 0; !(profile->keep & KEEP_ORDER) && i < weights->values.count; i++)
        if (weights->values.at[i] && cells[weights_cell(weights, i)] != NO_ID)
            profile_add(profile, cells[weights_cell(weights, i)], to, weights->values.at[i],
                        NO_TIME);
}

static void add_running(struct profile *profile, uint32_t clock, uint32_t wall,
                        struct map *idle_cells)
{
    uint32_t *cells = memory_new(profile->cells.count, sizeof *cells);
    for (uint32_t i = 0; i < profile->cells.count; i++)
        cells[i] = map_get(idle_cells, i) == NO_ID ? i : NO_ID;
    repeat_weights(profile, clock, wall, cells);
    free(cells);
}

/* perf record --off-cpu has measured the waits itself. It leaves out preemption. */
static void add_measured_waits(struct reader *reader, uint32_t event, uint32_t off_cpu,
                               uint32_t wall)
{
    struct profile *profile = reader->profile;
    struct object metadata = {0};
    size_t count = profile->cells.count;
    uint32_t *cells = memory_new(count, sizeof *cells);
    for (uint32_t i = 0; i < count; i++) {
        struct cell cell = profile->cells.at[i];
        if (!metric_weight(&profile->metrics.at[event], i))
            continue;
        waiting_add_state(&metadata, WAIT_STATE_SLEEPING);
        waiting_add_label(&metadata, perf_wait_kind(profile, cell.node));
        cells[i] = reader_cell(reader, cell.node, cell.thread, object_finish(&metadata), 0);
    }
    repeat_weights(profile, event, off_cpu, cells);
    if (wall != NO_ID)
        repeat_weights(profile, event, wall, cells);
    free(cells);
    object_release(&metadata);
}

static void tell_of_gaps(struct reader *reader, const struct perf_switch_evidence *evidence)
{
    if (evidence->has_only_sleeps) {
        reader_warn(reader, "only sleeps that began and ended in the recording are timed, and no "
                            "wait for a processor; for those, " HOW_TO_RECORD);
        return;
    }
    const struct scheduler_tally *tally = &evidence->tally;
    uint64_t guesses = tally->missing_ins + tally->missing_outs;
    if (guesses)
        reader_lose(reader,
                    "%" PRIu64 " waits lack their switch in or out, so their %" PRId64
                    " ms are estimated from the events around them; record with a larger -m "
                    "and --switch-events",
                    guesses, tally->guessed_ns / 1000000);
    /* The first and last switches of a recording often lack theirs. */
    if (tally->outs - tally->outs_with_stacks > tally->outs / 100)
        reader_warn(reader,
                    "%" PRIu64 " of %" PRIu64 " switches have no stack, so they wait in (no "
                    "stack); " HOW_TO_RECORD,
                    tally->outs - tally->outs_with_stacks, tally->outs);
    if (tally->late_threads)
        reader_warn(reader,
                    "%" PRIu64 " threads first ran well after the start, and the text does not say "
                    "whether they were asleep or not yet created, so that time is not counted; "
                    "use: perf script --show-switch-events --show-task-events",
                    tally->late_threads);
    if (tally->quiet_threads)
        reader_warn(reader,
                    "%" PRIu64 " threads never ran or switched while perf recorded, so their time "
                    "is not counted",
                    tally->quiet_threads);
}

int perf_add_wait_metrics(struct reader *reader, const struct wait_list *waits,
                          const struct perf_switch_evidence *evidence, struct map *idle_cells)
{
    struct profile *profile = reader->profile;
    bool is_wall_asked = text_is(text_of(reader->options->metric), "wall");
    bool is_asked = is_wall_asked || text_is(text_of(reader->options->metric), "off-cpu");
    bool has_ends = evidence->has_only_sleeps || perf_knows_returns(evidence);
    bool has_switches = evidence->has_samples && has_ends;
    uint32_t measured = perf_events_find(profile, PERF_EVENT_OFF_CPU);
    uint32_t clock = perf_events_find(profile, PERF_EVENT_CLOCK);
    if (has_ends)
        wait_list_add_pauses(waits);
    if (!has_switches && measured == NO_ID) {
        const char *lack =
            has_no_clock(evidence)  ? "the times are not in order (as with --deltatime)"
            : evidence->has_samples ? "the switches do not say when their threads came back"
                                    : "there are no context switches with stacks";
        if (is_asked)
            return reader_fail(reader, "there is no metric '%s', as %s; " HOW_TO_RECORD,
                               reader->options->metric, lack);
        if (evidence->has_samples)
            reader_warn(reader, "%s, so they are counted and not timed; " HOW_TO_RECORD, lack);
        return 0;
    }
    if (is_wall_asked && clock == NO_ID)
        return reader_fail(reader, "there is no metric 'wall', as no clock event timed the "
                                   "running; use --metric off-cpu, or add -e cpu-clock to perf "
                                   "record");
    uint32_t wall =
        clock == NO_ID ? NO_ID : profile_metric(profile, TEXT("wall"), UNIT_NANOSECONDS);
    uint32_t off_cpu =
        wall == NO_ID ? waiting_metric_alone(profile) : waiting_metric(profile, wall);
    if (wall != NO_ID)
        add_running(profile, clock, wall, idle_cells);
    if (has_switches)
        wait_list_weigh(waits, off_cpu, wall);
    else
        add_measured_waits(reader, measured, off_cpu, wall);
    if (has_switches && (is_asked || (profile->keep & KEEP_METRICS)))
        tell_of_gaps(reader, evidence);
    return 0;
}
