#include "formats/art_trace/file.h"

#include "base/number.h"
#include "shapes/java/names.h"

#define NEWEST_VERSION 3
#define STREAMED_FLAGS 0xf0
#define ACTION_MASK 3U
#define TWO_CLOCKS_BYTES 14

/* In a streamed trace, the thread id 0 starts one of these instead of a record. */
enum notice_kind {
    NOTICE_METHOD = 1,
    NOTICE_THREAD,
    NOTICE_SUMMARY,
};

struct notice {
    uint8_t kind;
    uint16_t thread;
    struct text text;
};

/* "0x1468", class, name, signature and file, between tabs. */
static void read_method(struct art_file *file, struct text line)
{
    uint64_t id;
    if (!number_parse_hex(text_take_until(&line, '\t'), &id))
        return;
    struct java_place place = {.owner = text_take_until(&line, '\t')};
    place.method = text_take_until(&line, '\t');
    text_take_until(&line, '\t');
    java_parse_source(&place, text_trim(text_take_until(&line, '\t')));
    if (place.method.size)
        map_put(&file->methods, id, java_frame(file->reader->profile, &place));
}

static void name_thread(struct art_file *file, uint64_t id, struct text name)
{
    map_put(&file->thread_names, id, profile_string(file->reader->profile, name));
}

static void read_setting(struct art_file *file, struct text value)
{
    struct text key = text_take_until(&value, '=');
    if (text_is(key, "clock"))
        file->is_cpu_clock = text_is(value, "thread-cpu");
    else if (text_is(key, "pid"))
        number_parse_integer(value, &file->pid);
    else if (text_is(key, "data-file-overflow") && text_is(value, "true"))
        reader_lose(file->reader,
                    "the trace stops where its buffer was full; give it a larger one");
    if (text_is(key, "clock") || text_is(key, "vm"))
        profile_add_fact(file->reader->profile, key, value);
}

/* Takes the text that precedes the records, or in a stream follows them. False if it has no end. */
static bool take_key(struct art_file *file, struct text *rest)
{
    for (struct text section = {0}; rest->size;) {
        struct text line = text_take_line(rest);
        uint64_t id;
        if (text_is(line, "*end"))
            return true;
        if (text_first(line) == '*')
            section = line;
        else if (text_is(section, "*version"))
            read_setting(file, line);
        else if (text_is(section, "*methods"))
            read_method(file, line);
        else if (text_is(section, "*threads") &&
                 number_parse_unsigned(text_take_until(&line, '\t'), &id))
            name_thread(file, id, line);
    }
    return false;
}

static bool take_notice(const struct art_file *file, struct cursor *rest, struct notice *notice)
{
    struct cursor start = *rest;
    if (!file->is_streamed || cursor_u16(&start) != 0 || start.failed)
        return false;
    *rest = start;
    notice->kind = cursor_u8(rest);
    if (notice->kind < NOTICE_METHOD || notice->kind > NOTICE_SUMMARY)
        cursor_fail(rest);
    notice->thread = notice->kind == NOTICE_THREAD ? cursor_u16(rest) : 0;
    notice->text = cursor_bytes(rest, cursor_little(rest, notice->kind == NOTICE_SUMMARY ? 4 : 2));
    return true;
}

/* Reads the names in a stream, and leaves in `records` only what is whole. */
static void read_notices(struct art_file *file)
{
    bool has_summary = false;
    struct cursor rest = cursor_over(file->records);
    size_t whole = 0;
    for (struct notice notice; rest.rest.size;) {
        if (!take_notice(file, &rest, &notice))
            cursor_bytes(&rest, file->record_size);
        else if (!rest.failed && notice.kind == NOTICE_METHOD)
            read_method(file, notice.text);
        else if (!rest.failed && notice.kind == NOTICE_THREAD)
            name_thread(file, notice.thread, notice.text);
        else
            has_summary |= take_key(file, &notice.text);
        if (!rest.failed)
            whole = file->records.size - rest.rest.size;
    }
    file->records.size = whole;
    if (rest.failed || (file->is_streamed && !has_summary))
        reader_lose(file->reader, "the trace is cut short or damaged; read what comes before");
}

static int read_header(struct art_file *file, struct text data)
{
    struct cursor header = cursor_over(data);
    bool has_magic = text_is(cursor_bytes(&header, strlen(ART_MAGIC)), ART_MAGIC);
    unsigned version = cursor_u16(&header);
    size_t size = cursor_u16(&header);
    cursor_u64(&header); /* when it began */
    file->is_streamed = (version & STREAMED_FLAGS) == STREAMED_FLAGS;
    version -= file->is_streamed ? STREAMED_FLAGS : 0;
    if (has_magic && version > NEWEST_VERSION)
        return reader_fail(file->reader,
                           "this is version %u of ART's method trace, and prof reads 1 to 3; "
                           "record with `am profile start --profiler-output-version 1`",
                           version);
    file->thread_id_size = version == 1 ? 1 : 2;
    size_t least = file->thread_id_size + 2 * sizeof(uint32_t);
    file->record_size = version == NEWEST_VERSION ? cursor_u16(&header) : least;
    if (!has_magic || header.failed || size > data.size || size < data.size - header.rest.size ||
        file->record_size < least)
        return reader_fail(file->reader, "the trace's header is missing, cut short or damaged");
    file->has_two_clocks = file->record_size >= TWO_CLOCKS_BYTES;
    file->records = text_after(data, size);
    return 0;
}

int art_file_open(struct art_file *file)
{
    struct text rest = input_peek_all(file->reader->input);
    file->pid = UNKNOWN_PID;
    if (text_starts(rest, ART_KEY_START))
        take_key(file, &rest);
    if (read_header(file, rest) != 0)
        return -1;
    read_notices(file);
    return 0;
}

bool art_file_next(const struct art_file *file, struct cursor *rest, struct art_record *record)
{
    for (struct notice notice; take_notice(file, rest, &notice);)
        continue;
    struct cursor fields = cursor_over(cursor_bytes(rest, file->record_size));
    record->thread = (uint32_t)cursor_little(&fields, file->thread_id_size);
    uint32_t method_and_action = cursor_u32(&fields);
    record->method = method_and_action & ~ACTION_MASK;
    record->is_entry = !(method_and_action & ACTION_MASK); /* the others are a return and a throw */
    record->cpu_us = file->has_two_clocks ? cursor_u32(&fields) : 0;
    record->time_us = cursor_u32(&fields);
    return !fields.failed;
}

void art_file_release(struct art_file *file)
{
    map_release(&file->methods);
    map_release(&file->thread_names);
}
