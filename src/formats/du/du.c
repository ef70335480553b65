/*
 * What du prints: a size, perhaps a date, and a path, with tabs between. POSIX specifies it, and
 * the manual of GNU coreutils adds -b, -h, --time and -0.
 *
 *     812     2025-03-01 10:00    srv/logs/a.log
 *     4908    2025-03-01 10:00    srv/logs
 *
 * A folder's size includes what is in it. People sort and filter the lines, so their order means
 * nothing and a folder may be missing. Nothing says whether a bare number is bytes or blocks, nor
 * that a line is the total of -c. Paths are not quoted, and may hold tabs.
 */
#include "base/map.h"
#include "base/number.h"
#include "formats/du/du_lines.h"

/* A file or a folder. Entry 0 holds the roots, and an entry comes after its parent. */
struct du_entry {
    uint32_t parent, name, date; /* the last two are in `names` */
    uint32_t child_count;
    int64_t size;
    int64_t inside; /* the sum of its children's sizes */
    uint64_t line;  /* 0 if it is known only from the paths of others */
    uint32_t node;
    bool is_left_out;
};

struct du {
    struct reader *reader;
    ARRAY(struct du_entry) entries;
    struct pool names;
    struct map children; /* by parent and name */
    struct buffer last_folder;
    uint32_t last_folder_entry;
    bool is_rounded;
};

static uint32_t find_child(struct du *du, uint32_t parent, struct text name)
{
    struct du_entry entry = {.parent = parent, .name = pool_intern(&du->names, name)};
    uint32_t *child = map_at(&du->children, pair_key(parent, entry.name));
    if (*child == NO_ID) {
        *child = (uint32_t)du->entries.count;
        du->entries.at[parent].child_count++;
        ARRAY_PUSH(du->entries, entry);
    }
    return *child;
}

static uint32_t find_entry(struct du *du, struct text path)
{
    struct text folder = du_folder_of(path);
    if (!text_equal(folder, buffer_text(&du->last_folder))) {
        buffer_set(&du->last_folder, folder);
        du->last_folder_entry = text_first(folder) == '/' ? find_child(du, 0, TEXT("/")) : 0;
        for (struct text rest = folder; rest.size;) {
            struct text name = text_take_until(&rest, '/');
            if (name.size)
                du->last_folder_entry = find_child(du, du->last_folder_entry, name);
        }
    }
    struct text name = text_after(path, folder.size);
    return name.size ? find_child(du, du->last_folder_entry, name) : du->last_folder_entry;
}

static void read_line(struct du *du, struct text text)
{
    struct reader *reader = du->reader;
    struct du_line line;
    if (!du_parse_line(text, &line)) {
        if (text_starts(text, "du: "))
            reader_lose(reader, "du itself left something out: %.*s", TEXT_ARGS(text));
        else if (text_trim(text).size)
            reader_lose(reader, "skipped a line that is not a size and a path; for names with "
                                "line breaks, use du -0");
        return;
    }
    uint32_t index = find_entry(du, line.path);
    struct du_entry *entry = &du->entries.at[index];
    if (entry->line)
        reader_lose(reader, "'%.*s' is listed again; its largest size is taken",
                    TEXT_ARGS(line.path));
    entry->size = MAX(entry->size, line.size);
    entry->line = reader->input->line;
    entry->date = reader_wants_metadata(reader) ? pool_intern(&du->names, line.date) : 0;
    du->is_rounded |= line.has_suffix;
}

/* A name may end in a space, but if every line does, a terminal has padded them. */
static bool is_padded(struct text head)
{
    while (text_contains(head, "\n")) {
        struct text line = text_take_line(&head);
        if (line.size && text_last(line) != ' ')
            return false;
    }
    return true;
}

static void read_lines(struct du *du)
{
    struct input *input = du->reader->input;
    struct text head = text_head(input_peek(input, DU_HEAD_BYTES), DU_HEAD_BYTES);
    if (!du_ends_lines_with_nul(head)) {
        bool has_padding = is_padded(head);
        for (struct text line; input_line(input, &line);)
            read_line(du, has_padding ? text_trim_end(line) : line);
        return;
    }
    for (struct text rest = input_peek_all(input); rest.size;) {
        input->line++;
        if (text_find_byte(rest, '\0') == NOT_FOUND && text_trim(rest).size) {
            reader_lose(du->reader, "skipped the last entry, which has no end: it is cut short");
            return;
        }
        read_line(du, text_take_until(&rest, '\0'));
    }
}

static void sum_children(struct du *du)
{
    for (size_t i = du->entries.count; i-- > 1;) {
        struct du_entry *entry = &du->entries.at[i];
        struct du_entry *parent = &du->entries.at[entry->parent];
        if (!entry->line)
            entry->size = entry->inside;
        parent->inside = number_add_clamped(parent->inside, entry->size);
    }
}

/* The line that -c adds is a root called "total" that weighs as much as the other roots. */
static void leave_out_total(struct du *du)
{
    struct du_entry *top = &du->entries.at[0];
    uint32_t index = map_get(&du->children, pair_key(0, pool_find(&du->names, TEXT("total"))));
    if (index == NO_ID || du->entries.at[index].child_count || top->child_count == 1)
        return;
    int64_t size = du->entries.at[index].size;
    /* -h rounds up to two digits, so by a tenth at most. */
    if (number_magnitude(top->inside - size - size) <= (du->is_rounded ? (uint64_t)size / 8 : 0)) {
        du->entries.at[index].is_left_out = true;
        top->child_count--;
    }
}

/* Stacks start where du did, or where its arguments part. The whole path becomes a fact. */
static void leave_out_common_start(struct du *du)
{
    struct buffer path = {0};
    uint32_t parent = 0;
    for (uint32_t i = 1; i < du->entries.count && du->entries.at[parent].child_count == 1; i++) {
        struct du_entry *entry = &du->entries.at[i];
        if (entry->parent != parent || entry->is_left_out)
            continue;
        if (path.size && text_last(buffer_text(&path)) != '/')
            buffer_add_byte(&path, '/');
        buffer_add(&path, pool_text(&du->names, entry->name));
        if (entry->line || entry->child_count != 1)
            break;
        entry->is_left_out = true;
        parent = i;
    }
    profile_add_fact(du->reader->profile, TEXT("path"), buffer_text(&path));
    buffer_release(&path);
}

/* Blocks of 4 KiB make all of du's own numbers multiples of 4, and a small folder exactly 4. */
static struct scaled_unit guess_unit(struct du *du)
{
    bool has_one_block = false;
    bool has_folder_in_bytes = false;
    for (size_t i = 1; i < du->entries.count; i++) {
        const struct du_entry *entry = &du->entries.at[i];
        if (entry->size % 4)
            return (struct scaled_unit){UNIT_BYTES, 1};
        has_one_block |= entry->size - entry->inside == 4;
        has_folder_in_bytes |= entry->child_count && entry->size - entry->inside == 4096;
    }
    if (has_one_block && !has_folder_in_bytes) {
        reader_warn(du->reader, "the sizes look like KiB, and are read so; if they are not, "
                                "say --unit bytes, and if they are, --unit KiB");
        return (struct scaled_unit){UNIT_BYTES, 1024};
    }
    if (!has_folder_in_bytes && du->entries.count > 1)
        reader_warn(du->reader, "the sizes are read as bytes, as du -b prints them; "
                                "for du -k, say --unit KiB");
    return (struct scaled_unit){UNIT_BYTES, 1};
}

static int choose_unit(struct du *du, struct scaled_unit *unit)
{
    const char *name = du->reader->options->unit;
    *unit = (struct scaled_unit){UNIT_BYTES, 1};
    if (du->is_rounded)
        reader_warn(du->reader, "du rounded these sizes; du -b gives exact ones");
    else if (!name)
        *unit = guess_unit(du);
    else if (!unit_parse(text_of(name), unit))
        return reader_fail(du->reader, "--unit %s is no unit; try bytes, KiB or count", name);
    return 0;
}

static int add_entries(struct du *du, struct scaled_unit unit)
{
    struct reader *reader = du->reader;
    struct profile *profile = reader->profile;
    uint32_t size_metric = profile_metric(profile, TEXT("size"), unit.base);
    uint32_t entries_metric = profile_metric(profile, TEXT("entries"), UNIT_COUNT);
    struct object metadata = {0};
    int status = 0;
    for (size_t i = 1; i < du->entries.count && status == 0; i++) {
        struct du_entry *entry = &du->entries.at[i];
        if (entry->is_left_out)
            continue;
        struct text name = pool_text(&du->names, entry->name);
        entry->node = profile_child(profile, du->entries.at[entry->parent].node,
                                    profile_named_frame(profile, name));
        if (!entry->line)
            continue;
        if (entry->size < entry->inside && !du->is_rounded)
            reader_lose(reader,
                        "'%.*s' is smaller than what is in it, and gets no size of its "
                        "own; do not use du -S",
                        TEXT_ARGS(name));
        int64_t own = MAX(entry->size - entry->inside, 0);
        if (__builtin_mul_overflow(own, unit.factor, &own))
            status = reader_fail(reader, "the size of '%.*s' is past 64 bits", TEXT_ARGS(name));
        object_add_text(&metadata, "modified", pool_text(&du->names, entry->date));
        uint32_t cell =
            reader_cell(reader, entry->node, NO_THREAD, object_finish(&metadata), entry->line);
        profile_add(profile, cell, size_metric, own, NO_TIME);
        profile_add(profile, cell, entries_metric, 1, NO_TIME);
    }
    object_release(&metadata);
    return status;
}

static int read_du(struct reader *reader)
{
    struct du du = {.reader = reader};
    ARRAY_PUSH(du.entries, (struct du_entry){.node = ROOT_NODE});
    read_lines(&du);
    reader->input = NULL; /* its line no longer says where a fault lies */
    reader->profile->is_order_lost = true;
    sum_children(&du);
    leave_out_total(&du);
    leave_out_common_start(&du);
    map_release(&du.children);
    struct scaled_unit unit;
    int status = choose_unit(&du, &unit) == 0 ? add_entries(&du, unit) : -1;
    ARRAY_RELEASE(du.entries);
    pool_release(&du.names);
    buffer_release(&du.last_folder);
    return status;
}

const struct format du_format = {
    .name = "du",
    .summary = "disk usage, as du prints it",
    .bid = du_bid,
    .ends_every_line = true,
    .read = read_du,
};
