#include "formats/perf_script/lines.h"

#include "base/number.h"

/* perf prints " %10lu" for a period and " %16lx" for an address, but at most " %7d" for an id. */
#define PERIOD_COLUMNS 11
#define ADDRESS_COLUMNS 17

/* A command has at most 15 bytes, so the time or the event is among the first words. */
#define MOST_LEADING_WORDS 24
#define LONGEST_TASK 256

static bool parse_id(struct text text, int64_t *id)
{
    return text_first(text) != '+' && number_parse_integer(text, id) && *id >= -1;
}

static bool parse_ids(struct text word, struct perf_header *header)
{
    int64_t pid = UNKNOWN_PID;
    int64_t tid;
    if (text_find_byte(word, '/') != NOT_FOUND && !parse_id(text_take_until(&word, '/'), &pid))
        return false;
    if (!parse_id(word, &tid))
        return false;
    header->pid = pid;
    header->tid = tid;
    return true;
}

static bool is_cpu(struct text word)
{
    return text_drop_prefix(&word, "[") && text_drop_suffix(&word, "]") &&
           (text_all(word, is_digit) || text_is(word, "-01"));
}

static bool is_misc_letter(char c)
{
    return c && strchr("KUHGgMESp", c);
}

/* COMMAND PID/TID [CPU] MISC, from the right, as the command may hold anything. */
static void parse_task(struct text task, struct perf_header *header)
{
    struct text rest = task;
    struct text word = text_take_last_word(&rest);
    struct text earlier = rest;
    struct text before = text_take_last_word(&earlier);
    if (text_all(word, is_misc_letter) && (is_cpu(before) || text_all(before, is_digit))) {
        task = rest;
        word = text_take_last_word(&rest);
    }
    if (is_cpu(word)) {
        if (!number_parse_integer(text_after(text_head(word, word.size - 1), 1), &header->cpu))
            header->cpu = -1;
        task = rest;
        word = text_take_last_word(&rest);
    }
    header->command = text_trim(parse_ids(word, header) ? rest : task);
}

/* Without a time between them, only its width tells a period from a thread's id. */
static void parse_task_and_period(struct text text, struct perf_header *header)
{
    struct text rest = text_trim_end(text);
    size_t end = rest.size;
    struct text word = text_take_last_word(&rest);
    struct text earlier = rest = text_trim_end(rest);
    struct text before = text_take_last_word(&earlier);
    struct perf_header unused;
    bool follows_ids = is_cpu(before) || (text_contains(before, "/") && parse_ids(before, &unused));
    bool is_wide = end - rest.size >= PERIOD_COLUMNS - !rest.size;
    if (text_all(word, is_digit) && (follows_ids || is_wide) &&
        number_parse_integer(word, &header->period))
        text = rest;
    parse_task(text, header);
}

static bool is_event(struct text word)
{
    return word.size > 1 && text_last(word) == ':' && is_word_character(word.at[0]) &&
           !text_all(text_head(word, word.size - 1), is_digit) &&
           !text_starts(word, "PERF_RECORD_");
}

/* The first word that is a time with perf's six or nine decimals; failing that, with any. */
static struct text find_time(struct text line)
{
    struct text found = {0};
    line = text_head(line, LONGEST_TASK);
    for (size_t end = 0, colon;
         (colon = text_find_byte(text_after(line, end), ':')) != NOT_FOUND;) {
        end += colon + 1;
        size_t start = end - 1;
        while (start > 0 && is_digit(line.at[start - 1]))
            start--;
        size_t decimals = end - 1 - start;
        if (!decimals || start < 2 || line.at[--start] != '.' || !is_digit(line.at[start - 1]))
            continue;
        while (start > 0 && is_digit(line.at[start - 1]))
            start--;
        bool is_word = (!start || is_blank(line.at[start - 1])) &&
                       (end == line.size || is_blank(line.at[end]));
        if (is_word && (decimals >= 6 || !found.size))
            found = text_after(text_head(line, end), start);
        if (is_word && decimals >= 6)
            break;
    }
    return found;
}

/* With no time to go by: the first word after a number or a CPU that ends in a colon. */
static struct text find_event(struct text line)
{
    struct text before = {0};
    for (int i = 0; i < MOST_LEADING_WORDS && line.size; i++) {
        struct text word = text_take_word(&line);
        struct perf_header unused;
        if ((is_event(word) || text_starts(word, "PERF_RECORD_")) &&
            (is_cpu(before) || parse_ids(before, &unused)))
            return word;
        before = word;
    }
    return (struct text){0};
}

static void parse_event(struct text rest, struct perf_header *header)
{
    struct text after = rest;
    struct text word = text_take_word(&after);
    if (is_event(word)) {
        header->event = text_head(word, word.size - 1);
        rest = after;
    }
    header->rest = text_trim_end(rest);
}

static void parse_period_and_event(struct text rest, struct perf_header *header)
{
    struct text after = rest;
    struct text word = text_take_word(&after);
    struct text later = after;
    bool is_address =
        rest.size - after.size >= ADDRESS_COLUMNS && !is_event(text_take_word(&later));
    if (!is_address && text_all(word, is_digit) && number_parse_integer(word, &header->period))
        rest = after;
    parse_event(rest, header);
}

static const struct perf_header empty_header = {
    .pid = UNKNOWN_PID, .tid = UNKNOWN_PID, .cpu = -1, .time_ns = NO_TIME, .period = -1};

bool perf_parse_flat_sample(struct text line, struct perf_header *header)
{
    struct text task = line;
    struct text entry = perf_take_sampled_entry(&task);
    struct text after = entry;
    text_take_word(&after);
    if (text_first(entry) != ' ' || (entry.size - after.size < ADDRESS_COLUMNS && !task.size))
        return false;
    perf_parse_bare_header(task, header);
    header->rest = entry;
    return true;
}

/* With a task before it and a module after it, such a line is not mistaken for an entry. */
static bool parse_sampled_header(struct text line, struct perf_header *header)
{
    return text_last(line) == ')' && perf_parse_flat_sample(line, header) &&
           text_trim(text_between(line.at, header->rest.at)).size;
}

/* perf record --off-cpu stamps its sums with ~0 << 32 nanoseconds, which is no time. */
static bool parse_time(struct text time, int64_t *time_ns)
{
    if (number_parse_decimal(text_head(time, time.size - 1), 9, time_ns))
        return true;
    *time_ns = NO_TIME;
    return text_starts(time, "184467440");
}

bool perf_parse_header(struct text line, struct perf_header *header)
{
    *header = empty_header;
    struct text time = find_time(line);
    struct text anchor = time.size ? time : find_event(line);
    if (!anchor.size)
        return parse_sampled_header(line, header);
    struct text task = text_between(line.at, anchor.at);
    if (!time.size) {
        parse_task_and_period(task, header);
        parse_event(text_after(line, task.size), header);
        return true;
    }
    parse_task(task, header);
    parse_period_and_event(text_after(line, task.size + time.size), header);
    return parse_time(time, &header->time_ns);
}

bool perf_skim_header(struct text line, struct perf_header *header, struct digest *digest)
{
    struct text time = find_time(line);
    if (!time.size || !parse_time(time, &header->time_ns))
        return false;
    struct text task = text_between(line.at, time.at);
    struct text rest = text_trim_start(text_after(line, task.size + time.size));
    struct text period = text_head(rest, text_span(rest, is_digit));
    rest = text_after(rest, period.size);
    if (!number_parse_integer(period, &header->period))
        header->period = -1;
    *digest = (struct digest){hash_text(task), hash_text(rest)};
    return !period.size || (header->period >= 0 && text_first(rest) == ' ');
}

void perf_parse_bare_header(struct text line, struct perf_header *header)
{
    *header = empty_header;
    struct text task = line;
    struct text word = text_take_last_word(&task);
    if (is_event(word))
        header->event = text_head(word, word.size - 1);
    parse_task_and_period(header->event.size ? task : line, header);
}

static bool looks_like_path(struct text text)
{
    return text_first(text) == '/' || text_first(text) == '[';
}

/* Where the "(MODULE)" that ends the text opens, or NOT_FOUND. */
static size_t find_module(struct text text)
{
    if (text_last(text) != ')')
        return NOT_FOUND;
    size_t depth = 0;
    for (size_t i = text.size; i-- > 0;) {
        depth += text.at[i] == ')';
        if (text.at[i] != '(')
            continue;
        bool follows_blank = i == 0 || is_blank(text.at[i - 1]);
        if (follows_blank && looks_like_path(text_after(text, i + 1)))
            return i; /* whose parentheses need not pair up */
        if (--depth == 0 && follows_blank)
            return i;
        if (depth == 0)
            break;
    }
    size_t path = text_find_last(text, " (/");
    return path == NOT_FOUND ? NOT_FOUND : path + 1;
}

static struct text without_offset(struct text text)
{
    struct text rest = text;
    while (is_hex_digit(text_last(rest)))
        rest.size--;
    return rest.size < text.size && text_drop_suffix(&rest, "+0x") ? rest : text;
}

/* "/P/-/-/0": whether a branch was predicted, in a transaction and aborted, and its cycles. */
static bool starts_with_branch_flags(struct text text)
{
    static const char *const predictions[] = {"P", "M", "-", "PN", "MN", "-N", NULL};
    text = text_after(text_head(text, 16), 1);
    return text_is_any(text_take_until(&text, '/'), predictions) &&
           (text_drop_prefix(&text, "-/") || text_drop_prefix(&text, "X/")) &&
           (text_drop_prefix(&text, "-/") || text_drop_prefix(&text, "A/")) &&
           is_digit(text_first(text));
}

/* Where " FROM/TO/P/-/-/0" starts, or NOT_FOUND. Under -F brstacksym those two may hold spaces. */
static size_t find_branches(struct text line)
{
    for (size_t at = 0, slash; (slash = text_find_byte(text_after(line, at), '/')) != NOT_FOUND;) {
        at += slash + 1;
        if (!starts_with_branch_flags(text_after(line, at - 1)))
            continue;
        size_t module_end = text_find_last(text_head(line, at), ") ");
        return module_end != NOT_FOUND ? module_end + 1 : text_find_last(text_head(line, at), " ");
    }
    return NOT_FOUND;
}

static struct text without_trailer(struct text line)
{
    if (text_last(line) == ')')
        return line;
    line = text_head(line, find_branches(line));
    line = text_head(line, text_find(line, " ABI:"));
    return text_head(line, MIN(text_find(line, " ilen: "), text_find(line, " insn: ")));
}

bool perf_is_trailer(struct text line)
{
    return text_first(line) == ' ' && !text_trim(without_trailer(line)).size;
}

bool perf_parse_entry(struct text line, struct perf_entry *entry)
{
    *entry = (struct perf_entry){0};
    struct text address = text_take_word(&line);
    bool is_instruction = address.size == 16 && text_first(line) == '\t'; /* of -F brstackinsn */
    if (is_instruction || !number_parse_hex(address, &entry->address))
        return false;
    line = text_trim(without_trailer(line));
    size_t open = find_module(line);
    if (open != NOT_FOUND) {
        entry->module = without_offset(text_after(text_head(line, line.size - 1), open + 1));
        line = text_trim_end(text_head(line, open));
    }
    entry->is_inlined = text_is(entry->module, "inlined");
    if (entry->is_inlined)
        entry->module.size = 0;
    entry->symbol = without_offset(line);
    return true;
}

struct text perf_take_sampled_entry(struct text *rest)
{
    struct text found = {0};
    for (struct text left = *rest; left.size;) {
        struct text from = left;
        struct text word = text_take_word(&left);
        bool is_padded = from.size - left.size >= ADDRESS_COLUMNS;
        /* The last such, since a data address may come before the sampled one. */
        if (text_all(word, is_hex_digit) && word.size < ADDRESS_COLUMNS &&
            (is_padded || (from.size == rest->size && text_last(*rest) == ')')))
            found = from;
    }
    rest->size -= found.size;
    return found;
}

bool perf_is_source_line(struct text line)
{
    if (!text_starts(line, "  ") || line.size < 3 || is_blank(line.at[2]))
        return false;
    struct text rest = line;
    return !text_all(text_take_word(&rest), is_hex_digit) || !text_trim(rest).size;
}

bool perf_is_header(struct text line, struct perf_header *header)
{
    return text_first(line) != '\t' && !text_starts(line, "# ") && perf_parse_header(line, header);
}

bool perf_starts_with_entry(struct text text)
{
    struct text address = text_head(text_after(text, 1), 16);
    return text_first(text) == '\t' && text_all(text_trim_start(address), is_hex_digit) &&
           (text.size == 17 || is_blank(text_first(text_after(text, 17))));
}

bool perf_is_whole_line(struct text line)
{
    size_t open = find_module(line);
    return text_starts(line, "# ") || text_ends(line, " (inlined)") ||
           (open != NOT_FOUND && looks_like_path(text_after(line, open + 1)));
}
