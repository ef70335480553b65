#include "model/note.h"

#include "base/escape.h"
#include "base/number.h"

struct buffer *note_key(struct note *note, struct text key)
{
    buffer_add_byte(&note->json, note->json.size ? ',' : '{');
    escape_json(&note->json, key);
    buffer_add_byte(&note->json, ':');
    return &note->json;
}

void note_add_text(struct note *note, const char *key, struct text value)
{
    if (value.size)
        escape_json(note_key(note, text_of(key)), value);
}

void note_add_integer(struct note *note, const char *key, int64_t value)
{
    number_format(note_key(note, text_of(key)), value, 0);
}

void note_add_members(struct note *note, struct text object)
{
    if (object.size <= strlen("{}"))
        return;
    buffer_add_byte(&note->json, note->json.size ? ',' : '{');
    buffer_add(&note->json, text_after(text_head(object, object.size - 1), 1));
}

struct text note_finish(struct note *note)
{
    if (note->json.size)
        buffer_add_byte(&note->json, '}');
    struct text json = buffer_text(&note->json);
    note->json.size = 0;
    return json;
}

void note_release(struct note *note)
{
    buffer_release(&note->json);
}
