#include "formats/perf_data/header.h"

#include "base/number.h"
#include "parse/cursor.h"
#include "symbols/files.h"

#include <inttypes.h>

#define NEWEST_FOLDER_VERSION 1
#define BUILD_ID_BYTES 20
#define UPDATE_NAME 2

void header_release(struct header *header)
{
    event_list_release(&header->events);
    tracepoints_release(&header->tracepoints);
    pool_release(&header->strings);
    map_release(&header->build_ids);
    carried_files_release(&header->carried);
    buffer_release(&header->kallsyms);
}

int header_refuse(const struct header *header, const char *what, const char *options)
{
    const char *name = header->reader->name;
    return reader_fail(header->reader, "prof cannot %s; use: perf script%s -i %s | prof collapse",
                       what, options, strcmp(name, "stdin") == 0 ? "-" : name);
}

void header_add_event(struct header *header, struct text attributes, struct text ids)
{
    event_list_add(&header->events, attributes, ids);
    if (event_has_branches(&ARRAY_LAST(header->events.list)))
        reader_warn(header->reader, "the branches that -b recorded are left out, as they are no "
                                    "stacks; perf report --branch-stack shows them");
    if (event_is_newer(&ARRAY_LAST(header->events.list)))
        reader_warn(header->reader, "the samples have fields that are newer than this prof; check "
                                    "the result against perf report");
}

void header_tell_unknown(struct header *header, uint32_t type)
{
    reader_warn(header->reader,
                "skipped a record of type %" PRIu32
                ", which is newer than this prof; check the result against perf report",
                type);
}

static struct text until_nul(struct text text)
{
    return text_take_until(&text, '\0');
}

static struct text read_string(struct cursor *cursor)
{
    return until_nul(cursor_bytes(cursor, cursor_u32(cursor)));
}

static void add_build_id(struct header *header, uint16_t misc, struct text body)
{
    struct cursor cursor = cursor_over(body);
    cursor_u32(&cursor); /* the machine */
    struct text id = cursor_bytes(&cursor, BUILD_ID_BYTES);
    size_t size = (uint8_t)cursor_u32(&cursor);
    struct text path = until_nul(cursor.rest);
    if (cursor.failed || (misc & MISC_MODE) > MODE_USER)
        return;
    /* Where perf found a vmlinux, the kernel goes by that file's path. */
    if ((misc & MISC_MODE) == MODE_KERNEL && text_starts(text_basename(path), "vmlinu"))
        path = TEXT(KERNEL_NAME);
    struct buffer hex = {0};
    build_id_format(&hex, misc & MISC_BUILD_ID_SIZE ? text_head(id, size) : id);
    uint32_t value = pool_intern(&header->strings, buffer_text(&hex));
    uint32_t *known = map_at(&header->build_ids, pool_intern(&header->strings, path));
    /* Containers may each have a build of their own under one path. */
    *known = *known == NO_ID || *known == value ? value : 0;
    buffer_release(&hex);
}

static void add_build_ids(struct header *header, struct cursor *cursor)
{
    while (cursor->rest.size) {
        cursor_u32(cursor); /* the type */
        uint16_t misc = cursor_u16(cursor);
        uint64_t size = cursor_u16(cursor);
        add_build_id(header, misc, cursor_bytes(cursor, size - RECORD_HEADER_BYTES));
    }
}

struct text header_build_id(struct header *header, struct text path)
{
    uint32_t id = map_get(&header->build_ids, pool_find(&header->strings, path));
    return pool_text(&header->strings, id == NO_ID ? 0 : id);
}

static void name_event(struct event_list *events, uint32_t event, struct text name)
{
    if (event < events->list.count)
        events->list.at[event].name = pool_intern(&events->names, name);
}

static void name_events(struct event_list *events, struct cursor *cursor)
{
    uint32_t count = cursor_u32(cursor);
    uint32_t attributes_size = cursor_u32(cursor);
    for (uint32_t i = 0; i < count && !cursor->failed; i++) {
        cursor_bytes(cursor, attributes_size);
        uint64_t id_count = cursor_u32(cursor);
        struct text name = read_string(cursor);
        struct cursor ids = cursor_over(cursor_bytes(cursor, id_count * sizeof(uint64_t)));
        name_event(events, id_count ? map_get(&events->by_id, cursor_u64(&ids)) : i, name);
    }
}

/* The keys are those of perf script --header. */
static struct text add_fact(struct header *header, const char *key, struct text value)
{
    profile_add_fact(header->reader->profile, text_of(key), value);
    return pool_text(&header->strings, pool_intern(&header->strings, value));
}

static void add_command_line(struct header *header, struct cursor *cursor)
{
    struct buffer line = {0};
    for (uint32_t count = cursor_u32(cursor); count && !cursor->failed; count--) {
        buffer_add(&line, read_string(cursor));
        buffer_add_byte(&line, ' ');
    }
    add_fact(header, "cmdline", text_trim(buffer_text(&line)));
    buffer_release(&line);
}

/* From lines such as "cpu-cycles,0,0": a name, a type and a config. */
static void name_simpleperf_events(struct event_list *events, struct text lines)
{
    struct map names = {0};
    while (lines.size) {
        struct text line = text_take_line(&lines);
        struct text name = text_take_until(&line, ',');
        uint64_t type, config;
        if (number_parse_unsigned(text_take_until(&line, ','), &type) &&
            number_parse_unsigned(line, &config))
            map_put(&names, hash_number(type) ^ config, pool_intern(&events->names, name));
    }
    for (size_t i = 0; i < events->list.count; i++) {
        struct recorded_event *event = &events->list.at[i];
        uint32_t name = map_get(&names, hash_number(event->type) ^ event->config);
        event->name = name == NO_ID ? event->name : name;
    }
    map_release(&names);
}

static void add_meta_info(struct header *header, struct cursor *cursor)
{
    static const char *const facts[] = {"simpleperf_version", "product_props", "android_version",
                                        "app_package_name", NULL};
    while (cursor->rest.size) {
        struct text key = cursor_string(cursor);
        struct text value = cursor_string(cursor);
        if (text_is(key, "event_type_info"))
            name_simpleperf_events(&header->events, value);
        else if (text_is_any(key, facts))
            profile_add_fact(header->reader->profile, key, value);
    }
    header->is_of_simpleperf = true;
}

int header_add_feature(struct header *header, uint64_t feature, struct text bytes)
{
    struct cursor cursor = cursor_over(bytes);
    switch (feature) {
    case FEATURE_TRACING_DATA:
        tracepoints_read(&header->tracepoints, bytes);
        break;
    case FEATURE_BUILD_ID:
        add_build_ids(header, &cursor);
        break;
    case FEATURE_HOSTNAME:
        add_fact(header, "hostname", read_string(&cursor));
        break;
    case FEATURE_OS_RELEASE:
        header->os_release = add_fact(header, "os release", read_string(&cursor));
        break;
    case FEATURE_VERSION:
        add_fact(header, "perf version", read_string(&cursor));
        break;
    case FEATURE_ARCH:
        header->arch = add_fact(header, "arch", read_string(&cursor));
        break;
    case FEATURE_CPU_DESCRIPTION:
        add_fact(header, "cpudesc", read_string(&cursor));
        break;
    case FEATURE_COMMAND_LINE:
        add_command_line(header, &cursor);
        break;
    case FEATURE_EVENT_DESCRIPTIONS:
        name_events(&header->events, &cursor);
        break;
    case FEATURE_STAT:
        return reader_fail(header->reader, "these are the counts of perf stat, which have no "
                                           "stacks; record with: perf record -g");
    case FEATURE_FOLDER:
        header->is_folder = true;
        reader_check_version(header->reader, "perf's folders", cursor_u32(&cursor),
                             NEWEST_FOLDER_VERSION);
        break;
    case FEATURE_FILES:
    case FEATURE_FILES_AS_PROTOBUF:
        if (!carried_files_read(&header->carried, bytes, feature != FEATURE_FILES))
            reader_lose(header->reader,
                        "simpleperf's list of symbols is damaged, so some functions have no names");
        break;
    case FEATURE_META_INFO:
        add_meta_info(header, &cursor);
        break;
    default:
        break;
    }
    return 0;
}

static void add_simpleperf_record(struct header *header, const struct record *record)
{
    struct cursor cursor = cursor_over(record->body);
    if (record->type == RECORD_KERNEL_SYMBOLS) {
        buffer_set(&header->kallsyms, cursor_bytes(&cursor, cursor_u32(&cursor)));
    } else if (record->type == RECORD_SIMPLEPERF_TRACING_DATA) {
        tracepoints_read(&header->tracepoints, cursor_bytes(&cursor, cursor_u32(&cursor)));
    } else if (record->type == RECORD_EVENT_IDS) {
        for (size_t left = cursor_check_count(&cursor, cursor_u64(&cursor), 2 * WORD_BYTES); left;
             left--) {
            uint64_t event = cursor_u64(&cursor);
            uint64_t id = cursor_u64(&cursor);
            if (event < header->events.list.count)
                map_put(&header->events.by_id, id, (uint32_t)event);
        }
    } else if (record->type > RECORD_NEWEST_OF_SIMPLEPERF) {
        header_tell_unknown(header, record->type);
    }
}

int header_add_record(struct header *header, const struct record *record)
{
    struct cursor cursor = cursor_over(record->body);
    uint64_t first = cursor_u64(&cursor);
    switch (record->type) {
    case RECORD_ATTR: {
        size_t size = (size_t)(first >> 32);
        header_add_event(header, text_head(record->body, size), text_after(record->body, size));
        return 0;
    }
    case RECORD_FEATURE:
        return header_add_feature(header, first, cursor.rest);
    case RECORD_TRACING_DATA:
        return header_add_feature(header, FEATURE_TRACING_DATA, record->body);
    case RECORD_BUILD_ID:
        add_build_id(header, record->misc, record->body);
        return 0;
    case RECORD_EVENT_UPDATE: {
        uint32_t event = map_get(&header->events.by_id, cursor_u64(&cursor));
        if (first == UPDATE_NAME)
            name_event(&header->events, event, until_nul(cursor.rest));
        return 0;
    }
    case RECORD_AUXTRACE_INFO:
    case RECORD_AUXTRACE:
        return header_refuse(header, "decode a hardware trace such as Intel PT",
                             " --itrace=i100usg");
    default:
        if (record->type >= RECORD_FIRST_OF_SIMPLEPERF)
            add_simpleperf_record(header, record);
        else if (record->type > RECORD_NEWEST_OF_PERF)
            header_tell_unknown(header, record->type);
        return 0;
    }
}
