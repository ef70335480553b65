/* A source map (ECMA-426): from positions in generated JavaScript to those in its sources. */
#ifndef PROF_SOURCE_MAP_H
#define PROF_SOURCE_MAP_H

#include "base/error.h"
#include "base/pool.h"

/* A stretch of a generated line. Lines and columns count from 0, columns in UTF-16 units. */
struct map_segment {
    uint32_t line, column;
    uint32_t source; /* NO_ID for code that has no original */
    uint32_t source_line, source_column;
    uint32_t name; /* in `names`, or 0 */
};

struct map_source {
    struct text path; /* with sourceRoot before it; may be relative to the map, or empty */
    struct text content;
    bool has_content, is_ascii;
    ARRAY(size_t) line_starts; /* filled on first use */
};

/* All zeros is an empty map. */
struct source_map {
    struct text file;                   /* of the generated code, or empty */
    ARRAY(struct map_segment) segments; /* by position */
    ARRAY(struct map_source) sources;
    struct pool names;
    struct arena texts;
};

/* `name` is for messages. After a failure the map may still be released. */
int source_map_parse(struct source_map *map, struct text json, const char *name,
                     struct error *error);
void source_map_release(struct source_map *map);

/* The segment that holds a position, or NULL if that code has no original. */
const struct map_segment *source_map_find(const struct source_map *map, uint32_t line,
                                          uint32_t column);

/* A line's first segment, or NULL unless all of the line comes from one line of one source. */
const struct map_segment *source_map_find_line(const struct source_map *map, uint32_t line);

/* Where a segment starts in its source's content, or NOT_FOUND. */
size_t source_map_offset(struct source_map *map, const struct map_segment *segment);

#endif
