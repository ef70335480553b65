#include "parse/numeral.h"

#include "base/number.h"

/* The size of the mark that starts the text, if a digit follows it; otherwise 0. */
static size_t mark_size(struct text text)
{
    static const char *const marks[] = {".", ",", " ", "'", "\u00a0", "\u202f", "\u2009", "\u2019"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        struct text rest = text;
        if (text_drop_prefix(&rest, marks[i]) && is_digit(text_first(rest)))
            return text.size - rest.size;
    }
    return 0;
}

struct text numeral_take(struct text *rest)
{
    struct text from = *rest;
    text_drop_prefix(rest, "-");
    do
        *rest = text_after(*rest, text_span(*rest, is_digit));
    while (mark_size(*rest) && (*rest = text_after(*rest, mark_size(*rest))).size);

    struct text exponent = *rest;
    if (text_drop_prefix(&exponent, "e") || text_drop_prefix(&exponent, "E")) {
        if (!text_drop_prefix(&exponent, "-"))
            text_drop_prefix(&exponent, "+");
        if (is_digit(text_first(exponent)))
            *rest = text_after(exponent, text_span(exponent, is_digit));
    }
    return text_head(from, from.size - rest->size);
}

static size_t move_digits(struct buffer *out, struct text *rest)
{
    size_t size = text_span(*rest, is_digit);
    buffer_add(out, text_head(*rest, size));
    *rest = text_after(*rest, size);
    return size;
}

bool numeral_respell(struct buffer *out, struct text numeral, char decimal_mark)
{
    size_t start = out->size;
    if (text_drop_prefix(&numeral, "-"))
        buffer_add_byte(out, '-');
    bool starts_with_zero = text_first(numeral) == '0';
    size_t digits = move_digits(out, &numeral);
    bool may_be_grouped = digits >= 1 && digits <= 3 && !starts_with_zero;
    bool is_grouped = false;
    while (text_first(numeral) != decimal_mark && mark_size(numeral)) {
        numeral = text_after(numeral, mark_size(numeral));
        digits = move_digits(out, &numeral);
        if (!may_be_grouped || digits < 2 || digits > 3) /* India has groups of two */
            return false;
        is_grouped = true;
    }
    if (is_grouped && digits != 3)
        return false;
    if (text_first(numeral) == decimal_mark) {
        buffer_add_byte(out, '.');
        numeral = text_after(numeral, 1);
    } else if (text_first(numeral) == '.') {
        return false;
    }
    buffer_add(out, numeral);
    return number_decimals(text_after(buffer_text(out), start)) >= 0;
}

bool numeral_parse_decimal_or_hex(struct text text, uint64_t *value)
{
    return text_starts(text, "0x") ? number_parse_hex(text, value)
                                   : number_parse_unsigned(text, value);
}
