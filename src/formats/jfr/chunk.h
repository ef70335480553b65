/* One chunk of a recording: its events, and the constants that they name by key. */
#ifndef PROF_JFR_CHUNK_H
#define PROF_JFR_CHUNK_H

#include "formats/jfr/types.h"
#include "reader/reader.h"

#define JFR_MAGIC TEXT("FLR\0")

/* Most constants are never used, so each is read when it is first asked for. */
struct jfr_constant {
    const char *at;
    uint32_t type;
    uint32_t text;          /* in the chunk's `texts`, or NO_ID */
    uint32_t made;          /* the profile's node, frame or thread for it */
    enum jfr_role made_for; /* which of those; JFR_IGNORED while there is none */
};

struct jfr_chunk {
    struct text events; /* peeked, and whole to the last one */
    size_t size;        /* to consume */
    bool is_cut_short;
    int64_t start_ns, duration_ns, start_ticks;
    double ticks_per_ns;
    struct jfr_types types;
    ARRAY(struct map) pools; /* by type: from keys to places in `constants` */
    ARRAY(struct jfr_constant) constants;
    struct pool texts;
    struct buffer scratch;
};

struct jfr_event {
    uint64_t type_id;
    struct cursor fields;
};

/* Peeks the chunk that the input is at. The caller releases it, even after a failure. */
int jfr_chunk_open(struct jfr_chunk *chunk, struct reader *reader);
void jfr_chunk_release(struct jfr_chunk *chunk);

/* Takes an event off `*rest`. False, with nothing taken, unless a whole one is there. */
static inline bool jfr_next_event(struct text *rest, struct jfr_event *event)
{
    struct cursor cursor = cursor_over(*rest);
    uint64_t size = jfr_varint(&cursor);
    event->type_id = jfr_varint(&cursor);
    size_t header = rest->size - cursor.rest.size;
    if (cursor.failed || size < header || size > rest->size)
        return false;
    event->fields = cursor_over(text_head(cursor.rest, (size_t)size - header));
    *rest = text_after(*rest, (size_t)size);
    return true;
}

int64_t jfr_duration_ns(const struct jfr_chunk *chunk, uint64_t ticks);

/* Since the epoch. */
int64_t jfr_time_ns(const struct jfr_chunk *chunk, uint64_t ticks);

/* From a place in the chunk to its end. */
struct cursor jfr_cursor(const struct jfr_chunk *chunk, const char *at);

/* The constant that a value is the key of, or NULL. */
struct jfr_constant *jfr_constant(struct jfr_chunk *chunk, struct jfr_value value);
void jfr_read_constant(const struct jfr_chunk *chunk, const struct jfr_constant *constant,
                       struct jfr_record *record);

/* A string, or the name of a constant such as a class or a thread. It lives as long as the chunk.
 */
struct text jfr_text(struct jfr_chunk *chunk, struct jfr_value value);

#endif
