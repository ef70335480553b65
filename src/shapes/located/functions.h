/*
 * pprof and OTLP list functions, and locations that are lines of those functions. This is what the
 * readers and writers of both agree on about functions.
 */
#ifndef PROF_LOCATED_FUNCTIONS_H
#define PROF_LOCATED_FUNCTIONS_H

#include "base/object.h"
#include "model/profile.h"
#include "parse/json.h"

/* A row of the table of functions. It has one file, so code from another file has its own row. */
struct located_function {
    struct function function;
    uint32_t line_file; /* where that is not the function's */
};

/* Appends the name of a location without lines: "[libc.so.6]", or its address if it has no module.
 */
void located_name_bare(struct buffer *out, struct text module, uint64_t address);

/* FUNCTION_HAS_OVERLOADS for a mangled system name, since the name then lacks its parameters. */
unsigned located_symbol_traits(struct text symbol);

/* The start line of a frame's row. */
uint32_t located_start_line(const struct profile *profile, uint32_t frame);

/* Adds what the frame's function has, and its row has no field for. Most have nothing. */
void located_add_extras(struct object *out, const struct profile *profile, uint32_t frame);

/* The reverse. `extras` may be NULL. */
void located_read_extras(struct profile *profile, struct located_function *row,
                         const struct json *extras);

#endif
