/* The part of Python's marshal format that pstats files use. */
#ifndef PROF_PSTATS_MARSHAL_H
#define PROF_PSTATS_MARSHAL_H

#include "reader/reader.h"

enum marshal_type {
    MARSHAL_OTHER, /* None, True or False */
    MARSHAL_NUMBER,
    MARSHAL_STRING,
    MARSHAL_TUPLE,
    MARSHAL_DICT, /* its items are keys and values in turn */
};

/* Values lie in one array, each followed by all that it contains. */
struct marshal_value {
    enum marshal_type type;
    uint32_t count;  /* of items */
    uint32_t extent; /* values in the array from this one to its next sibling */
    uint32_t first;  /* its first item's place, which is elsewhere if it repeats another value */
    double number;
    struct text text;
};

/* All zeros is an empty one. The texts lie in the bytes that were parsed. */
struct marshal {
    ARRAY(struct marshal_value) values; /* the first is the whole */
};

/* Takes one value off `rest`. */
int marshal_parse(struct marshal *marshal, struct reader *reader, struct text *rest);

/* Finds the first `count` items. False if the value is no tuple, or has fewer. */
bool marshal_unpack(const struct marshal *marshal, const struct marshal_value *tuple,
                    const struct marshal_value **items, size_t count);

/* Whether the bytes start as a dict does whose first key is (a string, two more). */
bool marshal_starts_with_triple(struct text bytes);

#endif
