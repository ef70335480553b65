#include "base/number.h"

/* Far past what 64 bits hold, and small enough to add to a length. */
#define MAX_EXPONENT 100000

bool number_parse_unsigned(struct text text, uint64_t *value)
{
    enum {
        DIGITS_THAT_FIT = 19
    };
    uint64_t sum = 0;
    size_t i = 0;
    for (; i < MIN(text.size, DIGITS_THAT_FIT) && is_digit(text.at[i]); i++)
        sum = sum * 10 + (uint64_t)(text.at[i] - '0');
    for (; i < text.size; i++)
        if (!is_digit(text.at[i]) || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, text.at[i] - '0', &sum))
            return false;
    *value = sum;
    return text.size > 0;
}

static bool take_minus(struct text *text)
{
    return !text_drop_prefix(text, "+") && text_drop_prefix(text, "-");
}

bool number_parse_integer(struct text text, int64_t *value)
{
    bool negative = take_minus(&text);
    uint64_t magnitude;
    if (!number_parse_unsigned(text, &magnitude) || magnitude > INT64_MAX)
        return false;
    *value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return true;
}

bool number_parse_hex(struct text text, uint64_t *value)
{
    if (!text_drop_prefix(&text, "0x"))
        text_drop_prefix(&text, "0X");
    uint64_t sum = 0;
    for (size_t i = 0; i < text.size; i++) {
        char c = text.at[i];
        if (!is_hex_digit(c) || sum >> 60)
            return false;
        sum = sum << 4 | (uint64_t)(is_digit(c) ? c - '0' : (c | 32) - 'a' + 10);
    }
    *value = sum;
    return text.size > 0;
}

struct decimal {
    bool negative;
    struct text whole, fraction;
    int64_t exponent;
};

static struct text take_digits(struct text *text)
{
    struct text digits = text_head(*text, text_span(*text, is_digit));
    *text = text_after(*text, digits.size);
    return digits;
}

static bool split_decimal(struct text text, struct decimal *number)
{
    *number = (struct decimal){.negative = take_minus(&text)};
    number->whole = take_digits(&text);
    if (text_drop_prefix(&text, "."))
        number->fraction = take_digits(&text);
    if (!number->whole.size && !number->fraction.size)
        return false;
    return !text.size || ((text.at[0] | 32) == 'e' &&
                          number_parse_integer(text_after(text, 1), &number->exponent) &&
                          number_magnitude(number->exponent) <= MAX_EXPONENT);
}

/* Digits count from the first one written; zeros lie on both sides. */
static int digit_at(const struct decimal *number, int64_t place)
{
    if (place < 0 || (size_t)place >= number->whole.size + number->fraction.size)
        return 0;
    size_t i = (size_t)place;
    size_t whole = number->whole.size;
    return (i < whole ? number->whole.at[i] : number->fraction.at[i - whole]) - '0';
}

/* Most numbers are digits, perhaps with a point, that need no rounding. False for the rest. */
static bool parse_plain_decimal(struct text text, int shift, int64_t *value)
{
    uint64_t sum = 0;
    size_t point = NOT_FOUND;
    for (size_t i = 0; i < text.size; i++) {
        if (is_digit(text.at[i]))
            sum = sum * 10 + (uint64_t)(text.at[i] - '0');
        else if (text.at[i] == '.' && i && point == NOT_FOUND)
            point = i;
        else
            return false;
    }
    if (!text.size || text.size - (point != NOT_FOUND) > 19)
        return false;
    shift -= point == NOT_FOUND ? 0 : (int)(text.size - point - 1);
    return shift >= 0 && shift <= 18 &&
           !__builtin_mul_overflow(sum, number_power_of_ten(shift), value);
}

bool number_parse_decimal(struct text text, int shift, int64_t *value)
{
    int64_t plain = 0;
    if (parse_plain_decimal(text, shift, &plain)) {
        *value = plain;
        return true;
    }
    struct decimal number;
    if (!split_decimal(text, &number))
        return false;
    int64_t written = (int64_t)(number.whole.size + number.fraction.size);
    int64_t wanted = (int64_t)number.whole.size + number.exponent + shift;
    int64_t sum = 0;
    for (int64_t place = 0; place < wanted && (sum || place < written); place++)
        if (__builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, digit_at(&number, place), &sum))
            return false;
    if (digit_at(&number, wanted) >= 5 && __builtin_add_overflow(sum, 1, &sum))
        return false;
    *value = number.negative ? -sum : sum;
    return true;
}

int number_decimals(struct text text)
{
    struct decimal number;
    if (!split_decimal(text, &number))
        return -1;
    int64_t used = (int64_t)(number.whole.size + number.fraction.size);
    while (used > 0 && digit_at(&number, used - 1) == 0)
        used--;
    int64_t decimals = used ? used - (int64_t)number.whole.size - number.exponent : 0;
    return (int)MIN(MAX(decimals, 0), MAX_DECIMALS);
}

int64_t number_power_of_ten(int exponent)
{
    int64_t power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}

static inline __attribute__((always_inline)) void format(struct buffer *out, int64_t value,
                                                         int decimals, bool grouped)
{
    char digits[48];
    char *end = digits + sizeof digits;
    char *at = end;
    uint64_t rest = number_magnitude(value);
    for (; decimals > 0; decimals--, rest /= 10)
        if (at < end || rest % 10)
            *--at = (char)('0' + rest % 10);
    if (at < end)
        *--at = '.';
    for (int place = 0; place == 0 || rest; place++, rest /= 10) {
        if (grouped && place && place % 3 == 0)
            *--at = ',';
        *--at = (char)('0' + rest % 10);
    }
    if (value < 0)
        *--at = '-';
    buffer_add(out, text_between(at, end));
}

void number_format(struct buffer *out, int64_t value, int decimals)
{
    format(out, value, decimals, false);
}

void number_format_grouped(struct buffer *out, int64_t value, int decimals)
{
    format(out, value, decimals, true);
}
