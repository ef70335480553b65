#include "formats/perf_data/jit_map.h"

#include "base/number.h"
#include "symbols/files.h"

/* The id that a running process has for itself: the last on the line "NSpid: 4101 7". Or 0. */
static int32_t find_inner_pid(int32_t pid, struct buffer *path)
{
    struct buffer status = {0};
    int64_t inner = 0;
    files_read(files_path(path, NULL, "/proc/%" PRId32 "/status", pid), &status);
    for (struct text rest = buffer_text(&status); rest.size;) {
        struct text line = text_take_line(&rest);
        if (text_drop_prefix(&line, "NSpid:"))
            number_parse_integer(text_take_last_word(&line), &inner);
    }
    buffer_release(&status);
    return (int32_t)inner;
}

static bool read_in_container(struct symbol_list *list, int32_t pid, struct buffer *path)
{
    int32_t inner = find_inner_pid(pid, path);
    return inner &&
           symbol_list_read_perf_map(
               list, files_path(path, NULL, "/proc/%" PRId32 "/root" JIT_MAP_PATH, pid, inner));
}

bool jit_map_read(struct symbol_list *list, const char *symfs, int32_t pid)
{
    struct buffer path = {0};
    bool is_read =
        (symfs && symbol_list_read_perf_map(list, files_path(&path, symfs, JIT_MAP_PATH, pid))) ||
        read_in_container(list, pid, &path) ||
        symbol_list_read_perf_map(list, files_path(&path, NULL, JIT_MAP_PATH, pid));
    buffer_release(&path);
    return is_read;
}
