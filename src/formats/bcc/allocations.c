/*
 *     8192 bytes allocated at:                               mallocstacks
 *         pool_grow+0x17
 *
 *     [11:16:33] Top 10 stacks with outstanding allocations:  memleak
 *         80 bytes in 5 allocations from stack
 *             main+0x6d [demo]
 *
 * memleak reports all that is outstanding again and again, so only its last report counts.
 */
#include "formats/bcc/allocations.h"

#include "base/number.h"
#include "formats/bcc/frames.h"

struct allocation_site {
    uint32_t node;
    int64_t bytes, count; /* mallocstacks gives no count */
};

struct report {
    struct reader *reader;
    struct stack stack;
    ARRAY(struct allocation_site) sites;
    bool is_open;        /* frames belong to the last site */
    bool is_outstanding; /* memleak's */
    int64_t most_sites;  /* that memleak lists, or 0 */
};

static bool parse_title(struct text line, int64_t *most_sites)
{
    return text_drop_suffix(&line, " stacks with outstanding allocations:") &&
           number_parse_integer(text_take_last_word(&line), most_sites);
}

static bool parse_site(struct text line, struct allocation_site *site)
{
    *site = (struct allocation_site){0};
    if (!number_parse_integer(text_take_word(&line), &site->bytes))
        return false;
    return text_is(line, " bytes allocated at:") ||
           (text_drop_prefix(&line, " bytes in ") &&
            number_parse_integer(text_take_word(&line), &site->count) &&
            text_is(line, " allocations from stack"));
}

bool bcc_has_allocations(struct text head)
{
    bool follows_site = false;
    while (head.size) {
        struct text line = text_trim_end(text_take_line(&head));
        struct allocation_site site;
        int64_t most_sites;
        if (parse_title(line, &most_sites) || (follows_site && is_blank(text_first(line))))
            return true;
        text_drop_prefix(&line, "^C");
        if (line.size)
            follows_site = parse_site(line, &site);
    }
    return false;
}

static void close_site(struct report *report)
{
    if (report->is_open)
        ARRAY_LAST(report->sites).node = stack_take_node(&report->stack, ROOT_NODE);
    report->is_open = false;
}

static void read_line(struct report *report, struct text line)
{
    struct allocation_site site;
    text_drop_prefix(&line, "^C");
    struct text content = text_trim(line);
    if (parse_title(content, &report->most_sites)) {
        close_site(report);
        if (report->is_outstanding)
            reader_warn(report->reader, "memleak reported again; only its last report is read");
        report->is_outstanding = true;
        report->sites.count = 0;
    } else if (parse_site(content, &site)) {
        close_site(report);
        report->is_outstanding |= site.count != 0;
        report->is_open = true;
        ARRAY_PUSH(report->sites, site);
    } else if (content.size && (!is_blank(text_first(line)) || text_starts(content, "addr = "))) {
        close_site(report);
    } else if (report->is_open) {
        stack_add_line(&report->stack, content);
    }
}

static void add_sites(struct report *report)
{
    struct profile *profile = report->reader->profile;
    uint32_t bytes = profile_metric(
        profile, report->is_outstanding ? TEXT("leaked") : TEXT("alloc"), UNIT_BYTES);
    for (size_t i = 0; i < report->sites.count; i++) {
        struct allocation_site site = report->sites.at[i];
        uint32_t cell = profile_cell(profile, site.node, NO_THREAD);
        profile_add(profile, cell, bytes, site.bytes, NO_TIME);
        if (report->is_outstanding)
            profile_add(profile, cell, profile_metric(profile, TEXT("leaked-blocks"), UNIT_COUNT),
                        site.count, NO_TIME);
    }
    if (report->most_sites > 0 && report->sites.count >= (uint64_t)report->most_sites)
        reader_warn(report->reader, "memleak lists only the %zu largest stacks; its -T lists more",
                    report->sites.count);
}

int bcc_read_allocations(struct reader *reader)
{
    struct report report = {.reader = reader,
                            .stack = {.reader = reader, .parse = bcc_parse_frame}};
    reader->profile->is_order_lost = true;
    for (struct text line; input_line(reader->input, &line);)
        read_line(&report, line);
    if (report.is_open && !stack_depth(&report.stack))
        reader_warn(reader, "the last allocations have no stack; is the text cut short?");
    stack_check_last(&report.stack, false);
    close_site(&report);
    add_sites(&report);
    stack_release(&report.stack);
    ARRAY_RELEASE(report.sites);
    return 0;
}
