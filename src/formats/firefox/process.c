#include "formats/firefox/process.h"

#include "base/number.h"
#include "base/search.h"

#define NEWEST_GECKO_VERSION 36
#define NEWEST_PROCESSED_VERSION 75

static void release_tables(struct firefox_tables *tables)
{
    for (size_t i = 0; i < FIREFOX_TABLE_COUNT; i++)
        table_release(&tables->tables[i]);
    ARRAY_RELEASE(tables->strings);
    ARRAY_RELEASE(tables->libraries.list);
    ARRAY_RELEASE(tables->libraries.by_address);
    ARRAY_RELEASE(tables->stacks);
    arena_release(&tables->texts);
}

void firefox_free_thread(struct firefox_thread *thread)
{
    if (!thread)
        return;
    release_tables(&thread->own);
    json_document_release(&thread->pauses);
    free(thread);
}

void firefox_release_process(struct firefox_process *process)
{
    for (size_t i = 0; i < process->deferred.count; i++)
        firefox_free_thread(process->deferred.at[i]);
    ARRAY_RELEASE(process->deferred);
    ARRAY_RELEASE(process->categories);
    ARRAY_RELEASE(process->subcategories);
    release_tables(&process->shared);
}

static void read_categories(struct firefox_process *process, const struct json *categories)
{
    struct arena *texts = &process->shared.texts;
    JSON_FOR_EACH (category, categories) {
        struct text name = arena_copy(texts, json_text(json_get(category, "name")));
        size_t first = process->subcategories.count;
        JSON_FOR_EACH (subcategory, json_get(category, "subcategories"))
            ARRAY_PUSH(process->subcategories, arena_copy(texts, subcategory->text));
        bool is_idle = text_is(name, "Idle");
        process->has_idle_category |= is_idle;
        ARRAY_PUSH(
            process->categories,
            (struct firefox_category){name, first, process->subcategories.count - first, is_idle});
    }
}

static void check_version(struct reader *reader, const struct json *meta)
{
    const struct json *processed = json_get(meta, "preprocessedProfileVersion");
    if (processed)
        reader_check_version(reader, "the Firefox Profiler's processed format",
                             json_integer(processed, 0), NEWEST_PROCESSED_VERSION);
    else
        reader_check_version(reader, "the Gecko format", json_integer(json_get(meta, "version"), 0),
                             NEWEST_GECKO_VERSION);
}

void firefox_read_meta(struct reader *reader, struct firefox_process *process,
                       const struct json *meta)
{
    static const char *const facts[][2] = {
        {"product", "product"}, {"misc", "revision"}, {"oscpu", "os"}, {"CPUName", "cpu"}};
    process->has_meta = true;
    check_version(reader, meta);
    if (!json_decimal(json_get(meta, "startTime"), TABLE_DECIMALS, &process->start_ns))
        process->start_ns = 0;
    if (!json_decimal(json_get(meta, "interval"), TABLE_DECIMALS, &process->interval_ns) ||
        process->interval_ns < 0)
        process->interval_ns = 0;
    const struct json *units = json_get(meta, "sampleUnits");
    struct text cpu_unit = json_text(json_get(units, "threadCPUDelta"));
    process->cpu_unit_ns = text_is(cpu_unit, "ns") ? 1 : text_is(cpu_unit, "\u00b5s") ? 1000 : 0;
    process->has_clock = !text_is(json_text(json_get(units, "time")), "bytes");
    process->is_from_vernier = text_is(json_text(json_get(meta, "product")), "Ruby/Vernier");
    read_categories(process, json_get(meta, "categories"));
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        profile_add_fact(reader->profile, text_of(facts[i][1]),
                         json_text(json_get(meta, facts[i][0])));

    const struct json *symbolicated = json_get(meta, "symbolicated");
    if (json_is(symbolicated, JSON_BOOLEAN) && !json_is_true(symbolicated))
        reader_warn(reader, "native frames may be bare addresses; for names, open the profile "
                            "with `samply load` or in Firefox, and save it from there");
}

static int by_start(const void *a, const void *b, void *context)
{
    (void)context;
    return COMPARE(((const struct firefox_library *)a)->mapping.start,
                   ((const struct firefox_library *)b)->mapping.start);
}

void firefox_read_libraries(struct firefox_tables *tables, const struct json *list)
{
    struct firefox_libraries *libraries = &tables->libraries;
    libraries->list.count = libraries->by_address.count = 0;
    JSON_FOR_EACH (item, list) {
        struct firefox_library library = {0};
        library.name = arena_copy(&tables->texts, text_basename(json_text(json_get(item, "name"))));
        library.build_id = arena_copy(&tables->texts, json_text(json_get(item, "codeId")));
        struct module_mapping mapping = {0};
        if (number_parse_unsigned(json_text(json_get(item, "start")), &mapping.start) &&
            number_parse_unsigned(json_text(json_get(item, "end")), &mapping.limit)) {
            mapping.offset = (uint64_t)json_integer(json_get(item, "offset"), 0);
            library.mapping = mapping;
            ARRAY_PUSH(libraries->by_address, library);
        }
        ARRAY_PUSH(libraries->list, library);
    }
    ARRAY_SORT(libraries->by_address, by_start, NULL);
}

struct firefox_library firefox_library_at(const struct firefox_libraries *libraries,
                                          uint64_t address)
{
    struct firefox_library wanted = {.mapping.start = address};
    size_t count = ARRAY_COUNT_UP_TO(libraries->by_address, by_start, &wanted);
    const struct firefox_library *below = count ? &libraries->by_address.at[count - 1] : NULL;
    return below && address < below->mapping.limit ? *below : (struct firefox_library){0};
}

struct text firefox_category_name(const struct firefox_process *process, struct firefox_place place)
{
    return place.category < process->categories.count ? process->categories.at[place.category].name
                                                      : TEXT("");
}

struct text firefox_subcategory_name(const struct firefox_process *process,
                                     struct firefox_place place)
{
    if (place.category >= process->categories.count)
        return TEXT("");
    const struct firefox_category *category = &process->categories.at[place.category];
    if (place.subcategory >= category->subcategory_count)
        return TEXT("");
    return process->subcategories.at[category->first_subcategory + place.subcategory];
}

bool firefox_is_idle(const struct firefox_process *process, struct firefox_place place)
{
    return place.category < process->categories.count &&
           process->categories.at[place.category].is_idle;
}
