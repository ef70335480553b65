#include "formats/perf_script/jit_maps.h"

#include "symbols/files.h"

static bool is_perf_map(struct text path)
{
    return text_drop_prefix(&path, "/tmp/perf-") && text_drop_suffix(&path, ".map") &&
           text_all(path, is_digit);
}

void perf_jit_maps_name(struct perf_jit_maps *maps, const char *symfs, struct perf_entry *entry)
{
    if (!symfs || !perf_entry_is_unknown(entry) || !is_perf_map(entry->module))
        return;
    uint32_t id = pool_intern(&maps->paths, entry->module);
    if (id > maps->lists.count) {
        struct buffer path = {0};
        ARRAY_EXTEND(maps->lists, id);
        symbol_list_read_perf_map(&ARRAY_LAST(maps->lists),
                                  files_path(&path, symfs, "%s", pool_text(&maps->paths, id).at));
        buffer_release(&path);
    }
    entry->symbol = symbol_list_find(&maps->lists.at[id - 1], entry->address);
}

void perf_jit_maps_release(struct perf_jit_maps *maps)
{
    for (size_t i = 0; i < maps->lists.count; i++)
        symbol_list_release(&maps->lists.at[i]);
    ARRAY_RELEASE(maps->lists);
    pool_release(&maps->paths);
}
