/* Checks of reading that need the library, such as the bids and tiny reads. $DATA has the fixtures.
 */
#include "base/deflater.h"
#include "harness.h"
#include "input/file.h"
#include "input/unpack.h"
#include "load/detect.h"
#include "parse/json_stream.h"
#include "unit.h"

#include <unistd.h>

typedef void check_fixture(const struct format *format, const char *path, struct text bytes);

static void for_each_fixture(check_fixture *check)
{
    struct buffer path = {0};
    struct buffer cases = {0};
    struct buffer bytes = {0};
    size_t checked = 0;
    for (const struct format *const *format = formats; *format; format++) {
        path.size = 0;
        buffer_printf(&path, "%s/%s/", getenv("DATA"), (*format)->name);
        size_t folder = path.size;
        buffer_add_string(&path, "cases");
        assert_true(harness_load_file(buffer_string(&path), &cases));
        for (struct text rest = buffer_text(&cases); rest.size;) {
            struct text line = text_take_line(&rest);
            path.size = folder;
            buffer_add(&path, text_take_word(&line));
            /* A bundle that is a folder does not load. */
            if (line.size && !text_contains(line, "refuse:") &&
                harness_load_file(buffer_string(&path), &bytes)) {
                check(*format, path.at, buffer_text(&bytes));
                checked++;
            }
        }
    }
    assert_true(checked > 50);
    buffer_release(&path);
    buffer_release(&cases);
    buffer_release(&bytes);
}

static bool has_marks(struct input *input, const struct format *format)
{
    size_t count = 0;
    while (format->json_marks && format->json_marks[count])
        count++;
    return count && json_find_path(input, 0, format->json_marks, count,
                                   &(struct json_verdict){0}) != NOT_FOUND;
}

static void check_claims(const struct format *owner, const char *path, struct text bytes)
{
    struct error error = {0};
    struct input input;
    input_open_memory(&input, path, bytes, SIZE_MAX,
                      (struct input_context){.error = &error, .max_held_bytes = UINT64_MAX});
    assert_int_equal(input_unpack(&input), 0);
    struct probe probe = probe_of(input_peek_all(&input), true);
    bool is_marked = has_marks(&input, owner);
    enum bid own = owner->bid ? owner->bid(&probe) : BID_NONE;
    for (const struct format *const *other = formats; *other && !archive_is_zip(probe.head);
         other++) {
        enum bid bid = (*other)->bid ? (*other)->bid(&probe) : BID_NONE;
        if (*other != owner && (has_marks(&input, *other) || (!is_marked && bid && bid >= own)))
            fail_msg("%s also claims %s", (*other)->name, path);
    }
    input_release(&input);
}

TEST(exactly_one_format_claims_each_fixture)
{
    for_each_fixture(check_claims);
}

static void read_in_steps(struct text bytes, size_t step, struct buffer *out)
{
    struct profile profile;
    struct error error = harness_read(&profile, bytes, NULL, KEEP_ALL, step);
    if (error.failed)
        buffer_set(out, text_of(error.message));
    else
        harness_write(&profile, "folded", true, out);
    profile_release(&profile);
}

static void check_tiny_reads(const struct format *format, const char *path, struct text bytes)
{
    (void)format;
    struct buffer whole = {0};
    struct buffer pieces = {0};
    read_in_steps(bytes, SIZE_MAX, &whole);
    read_in_steps(bytes, 3, &pieces);
    if (!text_equal(buffer_text(&whole), buffer_text(&pieces)))
        fail_msg("%s reads differently in tiny pieces", path);
    buffer_release(&whole);
    buffer_release(&pieces);
}

TEST(tiny_reads_change_nothing)
{
    for_each_fixture(check_tiny_reads);
}

TEST(a_file_that_grows_is_read_as_it_was_opened)
{
    char path[] = "growing-XXXXXX";
    int descriptor = mkstemp(path);
    assert_int_equal(write(descriptor, "a 1\n", 4), 4);
    struct error error = {0};
    struct input input;
    input_open_file(&input, path,
                    (struct input_context){.error = &error, .max_held_bytes = UINT64_MAX});
    unlink(path);
    assert_int_equal(write(descriptor, "b 2\n", 4), 4);
    assert_true(text_is(input_peek_all(&input), "a 1\n"));
    assert_false(error.failed);
    input_release(&input);
    close(descriptor);
}

static void deflate_in_sections(struct buffer *out, struct text bytes,
                                enum deflater_framing framing, int jobs)
{
    size_t half = bytes.size / 2;
    struct deflater *deflater = deflater_new(out, framing, 2, jobs);
    size_t step = (size_t)jobs * 1001;
    for (struct text rest = text_head(bytes, half); rest.size; rest = text_after(rest, step))
        deflater_add(deflater, text_head(rest, step));
    deflater_start_section(deflater, true);
    deflater_add(deflater, text_after(bytes, half));
    deflater_finish(deflater);
}

static void check_deflating(struct text bytes, enum deflater_framing framing)
{
    struct buffer alone = {0};
    struct buffer together = {0};
    deflate_in_sections(&alone, bytes, framing, 1);
    deflate_in_sections(&together, bytes, framing, 3);
    assert_true(text_equal(buffer_text(&alone), buffer_text(&together)));

    struct error error = {0};
    struct input input;
    input_open_memory(&input, "packed", buffer_text(&alone), SIZE_MAX,
                      (struct input_context){
                          .error = &error, .max_held_bytes = UINT64_MAX, .may_use_thread = true});
    input_inflate(&input);
    assert_true(text_equal(input_peek_all(&input), bytes));
    assert_false(error.failed);
    input_release(&input);
    buffer_release(&alone);
    buffer_release(&together);
}

TEST(what_is_deflated_side_by_side_inflates)
{
    struct buffer bytes = {0};
    while (bytes.size < 5 << 20)
        buffer_printf(&bytes, "main;step%zu 1\n", bytes.size % 9973);
    const size_t sizes[] = {0, 1, 512 << 10, bytes.size};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        check_deflating(text_head(buffer_text(&bytes), sizes[i]), DEFLATER_ZLIB);
        check_deflating(text_head(buffer_text(&bytes), sizes[i]), DEFLATER_GZIP);
    }
    buffer_release(&bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exactly_one_format_claims_each_fixture),
        cmocka_unit_test(tiny_reads_change_nothing),
        cmocka_unit_test(a_file_that_grows_is_read_as_it_was_opened),
        cmocka_unit_test(what_is_deflated_side_by_side_inflates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
