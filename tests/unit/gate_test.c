/* Seeded simulations of the gate, with sampling noise and noise from run to run. */
#include "unit.h"

#include "report/changes.h"
#include "transform/means.h"

#include <math.h>

#define FUNCTIONS 40
#define GROUPS 5
#define TRIALS 300

static double uniform(uint64_t *seed)
{
    return ((double)(hash_number(++*seed) >> 11) + 0.5) / (double)(UINT64_C(1) << 53);
}

static double normal(uint64_t *seed)
{
    return sqrt(-2 * log(uniform(seed))) * cos(2 * M_PI * uniform(seed));
}

static int64_t poisson(uint64_t *seed, double mean)
{
    int64_t count = 0;
    for (double left = mean; (left += log(uniform(seed))) > 0;)
        count++;
    return count;
}

struct experiment {
    size_t runs;
    double samples; /* a run */
    double wobble;  /* the deviation of a whole run's speed; each function's own is half of it */
    size_t grown;   /* the function that does more in the new runs */
    double growth;  /* as a share of the total */
    double limit;
};

/* Function i has a share in proportion to 1 / (i + 1): the first 23%, the tenth 2.3%. */
static void draw_run(struct profile *run, uint64_t *seed, const struct experiment *how,
                     double growth)
{
    const double sum_of_shares = 4.2785;
    profile_init(run, KEEP_METRICS);
    run->metric = profile_samples_metric(run, TEXT("samples"));
    uint32_t main = profile_child(run, ROOT_NODE, profile_named_frame(run, TEXT("main")));
    double speed = 1 + how->wobble * normal(seed);
    for (size_t i = 0; i < FUNCTIONS; i++) {
        char group[] = {'g', (char)('A' + i % GROUPS)};
        char name[] = {'f', (char)('A' + i)};
        uint32_t node = profile_child(run, main, profile_named_frame(run, (struct text){group, 2}));
        node = profile_child(run, node, profile_named_frame(run, (struct text){name, 2}));
        double share = 1 / (sum_of_shares * (double)(i + 1)) + (i == how->grown ? growth : 0);
        double mean = how->samples * share * speed * (1 + how->wobble / 2 * normal(seed));
        profile_add(run, profile_cell(run, node, NO_THREAD), run->metric, poisson(seed, mean),
                    NO_TIME);
    }
}

static bool trips(uint64_t *seed, const struct experiment *how)
{
    struct comparison comparison;
    struct changes changes;
    struct error error = {0};
    comparison_init(&comparison, &(struct compare_options){0}, 0);
    for (size_t i = 0; i < 2 * how->runs; i++) {
        struct profile run;
        draw_run(&run, seed, how, i % 2 ? how->growth : 0);
        comparison_add(&comparison, i % 2 ? NEW_SIDE : OLD_SIDE, &run, "", &error);
        profile_release(&run);
    }
    assert_int_equal(comparison_finish(&comparison, NULL, &error), 0);
    assert_int_equal(means_take(&comparison, ROUND_FOR_PEOPLE, &error), 0);
    changes_init(&changes, &comparison, how->limit);
    bool has_failed = changes.has_failed;
    changes_release(&changes);
    comparison_release(&comparison);
    return has_failed;
}

static int percent_tripped(struct experiment how)
{
    uint64_t seed = hash_number(how.runs * FUNCTIONS + how.grown);
    int count = 0;
    for (int trial = 0; trial < TRIALS; trial++)
        count += trips(&seed, &how);
    print_message("%zu runs, noise of %g%%, growth of %g%% in function %zu: %.1f%% tripped\n",
                  how.runs, 100 * how.wobble, 100 * how.growth, how.grown, 100.0 * count / TRIALS);
    return 100 * count / TRIALS;
}

TEST(one_run_a_side_lets_sampling_noise_through_and_stops_a_regression)
{
    assert_in_range(percent_tripped((struct experiment){1, 2000, 0, 0, 0, 0.5}), 0, 4);
    assert_in_range(percent_tripped((struct experiment){1, 2000, 0, 2, 0.08, 0.5}), 95, 100);
}

TEST(unchanged_code_seldom_trips_the_gate)
{
    static const size_t runs[] = {2, 3, 6, 10};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_in_range(percent_tripped((struct experiment){runs[i], 3000, 0.03, 0, 0, 0}), 0, 4);
        assert_in_range(percent_tripped((struct experiment){runs[i], 3000, 0.15, 0, 0, 0}), 0, 4);
    }
}

TEST(six_runs_find_a_growth_of_five_percent)
{
    static const size_t grown[] = {0, 2, 20};
    for (size_t i = 0; i < COUNT_OF(grown); i++)
        assert_in_range(percent_tripped((struct experiment){6, 3000, 0.03, grown[i], 0.05, 2}), 95,
                        100);
}

TEST(a_further_run_takes_a_few_bytes_a_stack)
{
    uint64_t seed = 1;
    struct runs runs;
    runs_init(&runs, 0);
    for (size_t i = 0; i < 20; i++) {
        struct profile run;
        draw_run(&run, &seed, &(struct experiment){.samples = 3000}, 0);
        runs_add(&runs, &run, run.metric, "");
        assert_int_equal(runs.sum.cells.count, run.cells.count);
        assert_in_range(runs.list.at[i].weights.size, FUNCTIONS, 3 * FUNCTIONS);
        profile_release(&run);
    }
    runs_release(&runs);
}

/* From the tables in Abramowitz and Stegun. */
TEST(limits_agree_with_published_tables)
{
    assert_int_equal(llround(1000 * statistics_normal_limit(0.05)), 1960);
    assert_int_equal(llround(1000 * statistics_student_limit(0.05, 1)), 12706);
    assert_int_equal(llround(1000 * statistics_student_limit(0.05, 2)), 4303);
    assert_int_equal(llround(1000 * statistics_student_limit(0.01, 5)), 4032);
    assert_int_equal(llround(1000 * statistics_student_limit(0.001, 10)), 4587);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_run_a_side_lets_sampling_noise_through_and_stops_a_regression),
        cmocka_unit_test(unchanged_code_seldom_trips_the_gate),
        cmocka_unit_test(six_runs_find_a_growth_of_five_percent),
        cmocka_unit_test(a_further_run_takes_a_few_bytes_a_stack),
        cmocka_unit_test(limits_agree_with_published_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
