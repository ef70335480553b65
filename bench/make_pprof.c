/*
 * Writes a gzipped pprof CPU profile to standard output, the same one every time.
 *
 * usage: make_pprof [SAMPLES [CALL_PATHS]]
 *
 * It is shaped like a service's profile merged over a fleet: the samples fall unevenly on the paths
 * of one call tree, on any of a few lines of the leaf, and each has a label.
 */
#include "base/hash.h"
#include "base/number.h"
#include "formats/pprof/schema.h"
#include "parse/protobuf.h"

#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

#define FUNCTIONS 5000
#define FUNCTIONS_IN_FILE 20
#define LINES 8
#define ROUTES 50
#define DEEPEST 48
#define PERIOD_NS 10000000

/* Where things are in the string table. */
enum {
    SAMPLES = 1,
    COUNT,
    CPU,
    NANOSECONDS,
    ROUTE,
    FIRST_ROUTE,
    FIRST_NAME = FIRST_ROUTE + ROUTES,
    FIRST_FILE = FIRST_NAME + FUNCTIONS,
};

struct path {
    uint32_t parent, depth;
    uint32_t function;
    uint32_t call_line; /* in the parent's function */
};

struct generator {
    gzFile out;
    uint64_t draws;
    struct buffer field, message, part;
};

static uint32_t draw(struct generator *generator, uint64_t bound)
{
    return (uint32_t)(hash_number(++generator->draws) % bound);
}

static void emit(struct generator *generator, uint32_t number)
{
    protobuf_add_bytes(&generator->field, number, buffer_text(&generator->message));
    gzwrite(generator->out, generator->field.at, (unsigned)generator->field.size);
    generator->field.size = generator->message.size = 0;
}

static void nest(struct generator *generator, uint32_t number)
{
    protobuf_add_bytes(&generator->message, number, buffer_text(&generator->part));
    generator->part.size = 0;
}

static uint32_t location_id(uint32_t function, uint32_t line)
{
    return function * LINES + line + 1;
}

static struct path *grow_paths(struct generator *generator, uint64_t count)
{
    struct path *paths = memory_new(count, sizeof *paths);
    paths[0].depth = 1;
    for (uint32_t i = 1; i < count; i++) {
        /* Recent paths are extended more often, which makes stacks some 25 frames deep. */
        uint32_t parent = i - 1 - draw(generator, draw(generator, 2) ? 1 : i);
        while (paths[parent].depth == DEEPEST)
            parent = draw(generator, i);
        paths[i] = (struct path){parent, paths[parent].depth + 1, draw(generator, FUNCTIONS), 0};
        paths[i].call_line = draw(generator, LINES);
    }
    return paths;
}

static void emit_sample(struct generator *generator, const struct path *paths, uint64_t count)
{
    const struct path *path = &paths[count - 1 - draw(generator, draw(generator, count) + 1)];
    buffer_add_varint(&generator->part, location_id(path->function, draw(generator, LINES)));
    for (; path->depth > 1; path = &paths[path->parent])
        buffer_add_varint(&generator->part,
                          location_id(paths[path->parent].function, path->call_line));
    nest(generator, SAMPLE_LOCATION);
    uint64_t ticks = 1 + draw(generator, 4);
    buffer_add_varint(&generator->part, ticks);
    buffer_add_varint(&generator->part, ticks * PERIOD_NS);
    nest(generator, SAMPLE_VALUE);
    protobuf_add_varint(&generator->part, LABEL_KEY, ROUTE);
    protobuf_add_varint(&generator->part, LABEL_STRING, FIRST_ROUTE + draw(generator, ROUTES));
    nest(generator, SAMPLE_LABEL);
    emit(generator, PROFILE_SAMPLE);
}

static void emit_function(struct generator *generator, uint32_t function)
{
    protobuf_add_varint(&generator->message, FUNCTION_ID, function + 1);
    protobuf_add_varint(&generator->message, FUNCTION_NAME, FIRST_NAME + function);
    protobuf_add_varint(&generator->message, FUNCTION_FILE,
                        FIRST_FILE + function / FUNCTIONS_IN_FILE);
    emit(generator, PROFILE_FUNCTION);
    for (uint32_t line = 0; line < LINES; line++) {
        protobuf_add_varint(&generator->message, LOCATION_ID, location_id(function, line));
        protobuf_add_varint(&generator->part, LINE_FUNCTION, function + 1);
        protobuf_add_varint(&generator->part, LINE_NUMBER,
                            location_id(function % FUNCTIONS_IN_FILE, line));
        nest(generator, LOCATION_LINE);
        emit(generator, PROFILE_LOCATION);
    }
}

static void emit_strings(struct generator *generator)
{
    static const char *const words[] = {"", "samples", "count", "cpu", "nanoseconds", "route"};
    for (unsigned i = 0; i < FIRST_FILE + FUNCTIONS / FUNCTIONS_IN_FILE; i++) {
        if (i < FIRST_ROUTE)
            buffer_add_string(&generator->message, words[i]);
        else if (i < FIRST_NAME)
            buffer_printf(&generator->message, "/api/items/%u", i - FIRST_ROUTE);
        else if (i < FIRST_FILE)
            buffer_printf(&generator->message, "shop/part%u.(*Worker).step%u",
                          (i - FIRST_NAME) / FUNCTIONS_IN_FILE, i - FIRST_NAME);
        else
            buffer_printf(&generator->message, "/src/shop/part%u/worker.go", i - FIRST_FILE);
        emit(generator, PROFILE_STRING);
    }
}

int main(int argc, char **argv)
{
    uint64_t samples = 1000000;
    uint64_t path_count = 100000;
    if ((argc > 1 && !number_parse_unsigned(text_of(argv[1]), &samples)) ||
        (argc > 2 && !number_parse_unsigned(text_of(argv[2]), &path_count)) || !path_count ||
        path_count > UINT32_MAX) {
        fputs("usage: make_pprof [SAMPLES [CALL_PATHS]] > FILE.pb.gz\n", stderr);
        return 2;
    }
    struct generator generator = {.out = gzdopen(STDOUT_FILENO, "wb1")};
    for (unsigned type = SAMPLES; type <= CPU; type += 2) {
        protobuf_add_varint(&generator.message, TYPE_NAME, type);
        protobuf_add_varint(&generator.message, TYPE_UNIT, type + 1);
        emit(&generator, PROFILE_SAMPLE_TYPE);
    }
    struct path *paths = grow_paths(&generator, path_count);
    for (uint64_t i = 0; i < samples; i++)
        emit_sample(&generator, paths, path_count);
    for (uint32_t function = 0; function < FUNCTIONS; function++)
        emit_function(&generator, function);
    emit_strings(&generator);

    free(paths);
    buffer_release(&generator.field);
    buffer_release(&generator.message);
    buffer_release(&generator.part);
    return gzclose(generator.out) == Z_OK ? 0 : 2;
}
