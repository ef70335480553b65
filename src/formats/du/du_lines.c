#include "formats/du/du_lines.h"

#include "base/map.h"
#include "base/number.h"

static bool is_size_character(char c)
{
    return is_digit(c) || c == '.' || c == ',';
}

/* "812", or as -h, -BM and --si write it: "4.0K", "1,5G", "12kB". */
static bool parse_size(struct text word, struct du_line *line)
{
    static const char prefixes[] = "KMGTPE";
    struct text number = text_head(word, text_span(word, is_size_character));
    struct text suffix = text_after(word, number.size);
    char digits[24];
    if (!is_digit(text_first(number)) || number.size > sizeof digits)
        return false;
    line->has_suffix = suffix.size;
    if (!suffix.size)
        return number_parse_integer(number, &line->size);

    struct scaled_unit unit = {UNIT_BYTES, 1};
    const char *prefix = memchr(prefixes, suffix.at[0] & ~32, sizeof prefixes - 1);
    struct text rest = text_after(suffix, prefix != NULL);
    if (!text_is_any(rest, (const char *const[]){"", "B", "iB", NULL}))
        return false;
    for (const char *step = prefixes; prefix && step <= prefix; step++)
        unit.factor *= text_is(rest, "B") ? 1000 : 1024;
    for (size_t i = 0; i < number.size; i++)
        digits[i] = (char)(number.at[i] == ',' ? '.' : number.at[i]);
    return unit_parse_amount((struct text){digits, number.size}, unit, &line->size);
}

/* In `shape`, 0 stands for any digit. */
static bool starts_like(struct text text, const char *shape)
{
    for (; *shape; shape++, text = text_after(text, 1))
        if (*shape == '0' ? !is_digit(text_first(text)) : text_first(text) != *shape)
            return false;
    return true;
}

bool du_parse_line(struct text text, struct du_line *line)
{
    text = text_trim_start(text);
    size_t word_size = 0;
    while (word_size < text.size && !is_blank(text.at[word_size]))
        word_size++;
    *line = (struct du_line){.has_tab = text_first(text_after(text, word_size)) == '\t'};
    line->path = text_after(text, word_size + 1);
    if (line->has_tab) {
        if (starts_like(line->path, "0000-00-00") && text_contains(line->path, "\t"))
            line->date = text_take_until(&line->path, '\t');
    } else {
        line->path = text_trim(line->path);
        if (starts_like(line->path, "0000-00-00 00:00 ")) {
            line->date = text_head(line->path, strlen("0000-00-00 00:00"));
            line->path = text_trim_start(text_after(line->path, line->date.size));
        }
    }
    while (line->path.size > 1 && text_last(line->path) == '/')
        line->path.size--;
    return line->path.size && parse_size(text_head(text, word_size), line);
}

struct text du_folder_of(struct text path)
{
    while (path.size && text_last(path) != '/')
        path.size--;
    return path;
}

bool du_ends_lines_with_nul(struct text head)
{
    return text_find_byte(text_head(head, DU_HEAD_BYTES), '\0') != NOT_FOUND;
}

/* Many tables have a number and a name. These are the signs that one is du's, or is not. */
struct census {
    ARRAY(struct du_line) lines;
    struct map listed; /* lines, by the hash of their paths */
    size_t bad, repeats, larger_than_folder;
    size_t with_tab, with_suffix, under_one_root, in_listed_folder;
};

static void gather_lines(struct census *census, const struct probe *probe)
{
    bool has_nul = du_ends_lines_with_nul(probe->head);
    struct text rest = text_head(has_nul ? probe->head : probe->lines, (size_t)64 << 10);
    while (rest.size && census->bad < 8 + census->lines.count) {
        struct text text = has_nul ? text_take_until(&rest, '\0') : text_take_line(&rest);
        struct du_line line;
        if (!du_parse_line(text, &line) || (!has_nul && text_contains(line.path, "\r"))) {
            census->bad += text_trim(text).size && !text_starts(text, "du: ");
            continue;
        }
        uint32_t *index = map_at(&census->listed, hash_text(line.path));
        census->repeats += *index != NO_ID;
        census->with_tab += line.has_tab;
        census->with_suffix += line.has_suffix;
        *index = (uint32_t)census->lines.count;
        ARRAY_PUSH(census->lines, line);
    }
}

/* "srv" of "srv/a/b", and "/srv" of "/srv/a/b". */
static struct text root_of(struct text path)
{
    size_t slash = text_find_byte(text_after(path, 1), '/');
    return slash == NOT_FOUND ? path : text_head(path, slash + 1);
}

static void relate_lines(struct census *census)
{
    const struct du_line *lines = census->lines.at;
    struct text root = {0};
    for (size_t i = 0; i < census->lines.count && !root.size; i++)
        if (root_of(lines[i].path).size < lines[i].path.size &&
            !text_contains(lines[i].path, "://"))
            root = root_of(lines[i].path);
    for (size_t i = 0; i < census->lines.count; i++) {
        struct text folder = du_folder_of(lines[i].path);
        folder.size -= folder.size > 1;
        uint32_t above = map_get(&census->listed, hash_text(folder));
        if (above != NO_ID && above != i) {
            census->in_listed_folder += lines[i].size <= lines[above].size;
            census->larger_than_folder += lines[i].size > lines[above].size;
        }
        census->under_one_root += text_equal(root_of(lines[i].path), root);
    }
}

static bool is_listing(const struct census *census)
{
    size_t count = census->lines.count;
    if (census->bad >= count || census->bad > 2 + count / 4 || census->repeats > count / 4 ||
        census->larger_than_folder > census->in_listed_folder)
        return false;
    if (census->with_tab <= count / 2)
        return census->in_listed_folder >= (count + 1) / 2;
    /* A big folder comes long after its files, and with -s there is none. */
    bool is_flat_listing = MAX(census->under_one_root, census->with_suffix) > count / 2;
    return census->in_listed_folder || (is_flat_listing && !census->repeats);
}

enum bid du_bid(const struct probe *probe)
{
    struct census census = {0};
    gather_lines(&census, probe);
    relate_lines(&census);
    enum bid bid = is_listing(&census) ? BID_LIKELY : BID_NONE;
    ARRAY_RELEASE(census.lines);
    map_release(&census.listed);
    return bid;
}
