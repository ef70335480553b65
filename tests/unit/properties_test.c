/* What must hold for any profile, tried on seeded random ones. */
#include "base/escape.h"
#include "harness.h"
#include "report/changes.h"
#include "transform/compare.h"
#include "transform/merge.h"
#include "transform/reshape.h"
#include "unit.h"

#define SEEDS 60

static struct buffer first, second, third;

static uint32_t draw(uint64_t *seed, uint32_t limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 33) % limit);
}

static struct text odd_text(uint64_t *seed, struct buffer *out)
{
    static const char *const pieces[] = {"a",   "b",    "a.b", "f 7",  ";",    "\n", "\"",
                                         "\\",  "<&>",  "é",   "🔥",    "\1",   "{",  "} 1",
                                         "k=v", "\xff", "]]>", "_[k]", "_Z1fv"};
    out->size = 0;
    for (uint32_t count = 1 + draw(seed, 3); count > 0; count--)
        buffer_add_string(out, pieces[draw(seed, COUNT_OF(pieces))]);
    buffer_add_byte(out, (char)('w' + draw(seed, 3)));
    return buffer_text(out);
}

static void make_profile(struct profile *profile, uint64_t seed)
{
    struct buffer text = {0};
    struct object metadata = {0};
    uint32_t frames[12];
    profile_init(profile, KEEP_ALL);
    profile->metric = profile_metric(profile, TEXT("time"), UNIT_NANOSECONDS);
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        struct frame_texts frame = {.name = i < 4 ? text_head(text_after(TEXT("pqrs"), i), 1)
                                                  : odd_text(&seed, &text)};
        frame.file = i % 2 ? TEXT("x.c") : TEXT("");
        /* A name has one line in all profiles. One that moves keeps the line that came first. */
        frame.first_line = (int64_t)(i % 2 * frame.name.size);
        frames[i] = profile_frame(profile, &frame);
    }
    for (int64_t sample = 0; sample < 40; sample++) {
        struct cell cell = {.thread =
                                profile_thread(profile, 1, draw(&seed, 3), TEXT("t"), TEXT(""))};
        for (uint32_t depth = 1 + draw(&seed, 6); depth > 0; depth--)
            cell.node = profile_child(profile, cell.node, frames[draw(&seed, COUNT_OF(frames))]);
        if (draw(&seed, 2)) {
            struct buffer *value = object_key(&metadata, odd_text(&seed, &text));
            escape_json(value, odd_text(&seed, &text));
            cell.metadata = profile_string(profile, object_finish(&metadata));
            cell.origin = profile_string(profile, odd_text(&seed, &text));
            cell.position = (uint64_t)sample + 1;
            cell.count = 1;
        }
        profile_add(profile, profile_intern_cell(profile, cell), profile->metric,
                    1 + draw(&seed, 5000), sample * 3000);
    }
    buffer_release(&text);
    object_release(&metadata);
}

/* Releases the profile. */
static const char *folded(struct profile *profile, bool with_metadata, struct buffer *out)
{
    assert_true(harness_write(profile, "folded", with_metadata, out));
    profile_release(profile);
    return buffer_string(out);
}

/* Releases the addend. */
static void add(struct profile *sum, struct profile *addend)
{
    assert_int_equal(merge_profile(sum, addend, "", &(struct warnings){0}, &(struct error){0}), 0);
    profile_release(addend);
}

TEST(merging_is_commutative_and_associative)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct profile left[3];
        struct profile right[3];
        for (size_t i = 0; i < 3; i++) {
            make_profile(&left[i], seed + i * SEEDS);
            make_profile(&right[i], seed + i * SEEDS);
        }
        add(&left[0], &left[1]);
        add(&left[0], &left[2]);
        add(&right[2], &right[1]);
        add(&right[0], &right[2]);
        assert_string_equal(folded(&left[0], true, &first), folded(&right[0], true, &second));
    }
}

static void check_round_trip(uint64_t seed, const char *format, bool with_metadata)
{
    struct profile profile;
    struct profile back;
    make_profile(&profile, seed);
    assert_true(harness_write(&profile, format, true, &third));
    assert_string_equal(harness_read(&back, buffer_text(&third), NULL, KEEP_ALL, SIZE_MAX).message,
                        "");
    assert_string_equal(folded(&back, with_metadata, &first),
                        folded(&profile, with_metadata, &second));
}

TEST(every_writer_keeps_every_stack)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++)
        for (const struct format *const *format = formats; *format; format++)
            if ((*format)->write)
                check_round_trip(seed, (*format)->name, false);
}

TEST(metadata_with_any_characters_survives)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        check_round_trip(seed, "folded", true);
        check_round_trip(seed, "speedscope", true);
        check_round_trip(seed, "svg", true);
    }
}

TEST(folded_stacks_are_sorted_bytewise)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct profile profile;
        make_profile(&profile, seed);
        struct text previous = {0};
        for (struct text rest = text_of(folded(&profile, false, &first)); rest.size;) {
            struct text stack = text_take_line(&rest);
            stack = text_head(stack, text_find_last(stack, " "));
            assert_true(text_compare(previous, stack) < 0);
            previous = stack;
        }
    }
}

static int64_t total_after(uint64_t seed, const struct reshape_options *options)
{
    struct profile profile;
    struct reshaper reshaper;
    make_profile(&profile, seed);
    assert_int_equal(reshaper_init(&reshaper, options, 0, &(struct error){0}), 0);
    assert_int_equal(reshaper_apply_to_input(&reshaper, &profile, "", &(struct error){0}), 0);
    reshaper_apply(&reshaper, &profile, KEEP_ALL, NULL);
    int64_t total = metric_total(&profile.metrics.at[profile.metric]);
    reshaper_release(&reshaper);
    profile_release(&profile);
    return total;
}

TEST(reshaping_keeps_the_total_and_choosing_splits_it)
{
    struct words some = {{(const char *[]){"^[pq]$|a"}, 1, 1}};
    struct words threads = {{(const char *[]){"thread"}, 1, 1}};
    const struct reshape_options keeping[] = {{.hide = some},
                                              {.reverse = true},
                                              {.fold_recursion = true},
                                              {.by = "file"},
                                              {.group_by = threads}};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        int64_t total = total_after(seed, &(struct reshape_options){0});
        for (size_t i = 0; i < COUNT_OF(keeping); i++)
            assert_int_equal(total_after(seed, &keeping[i]), total);
        int64_t focused = total_after(seed, &(struct reshape_options){.focus = some});
        assert_true(focused > 0);
        assert_int_equal(focused + total_after(seed, &(struct reshape_options){.ignore = some}),
                         total);
        assert_int_equal(total_after(seed, &(struct reshape_options){.time = "..50us"}) +
                             total_after(seed, &(struct reshape_options){.time = "50us.."}),
                         total);
    }
}

TEST(a_profile_does_not_differ_from_itself)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct profile profile;
        struct comparison comparison;
        struct changes changes;
        struct error error = {0};
        make_profile(&profile, seed);
        comparison_init(&comparison, &(struct compare_options){0}, KEEP_SOURCE);
        comparison_add(&comparison, OLD_SIDE, &profile, "old", &error);
        comparison_add(&comparison, NEW_SIDE, &profile, "new", &error);
        assert_int_equal(comparison_finish(&comparison, NULL, &error), 0);
        changes_init(&changes, &comparison, 0);
        assert_false(changes.has_failed);
        assert_true(changes.list.count > 0);
        for (size_t i = 0; i < changes.list.count; i++) {
            assert_int_equal(changes.list.at[i].self.old, changes.list.at[i].self.new);
            assert_int_equal(changes.list.at[i].total.old, changes.list.at[i].total.new);
        }
        changes_release(&changes);
        comparison_release(&comparison);
        profile_release(&profile);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merging_is_commutative_and_associative),
        cmocka_unit_test(every_writer_keeps_every_stack),
        cmocka_unit_test(metadata_with_any_characters_survives),
        cmocka_unit_test(folded_stacks_are_sorted_bytewise),
        cmocka_unit_test(reshaping_keeps_the_total_and_choosing_splits_it),
        cmocka_unit_test(a_profile_does_not_differ_from_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
