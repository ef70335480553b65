/* The rules that the viewer repeats. tests/viewer/vectors.test.js checks it by the same file. */
#include "unit.h"

#include "base/number.h"
#include "base/regex.h"
#include "base/short_name.h"
#include "harness.h"
#include "parse/json_stream.h"
#include "render/color.h"
#include "render/scene.h"
#include "transform/reshape.h"

#include <stdio.h>

static struct buffer file, out;
static struct json_document document;
static const struct json *all_vectors;

static int load_vectors(void **state)
{
    (void)state;
    buffer_printf(&out, "%s/vectors.json", getenv("DATA"));
    if (harness_load_file(buffer_string(&out), &file))
        all_vectors = json_parse(&document, buffer_text(&file));
    out.size = 0;
    return all_vectors ? 0 : -1;
}

static int release_vectors(void **state)
{
    (void)state;
    json_document_release(&document);
    buffer_release(&file);
    buffer_release(&out);
    return 0;
}

static const struct json *vectors(const char *key)
{
    const struct json *list = json_get(all_vectors, key);
    assert_true(list && list->count);
    return list;
}

static struct text text_at(const struct json *vector, const char *key)
{
    return json_text(json_get(vector, key));
}

/* Valid until the next call. */
static const char *string_at(const struct json *vector, const char *key)
{
    static char string[256];
    snprintf(string, sizeof string, "%.*s", TEXT_ARGS(text_at(vector, key)));
    return string;
}

static double real_at(const struct json *vector, const char *key)
{
    return strtod(string_at(vector, key), NULL);
}

static int64_t integer_at(const struct json *vector, const char *key)
{
    return json_integer(json_get(vector, key), 0);
}

static bool flag_at(const struct json *vector, const char *key)
{
    return json_is_true(json_get(vector, key));
}

static uint32_t color_at(const struct json *vector)
{
    return (uint32_t)strtoul(string_at(vector, "color"), NULL, 16);
}

TEST(amounts_and_percents)
{
    JSON_FOR_EACH (vector, vectors("amounts")) {
        struct scaled_unit unit;
        assert_true(unit_parse(text_at(vector, "unit"), &unit));
        unit_format(&out, unit.base, integer_at(vector, "weight"),
                    (int)integer_at(vector, "decimals"));
        assert_written(&out, string_at(vector, "text"));
    }
    JSON_FOR_EACH (vector, vectors("percents")) {
        scene_add_percent(&out, real_at(vector, "part"), real_at(vector, "whole"));
        assert_written(&out, string_at(vector, "text"));
    }
}

TEST(short_names_and_labels)
{
    JSON_FOR_EACH (vector, vectors("shortNames")) {
        short_name_add(&out, text_at(vector, "name"));
        assert_written(&out, string_at(vector, "text"));
    }
    JSON_FOR_EACH (vector, vectors("labels")) {
        short_name_fit(&out, text_at(vector, "name"), (size_t)integer_at(vector, "columns"));
        assert_written(&out, string_at(vector, "text"));
    }
}

TEST(colors)
{
    JSON_FOR_EACH (vector, vectors("changeColors"))
        assert_int_equal(color_of_change(real_at(vector, "change"), flag_at(vector, "negate")),
                         color_at(vector));
    JSON_FOR_EACH (vector, vectors("waitingColors"))
        assert_int_equal(color_of_waiting(real_at(vector, "share")), color_at(vector));
    JSON_FOR_EACH (vector, vectors("grounds"))
        assert_int_equal(color_is_dark(color_at(vector)), flag_at(vector, "isDark"));
}

TEST(the_noise_rule)
{
    JSON_FOR_EACH (vector, vectors("noise")) {
        struct diff_noise noise = {real_at(vector, "whole"), real_at(vector, "variance"),
                                   real_at(vector, "rise"), real_at(vector, "share")};
        assert_int_equal(
            diff_noise_explains(&noise, real_at(vector, "old"), real_at(vector, "new")),
            flag_at(vector, "isNoise"));
    }
}

TEST(time_ranges)
{
    JSON_FOR_EACH (vector, vectors("ranges")) {
        struct reshape_options options = {.time = string_at(vector, "text")};
        struct reshaper reshaper;
        bool is_valid = reshaper_init(&reshaper, &options, 0, &(struct error){0}) == 0;
        assert_int_equal(is_valid, json_get(vector, "from") != NULL);
        if (is_valid) {
            assert_int_equal(reshaper.from_ns, integer_at(vector, "from"));
            assert_int_equal(reshaper.to_ns, json_integer(json_get(vector, "to"), INT64_MAX));
        }
        reshaper_release(&reshaper);
    }
}

TEST(patterns)
{
    JSON_FOR_EACH (vector, vectors("patterns")) {
        struct regex *regex = regex_new(text_at(vector, "text"), false, &(struct error){0});
        assert_int_equal(regex != NULL, json_get(vector, "matches") != NULL);
        JSON_FOR_EACH (name, json_get(vector, "matches"))
            if (!regex_matches(regex, name->text))
                fail_msg("%s misses %.*s", string_at(vector, "text"), TEXT_ARGS(name->text));
        JSON_FOR_EACH (name, json_get(vector, "misses"))
            if (regex_matches(regex, name->text))
                fail_msg("%s matches %.*s", string_at(vector, "text"), TEXT_ARGS(name->text));
        regex_free(regex);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(amounts_and_percents),
        cmocka_unit_test(short_names_and_labels),
        cmocka_unit_test(colors),
        cmocka_unit_test(the_noise_rule),
        cmocka_unit_test(time_ranges),
        cmocka_unit_test(patterns),
    };
    return cmocka_run_group_tests(tests, load_vectors, release_vectors);
}
