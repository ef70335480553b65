/*
 * Python/marshal.c in CPython is the only specification. A value is a letter for its type, and its
 * data. Bit 7 of the letter gives the value the next number, by which "r" repeats it. Python 2
 * numbers only the strings of type "t", and repeats them with "R".
 */
#include "formats/pstats/marshal.h"

#include "base/number.h"
#include "parse/cursor.h"
#include "reader/held.h"

#define NUMBERED 0x80
#define STRING_TYPES "stuaAzZ"

struct open_value {
    uint32_t place;
    uint32_t wanted; /* items of a tuple; a dict ends at "0" */
};

struct parser {
    struct marshal *marshal;
    struct cursor cursor;
    ARRAY(struct open_value) open;
    ARRAY(uint32_t) numbered;
};

/* Digits of 15 bits, lowest first. The count has the sign. */
static double take_long(struct cursor *cursor)
{
    int64_t count = (int32_t)cursor_u32(cursor);
    double value = 0;
    double scale = count < 0 ? -1 : 1;
    for (size_t i = cursor_check_count(cursor, number_magnitude(count), 2); i > 0; i--) {
        value += cursor_u16(cursor) * scale;
        scale *= 1 << 15;
    }
    return value;
}

static double take_number(struct cursor *cursor, char type)
{
    if (type == 'i')
        return (int32_t)cursor_u32(cursor);
    if (type == 'l')
        return take_long(cursor);
    uint64_t bits = cursor_u64(cursor);
    double real;
    memcpy(&real, &bits, sizeof real);
    return type == 'g' ? real : (double)(int64_t)bits;
}

/* A value that holds itself, or a dict that is repeated, would have no end of work in it. */
static bool repeat(struct parser *parser, struct marshal_value *value)
{
    uint32_t number = cursor_u32(&parser->cursor);
    if (number >= parser->numbered.count)
        return false;
    *value = parser->marshal->values.at[parser->numbered.at[number]];
    bool is_whole = value->extent > 0;
    value->extent = 1;
    return is_whole && (value->type != MARSHAL_DICT || !value->count);
}

static bool is_one_of(char type, const char *types)
{
    return type && strchr(types, type);
}

/* False if the value is of a type that no profile has, or is damaged. */
static bool add_value(struct parser *parser, uint8_t code)
{
    struct cursor *cursor = &parser->cursor;
    char type = (char)(code & ~NUMBERED);
    uint32_t place = (uint32_t)parser->marshal->values.count;
    struct marshal_value value = {.extent = 1};
    if (parser->open.count)
        parser->marshal->values.at[ARRAY_LAST(parser->open).place].count++;
    if (is_one_of(type, "ilIg")) {
        value.type = MARSHAL_NUMBER;
        value.number = take_number(cursor, type);
    } else if (is_one_of(type, STRING_TYPES)) {
        value.type = MARSHAL_STRING;
        value.text = cursor_bytes(cursor, cursor_little(cursor, is_one_of(type, "zZ") ? 1 : 4));
    } else if (is_one_of(type, "(){")) {
        value =
            (struct marshal_value){type == '{' ? MARSHAL_DICT : MARSHAL_TUPLE, .first = place + 1};
        uint32_t wanted =
            type == '{' ? NO_ID : (uint32_t)cursor_little(cursor, type == ')' ? 1 : 4);
        ARRAY_PUSH(parser->open, (struct open_value){place, wanted});
    } else if (is_one_of(type, "rR") ? !repeat(parser, &value) : !is_one_of(type, "NTF")) {
        return false;
    }
    if ((code & NUMBERED) || type == 't')
        ARRAY_PUSH(parser->numbered, place);
    ARRAY_PUSH(parser->marshal->values, value);
    return place < NO_ID - 1;
}

static void close_whole_values(struct parser *parser)
{
    for (; parser->open.count; parser->open.count--) {
        struct open_value open = ARRAY_LAST(parser->open);
        struct marshal_value *value = &parser->marshal->values.at[open.place];
        if (value->type == MARSHAL_DICT
                ? value->count % 2 || !text_drop_prefix(&parser->cursor.rest, "0")
                : value->count < open.wanted)
            return;
        value->extent = (uint32_t)parser->marshal->values.count - open.place;
    }
}

int marshal_parse(struct marshal *marshal, struct reader *reader, struct text *rest)
{
    struct parser parser = {.marshal = marshal, .cursor = cursor_over(*rest)};
    int status;
    do {
        size_t offset = rest->size - parser.cursor.rest.size;
        uint8_t code = cursor_u8(&parser.cursor);
        bool is_valid = add_value(&parser, code);
        if (parser.cursor.failed)
            status = reader_fail(reader, "the file is cut short");
        else if ((code & ~NUMBERED) == 'c')
            status = reader_fail(reader, "it holds compiled code, as `python -m profile` saves it; "
                                         "record with `python -m cProfile`");
        else if (!is_valid)
            status = reader_fail(reader, "offset %zu holds no value of a pstats file", offset);
        else
            status = held_check(reader, HELD_BYTES(marshal->values), "values");
        close_whole_values(&parser);
    } while (!status && parser.open.count);
    *rest = parser.cursor.rest;
    ARRAY_RELEASE(parser.open);
    ARRAY_RELEASE(parser.numbered);
    return status;
}

bool marshal_unpack(const struct marshal *marshal, const struct marshal_value *tuple,
                    const struct marshal_value **items, size_t count)
{
    if (tuple->type != MARSHAL_TUPLE || tuple->count < count)
        return false;
    for (size_t i = 0; i < count; i++)
        items[i] = i ? items[i - 1] + items[i - 1]->extent : &marshal->values.at[tuple->first];
    return true;
}

bool marshal_starts_with_triple(struct text bytes)
{
    struct cursor cursor = cursor_over(bytes);
    if ((cursor_u8(&cursor) & ~NUMBERED) != '{')
        return false;
    char type = (char)(cursor_u8(&cursor) & ~NUMBERED);
    return is_one_of(type, "()") && cursor_little(&cursor, type == ')' ? 1 : 4) == 3 &&
           is_one_of((char)(cursor_u8(&cursor) & ~NUMBERED), STRING_TYPES);
}
