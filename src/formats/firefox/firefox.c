/*
 * The Firefox Profiler's two formats: "Gecko", which Firefox writes, and "processed", which
 * profiler.firefox.com saves and samply writes. Both are specified in the repository
 * firefox-devtools/profiler: src/types/gecko-profile.ts, src/types/profile.ts, and
 * docs-developer/CHANGELOG-formats.md.
 *
 *     {"meta": {"interval": 1}, "libs": [], "processes": [], "threads": [{
 *         "samples":    {"schema": {"stack": 0, "time": 1}, "data": [[0, 12.5]]},      Gecko
 *         "stackTable": {"prefix": [null], "frame": [0], "length": 1},                 processed
 *
 * Traps: tables moved from the thread to "shared" one by one over the versions, so each is looked
 * for in both places rather than by the version. A Gecko subprocess is a whole profile with
 * a clock of its own, and before version 5 it is a string of JSON among the threads. The old
 * Performance panel wrapped the profile in {"profile": ...}.
 *
 * This file walks the JSON. A thread is held only until all that it needs has been seen.
 */
#include "base/number.h"
#include "formats/firefox/samples.h"
#include "formats/firefox/slabs.h"
#include "formats/format.h"
#include "parse/json_stream.h"
#include "reader/held.h"

/* Firefox's subprocesses have none of their own. */
#define DEEPEST_PROCESS 64

/* What the innermost open array or object is. */
enum scope {
    IN_PROCESS,
    IN_PROCESSES,
    IN_THREADS,
    IN_THREAD,
    IN_SHARED,
    IN_STRINGS,
    IN_TABLE,
    IN_META,
    IN_LIBRARIES,
    IN_PAUSES,
};

struct walk {
    struct reader *reader;
    ARRAY(enum scope) scopes;
    size_t skipped_depth; /* open containers that are passed over, such as markers */
    ARRAY(struct firefox_process) processes;
    struct firefox_thread *thread;           /* the open one, or NULL */
    uint64_t held_bytes, held_before_thread; /* of tables and strings */
    struct gecko_table *table;
    struct table_builder builder;
    struct json_document document;
    ARRAY(struct buffer) embedded; /* subprocesses that came as strings */
};

static struct firefox_tables *open_tables(struct walk *walk)
{
    return walk->thread ? &walk->thread->own : &ARRAY_LAST(walk->processes).shared;
}

static void read_libraries(struct walk *walk, const struct json *list)
{
    firefox_read_libraries(open_tables(walk), list);
    ARRAY_LAST(walk->processes).has_libraries = true;
}

static bool opens(const struct json *token)
{
    return token->type == JSON_ARRAY || token->type == JSON_OBJECT;
}

static int pass_over(struct walk *walk, const struct json *token)
{
    walk->skipped_depth = opens(token);
    return 0;
}

/* For the scopes whose value is held whole. */
static int gather(struct walk *walk, enum scope scope, const struct json *token)
{
    struct json_document *document = scope == IN_PAUSES ? &walk->thread->pauses : &walk->document;
    if (!json_document_add(document, token))
        return held_check(walk->reader, HELD_BYTES(document->values), "values");
    walk->scopes.count--;
    if (scope == IN_LIBRARIES)
        read_libraries(walk, document->values.at);
    else if (scope == IN_META)
        firefox_read_meta(walk->reader, &ARRAY_LAST(walk->processes), document->values.at);
    return 0;
}

static int enter(struct walk *walk, enum scope scope, const struct json *token)
{
    ARRAY_PUSH(walk->scopes, scope);
    if (scope != IN_META && scope != IN_LIBRARIES && scope != IN_PAUSES)
        return 0;
    json_document_clear(scope == IN_PAUSES ? &walk->thread->pauses : &walk->document);
    return gather(walk, scope, token);
}

static int enter_process(struct walk *walk, const struct json *token)
{
    if (token->type != JSON_OBJECT)
        return pass_over(walk, token);
    if (walk->processes.count == DEEPEST_PROCESS)
        return reader_fail(walk->reader, "processes nest deeper than %d", DEEPEST_PROCESS);
    bool has_busy_sample = walk->processes.count && ARRAY_LAST(walk->processes).has_busy_sample;
    ARRAY_PUSH(walk->processes,
               (struct firefox_process){.has_clock = true, .has_busy_sample = has_busy_sample});
    return enter(walk, IN_PROCESS, token);
}

static int start_process_member(struct walk *walk, const struct json *token)
{
    struct text key = token->key;
    if (token->type == JSON_OBJECT && text_is(key, "meta"))
        return enter(walk, IN_META, token);
    if (token->type == JSON_OBJECT && text_is(key, "shared"))
        return enter(walk, IN_SHARED, token);
    if (text_is(key, "profile"))
        return enter_process(walk, token);
    if (token->type == JSON_ARRAY && text_is(key, "threads"))
        return enter(walk, IN_THREADS, token);
    if (token->type == JSON_ARRAY && text_is(key, "processes"))
        return enter(walk, IN_PROCESSES, token);
    if (token->type == JSON_ARRAY && text_is(key, "libs"))
        return enter(walk, IN_LIBRARIES, token);
    if (token->type == JSON_STRING && text_is(key, "libs")) /* before Gecko version 4 */
        read_libraries(walk, json_parse(&walk->document, token->text));
    return pass_over(walk, token);
}

static int start_table_member(struct walk *walk, const struct json *token)
{
    static const char *const names[FIREFOX_TABLE_COUNT] = {
        [STACK_TABLE] = "stackTable",
        [FRAME_TABLE] = "frameTable",
        [FUNC_TABLE] = "funcTable",
        [RESOURCE_TABLE] = "resourceTable",
        [SOURCE_TABLE] = "sources",
        [ORIGINAL_TABLE] = "sourceLocationTable",
        [SAMPLE_TABLE] = "samples",
        [JS_ALLOCATION_TABLE] = "jsAllocations",
        [NATIVE_ALLOCATION_TABLE] = "nativeAllocations",
    };
    struct text key = token->key;
    if (token->type == JSON_ARRAY && (text_is(key, "stringArray") || text_is(key, "stringTable")))
        return enter(walk, IN_STRINGS, token);
    for (size_t i = 0; token->type == JSON_OBJECT && i < FIREFOX_TABLE_COUNT; i++) {
        if (text_is(key, names[i])) {
            walk->table = &open_tables(walk)->tables[i];
            table_add(walk->table, &walk->builder, token);
            return enter(walk, IN_TABLE, token);
        }
    }
    return pass_over(walk, token);
}

/* A number, or a string: "4101", "4101.1" for an id that was used again, "Unknown Process 1". */
static int64_t id_of(const struct json *token)
{
    int64_t id;
    return number_parse_integer(text_head(token->text, text_span(token->text, is_digit)), &id)
               ? id
               : UNKNOWN_PID;
}

static int start_thread_member(struct walk *walk, const struct json *token)
{
    struct firefox_thread *thread = walk->thread;
    struct text key = token->key;
    if (text_is(key, "name"))
        thread->name = arena_copy(&thread->own.texts, token->text);
    else if (text_is(key, "processName"))
        thread->process_name = arena_copy(&thread->own.texts, token->text);
    else if (text_is(key, "processType"))
        thread->process_type = arena_copy(&thread->own.texts, token->text);
    else if (text_is(key, "pid"))
        thread->pid = id_of(token);
    else if (text_is(key, "tid"))
        thread->tid = id_of(token);
    else if (token->type == JSON_ARRAY && text_is(key, "libs"))
        return enter(walk, IN_LIBRARIES, token);
    else if (token->type == JSON_ARRAY && text_is(key, "pausedRanges"))
        return enter(walk, IN_PAUSES, token);
    else if (token->type == JSON_ARRAY && text_is(key, "samples"))
        return reader_fail(walk->reader, "the samples are not a table: Gecko formats before "
                                         "version 3 (Firefox 40) are not supported");
    return start_table_member(walk, token);
}

static int start_thread(struct walk *walk, const struct json *token)
{
    if (token->type == JSON_STRING) {
        ARRAY_PUSH(walk->embedded, (struct buffer){0});
        buffer_add(&ARRAY_LAST(walk->embedded), token->text);
    }
    if (token->type != JSON_OBJECT)
        return pass_over(walk, token);
    walk->held_before_thread = walk->held_bytes;
    walk->thread = memory_new(1, sizeof *walk->thread);
    walk->thread->pid = walk->thread->tid = UNKNOWN_PID;
    return enter(walk, IN_THREAD, token);
}

static int end_thread(struct walk *walk)
{
    struct firefox_process *process = &ARRAY_LAST(walk->processes);
    struct firefox_thread *thread = walk->thread;
    walk->thread = NULL;
    const struct gecko_table *own = thread->own.tables;
    bool is_empty = true;
    for (size_t i = SAMPLE_TABLE; i < FIREFOX_TABLE_COUNT; i++)
        is_empty &= !own[i].columns[COLUMN_STACK].count;
    firefox_survey_cpu(process, thread);
    /* Only another thread can tell whether zeros mean that this one slept, or mean nothing. */
    bool has_clear_cpu =
        process->has_busy_sample || !own[SAMPLE_TABLE].columns[COLUMN_CPU_DELTA].count;
    bool is_ready = has_clear_cpu && process->has_meta && process->has_libraries &&
                    !process->deferred.count && (thread->own.strings.count || process->has_shared);
    if (!is_empty && !is_ready) {
        ARRAY_PUSH(process->deferred, thread);
        return 0;
    }
    int status = is_empty ? 0 : firefox_add_thread(walk->reader, process, thread);
    firefox_free_thread(thread);
    walk->held_bytes = walk->held_before_thread;
    return status;
}

static int end_process(struct walk *walk)
{
    struct firefox_process *process = &ARRAY_LAST(walk->processes);
    for (size_t i = 0; i < process->deferred.count; i++)
        if (firefox_add_thread(walk->reader, process, process->deferred.at[i]) != 0)
            return -1;
    firefox_release_process(process);
    walk->processes.count--;
    return 0;
}

static int leave(struct walk *walk)
{
    enum scope scope = walk->scopes.at[--walk->scopes.count];
    if (scope == IN_SHARED)
        ARRAY_LAST(walk->processes).has_shared = true;
    return scope == IN_THREAD ? end_thread(walk) : scope == IN_PROCESS ? end_process(walk) : 0;
}

static int hold(struct walk *walk, size_t bytes)
{
    walk->held_bytes += bytes;
    return held_check(walk->reader, walk->held_bytes, "tables");
}

static int on_token(void *state, const struct json *token)
{
    struct walk *walk = state;
    if (walk->skipped_depth) {
        walk->skipped_depth += opens(token);
        walk->skipped_depth -= token->type == JSON_END;
        return 0;
    }
    enum scope scope = walk->scopes.count ? ARRAY_LAST(walk->scopes) : IN_PROCESSES;
    if (scope == IN_TABLE)
        return table_add(walk->table, &walk->builder, token) ? leave(walk)
                                                             : hold(walk, sizeof(int64_t));
    if (scope == IN_META || scope == IN_LIBRARIES || scope == IN_PAUSES)
        return gather(walk, scope, token);
    if (token->type == JSON_END)
        return leave(walk);
    switch (scope) {
    case IN_PROCESSES:
        return enter_process(walk, token);
    case IN_PROCESS:
        return start_process_member(walk, token);
    case IN_THREADS:
        return start_thread(walk, token);
    case IN_THREAD:
        return start_thread_member(walk, token);
    case IN_SHARED:
        return start_table_member(walk, token);
    default: {
        struct firefox_tables *tables = open_tables(walk);
        ARRAY_PUSH(tables->strings, arena_copy(&tables->texts, token->text));
        pass_over(walk, token);
        return hold(walk, sizeof(struct text) + token->text.size);
    }
    }
}

/* Walks a subprocess that came as a string. */
static int replay(struct walk *walk, struct text json)
{
    struct json_document document = {0};
    ARRAY(const struct json *) ends = {0};
    const struct json *value = json_parse(&document, json);
    int status = value ? 0 : reader_fail(walk->reader, "a subprocess's profile is not valid JSON");
    for (const struct json *at = value; status == 0 && at != json_end(value); at++) {
        status = on_token(walk, at);
        if (opens(at))
            ARRAY_PUSH(ends, json_end(at));
        for (; status == 0 && ends.count && ARRAY_LAST(ends) == at + 1; ends.count--)
            status = on_token(walk, &(struct json){.type = JSON_END});
    }
    ARRAY_RELEASE(ends);
    json_document_release(&document);
    return status;
}

static int read_firefox(struct reader *reader)
{
    static const struct json_route everything = {"", .token = on_token};
    struct walk walk = {.reader = reader};
    int status = slabs_has_magic(input_peek(reader->input, SLABS_MAGIC_BYTES))
                     ? slabs_read(reader, on_token, &walk)
                     : json_read(reader->input, &everything, 1, &walk, 0);
    for (size_t i = 0; i < walk.embedded.count; i++) {
        if (status == 0)
            status = replay(&walk, buffer_text(&walk.embedded.at[i]));
        buffer_release(&walk.embedded.at[i]);
    }
    firefox_finish_metrics(reader->profile);
    for (size_t i = 0; i < walk.processes.count; i++)
        firefox_release_process(&walk.processes.at[i]);
    firefox_free_thread(walk.thread);
    table_builder_release(&walk.builder);
    json_document_release(&walk.document);
    ARRAY_RELEASE(walk.processes);
    ARRAY_RELEASE(walk.scopes);
    ARRAY_RELEASE(walk.embedded);
    return status;
}

static enum bid bid_firefox(const struct probe *probe)
{
    return slabs_has_magic(probe->head) ? BID_CERTAIN : BID_NONE;
}

const struct format firefox_format = {
    .name = "firefox",
    .summary = "Firefox Profiler and samply, Gecko or processed",
    .bid = bid_firefox,
    .json_marks =
        (const char *const[]){"meta/preprocessedProfileVersion", "meta/stackwalk",
                              "libs/[]/breakpadId", "shared/stringArray", "shared/frameTable",
                              "threads/[]/frameTable", "threads/[]/stackTable",
                              "threads/[]/samples/schema", "processes/[]/meta/stackwalk",
                              "profile/meta/stackwalk", "profile/threads/[]/frameTable", NULL},
    .read = read_firefox,
};
