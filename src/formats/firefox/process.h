/* What firefox.c gathers of a profile, for stacks.c and samples.c to work through. */
#ifndef PROF_FIREFOX_PROCESS_H
#define PROF_FIREFOX_PROCESS_H

#include "formats/firefox/table.h"
#include "reader/reader.h"

enum firefox_table {
    STACK_TABLE,
    FRAME_TABLE,
    FUNC_TABLE,
    RESOURCE_TABLE,
    SOURCE_TABLE,
    ORIGINAL_TABLE, /* places before bundling, from source maps */
    SAMPLE_TABLE,
    JS_ALLOCATION_TABLE,
    NATIVE_ALLOCATION_TABLE,
    FIREFOX_TABLE_COUNT,
};

struct firefox_library {
    struct text name, build_id;
    struct module_mapping mapping; /* only where frames hold addresses as the process saw them */
};

struct firefox_libraries {
    ARRAY(struct firefox_library) list;
    ARRAY(struct firefox_library) by_address;
};

/* A row of the stack table or of the frame table, once it is in the profile. */
struct firefox_place {
    uint32_t id;                    /* a node, or a frame */
    uint32_t category, subcategory; /* or NO_ID */
};

/* The tables of one thread, or those that all threads share. */
struct firefox_tables {
    struct gecko_table tables[FIREFOX_TABLE_COUNT];
    ARRAY(struct text) strings;
    struct arena texts;
    struct firefox_libraries libraries;
    ARRAY(struct firefox_place) stacks; /* filled by firefox_resolve_stacks */
};

struct firefox_thread {
    struct firefox_tables own;
    struct text name, process_name, process_type; /* in own.texts */
    int64_t pid, tid;
    struct json_document pauses;
};

struct firefox_category {
    struct text name;
    size_t first_subcategory, subcategory_count;
    bool is_idle;
};

struct firefox_process {
    bool has_meta, has_libraries, has_shared;
    int64_t start_ns, interval_ns;
    int64_t cpu_unit_ns; /* of threadCPUDelta, or 0 if that is not a time */
    bool has_clock;
    bool is_from_vernier;
    bool has_idle_category;
    /* Some importers write only zeros for CPU use, and samply on Linux may skip sleeping threads.
     */
    bool has_busy_sample, has_sleeping_sample;
    ARRAY(struct firefox_category) categories; /* their texts are in shared.texts */
    ARRAY(struct text) subcategories;
    struct firefox_tables shared;
    ARRAY(struct firefox_thread *) deferred; /* threads that came before something that they need */
};

void firefox_read_meta(struct reader *reader, struct firefox_process *process,
                       const struct json *meta);
void firefox_read_libraries(struct firefox_tables *tables, const struct json *list);

/* The thread may be NULL. */
void firefox_free_thread(struct firefox_thread *thread);
void firefox_release_process(struct firefox_process *process);

/* Empty where the profile does not say. */
struct firefox_library firefox_library_at(const struct firefox_libraries *libraries,
                                          uint64_t address);
struct text firefox_category_name(const struct firefox_process *process,
                                  struct firefox_place place);
struct text firefox_subcategory_name(const struct firefox_process *process,
                                     struct firefox_place place);

bool firefox_is_idle(const struct firefox_process *process, struct firefox_place place);

#endif
