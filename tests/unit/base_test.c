#include "base/base64.h"
#include "base/escape.h"
#include "base/map.h"
#include "base/number.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "model/unit.h"
#include "parse/json_stream.h"
#include "parse/protobuf.h"
#include "symbols/spelling.h"
#include "unit.h"

static struct buffer out;

static int64_t decimal(const char *text, int shift)
{
    int64_t value;
    return number_parse_decimal(text_of(text), shift, &value) ? value : INT64_MIN;
}

TEST(decimals_are_exact)
{
    assert_int_equal(decimal("1700000000.123456789", 9), 1700000000123456789);
    assert_int_equal(decimal("0.1", 6), 100000);
    assert_int_equal(decimal("-2.5e-3", 3), -3);
    assert_int_equal(decimal("20.", 0), 20);
    assert_int_equal(decimal("0e99999", 0), 0);
    assert_int_equal(decimal("9223372036854775807", 0), INT64_MAX);
    const char *bad[] = {
        "9223372036854775808", "9223372036854775807.5", "1e19", "", ".", "1e", "1,5", "--1"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(decimal(bad[i], 0), INT64_MIN);
    assert_int_equal(number_decimals(TEXT("1.2500")), 2);
    assert_int_equal(number_decimals(TEXT("100e-2")), 0);
    assert_int_equal(number_decimals(TEXT("0.12345678912")), 9);
}

TEST(amounts_are_written_for_people)
{
    number_format_grouped(&out, INT64_MIN, 2);
    assert_written(&out, "-92,233,720,368,547,758.08");
    number_format(&out, 50, 3);
    assert_written(&out, "0.05");
    unit_format(&out, UNIT_NANOSECONDS, 1250000000, 0);
    assert_written(&out, "1.25 s");
    unit_format(&out, UNIT_BYTES, -1536, 0);
    assert_written(&out, "-1.50 KiB");
    struct scaled_unit unit;
    int64_t amount = 0;
    assert_true(unit_parse(TEXT("MB"), &unit) && unit_parse_amount(TEXT("1.5"), unit, &amount));
    assert_int_equal(amount, 1572864);
}

TEST(text_stays_text)
{
    utf8_add_repaired(&out, TEXT("a\xc0\xaf\xe2\x82z\xed\xa0\x80\xf0\x9f\x94\xa5"));
    assert_written(&out, "a���z���🔥");
    escape_xml(&out, TEXT("<a b=\"&\">\0\x1b\xef\xbf\xbf"));
    assert_written(&out, "&lt;a b=&quot;&amp;&quot;&gt;␀␛�");
    escape_json(&out, TEXT("\"\\\n\0é"));
    assert_written(&out, "\"\\\"\\\\\\n\\u0000é\"");
    escape_markdown(&out, TEXT("a|b<i>*[x](y)`@z"));
    assert_written(&out, "a\\|b&lt;i&gt;\\*\\[x\\](y)\\`\\@z");
    escape_terminal(&out, TEXT("\033[2J\xc2\x9b"));
    assert_written(&out, "␛[2J�");
}

TEST(base64_follows_rfc_4648)
{
    base64_encode(&out, TEXT("fooba"));
    assert_written(&out, "Zm9vYmE=");
    assert_true(base64_decode(&out, TEXT("Zm9v\nYg==")));
    assert_written(&out, "foob");
    assert_false(base64_decode(&out, TEXT("*")));
}

TEST(scans_agree_with_plain_loops)
{
    enum {
        SIZE = 9000
    };
    static char a[SIZE];
    static char b[SIZE];
    for (size_t place = 2; place < SIZE - 1; place += 1 + place / 50) {
        for (size_t i = 0; i < SIZE; i++)
            a[i] = b[i] = (char)(i % 2 ? '\t' : '\n');
        b[place] = 'x';
        assert_int_equal(scan_shared_start((struct text){a, SIZE}, (struct text){b, SIZE}), place);
        assert_int_equal(scan_shared_end((struct text){a, SIZE}, (struct text){b, SIZE}),
                         SIZE - place - 1);
        struct text text = {b, place};
        assert_true(scan_digest(text).low == hash_digest(text).low);
    }
}

static void check_paragraph(const struct scan_loops *loops, size_t lines, const char *line_break)
{
    struct buffer text = {0};
    struct paragraph paragraph = {0};
    size_t starts[301] = {0};
    for (size_t i = 0; i < lines; i++) {
        buffer_repeat(&text, 'x', 1 + i * 37 % 150);
        buffer_add_string(&text, line_break);
        starts[i + 1] = text.size;
    }
    assert_false(loops->paragraph(buffer_text(&text), false, &paragraph));
    buffer_add_string(&text, line_break);
    buffer_repeat(&text, '\n', lines % 2 * 100);
    assert_true(loops->paragraph(buffer_text(&text), lines % 3, &paragraph));
    assert_int_equal(paragraph.size, starts[lines]);
    assert_int_equal(paragraph.lines, lines);
    for (size_t i = 0; i < lines; i++)
        assert_int_equal(paragraph_line_start(&paragraph, starts[i + 1]), starts[i]);
    ARRAY_RELEASE(paragraph.breaks);
    buffer_release(&text);
}

TEST(a_paragraph_ends_at_any_place_in_a_step)
{
    const struct scan_loops chosen = {.paragraph = scan_paragraph};
    for (size_t lines = 1; lines <= 300; lines++) {
        check_paragraph(&chosen, lines, "\n");
        check_paragraph(&chosen, lines, "\r\n");
        check_paragraph(&scan_portable_loops, lines, "\n");
    }
}

TEST(a_map_finds_what_it_was_given)
{
    struct map map = {0};
    for (uint32_t i = 0; i < 10000; i++)
        map_put(&map, (uint64_t)i << 40, i);
    for (uint32_t i = 0; i < 10000; i++)
        assert_int_equal(map_get(&map, (uint64_t)i << 40), i);
    assert_int_equal(map_get(&map, 1), NO_ID);
    map_release(&map);
}

TEST(only_a_trailing_argument_list_goes)
{
    const char *names[][2] = {
        {"Heap::allocate(unsigned long, void (*)(int)) const &", "Heap::allocate"},
        {"f(int) [clone .cold]", "f"},
        {"Less::operator()(int, int)", "Less::operator()"},
        {"Less::operator()", NULL},
        {"cooperator()", "cooperator"},
        {"(anonymous namespace)::f", NULL},
        {"std::function<int (int)>", NULL},
        {"f()::Local::run", NULL},
        {"net/http.(*Client).Do", NULL},
        {"RegExp:(a|b)", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        buffer_add(&out, symbol_without_arguments(text_of(names[i][0])));
        assert_written(&out, names[i][1] ? names[i][1] : names[i][0]);
    }
}

TEST(json_keeps_its_numbers_and_its_nesting)
{
    struct json_document document = {0};
    const struct json *value = json_parse(
        &document,
        TEXT("{ \"a\": [1, {}, [null]], \"\": 18446744073709551615, \"b\": \"\\u00e9\" }"));
    json_format(&out, value);
    assert_written(&out, "{\"a\":[1,{},[null]],\"\":18446744073709551615,\"b\":\"é\"}");
    assert_true(json_is(json_at(json_get(value, "a"), 2), JSON_ARRAY));
    assert_null(json_parse(&document, TEXT("{\"a\":1} x")));
    assert_null(json_parse(&document, TEXT("[1,")));
    json_document_release(&document);
}

TEST(protobuf_stays_inside_its_message)
{
    struct field field;
    struct cursor message = cursor_over(TEXT("\x08\x96\x01\x12\x05wxyz"));
    assert_true(protobuf_next(&message, &field));
    assert_int_equal(field.value, 150);
    assert_false(protobuf_next(&message, &field));
    assert_true(message.failed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals_are_exact),
        cmocka_unit_test(amounts_are_written_for_people),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(base64_follows_rfc_4648),
        cmocka_unit_test(scans_agree_with_plain_loops),
        cmocka_unit_test(a_paragraph_ends_at_any_place_in_a_step),
        cmocka_unit_test(a_map_finds_what_it_was_given),
        cmocka_unit_test(only_a_trailing_argument_list_goes),
        cmocka_unit_test(json_keeps_its_numbers_and_its_nesting),
        cmocka_unit_test(protobuf_stays_inside_its_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
