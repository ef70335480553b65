/*
 * What `memray transform csv` writes: see reporters/transform.py in memray.
 *
 *     allocator,num_allocations,size,tid,thread_name,stack_trace
 *     MALLOC,1,3000001,1,0x1 (packer),run;shop.py;20|main;shop.py;36|<module>;shop.py;42
 *
 * The rows are what was allocated at the peak, or with --leaks at the end; the file does not say
 * which. A stack starts at its leaf. With --native it has C++ names, such as "operator|".
 */
#include "base/number.h"
#include "formats/format.h"
#include "shapes/python.h"
#include "shapes/sheet.h"
#include "shapes/stacks/stack.h"

struct allocations {
    struct sheet sheet;
    struct stack stack;
    size_t allocator, allocations, size, tid, thread_name, stack_trace; /* columns */
    uint32_t bytes, objects;
    struct object metadata;
};

static bool is_header(const struct csv *header)
{
    return sheet_find(header, "num_allocations") != NOT_FOUND &&
           sheet_find(header, "size") != NOT_FOUND &&
           sheet_find(header, "stack_trace") != NOT_FOUND;
}

/* Up to the first "|" that follows a line's number. Rust has "[u8; 4]" in its names. */
static struct text take_frame(struct text *rest)
{
    struct text all = *rest;
    for (;;) {
        struct text piece = text_take_until(rest, '|');
        struct text line = text_after(text_after(piece, text_find_last(piece, ";")), 1);
        int64_t number;
        if (!rest->size || number_parse_integer(line, &number))
            return text_between(all.at, piece.at + piece.size);
    }
}

static struct text take_last_field(struct text *rest)
{
    size_t separator = text_find_last(*rest, ";");
    struct text field = text_after(text_after(*rest, separator), 1);
    *rest = text_head(*rest, separator == NOT_FOUND ? 0 : separator);
    return field;
}

static uint32_t parse_frame(struct stack *stack, struct text text)
{
    struct frame_texts frame = {0};
    if (!number_parse_integer(take_last_field(&text), &frame.line))
        return NO_ID;
    frame.file = take_last_field(&text);
    frame.name = text;
    return frame.name.size ? python_frame(stack->reader, frame) : NO_ID;
}

/* The name is "0x1", "0x1 (packer)" or, for the id -1, "merged thread". */
static uint32_t thread_of(struct allocations *rows)
{
    struct text name = sheet_text(&rows->sheet, rows->thread_name);
    int64_t tid;
    if (!number_parse_integer(sheet_text(&rows->sheet, rows->tid), &tid) || tid < 0)
        return NO_THREAD;
    if (text_starts(name, "0x")) {
        text_take_until(&name, '(');
        text_drop_suffix(&name, ")");
    }
    return profile_thread(rows->sheet.reader->profile, UNKNOWN_PID, tid, name, TEXT(""));
}

static int add_row(struct allocations *rows)
{
    struct sheet *sheet = &rows->sheet;
    struct reader *reader = sheet->reader;
    int64_t bytes;
    int64_t objects;
    if (rows->tid != NOT_FOUND && !sheet_text(sheet, rows->tid).size) {
        reader_warn(reader, "skipped a row without a thread, such as a spreadsheet's total");
        return 0;
    }
    if (sheet_count(sheet, rows->size, &bytes) || sheet_count(sheet, rows->allocations, &objects))
        return -1;
    for (struct text rest = sheet_text(sheet, rows->stack_trace); rest.size;)
        if (!stack_add_line(&rows->stack, take_frame(&rest)))
            return sheet_refuse(sheet, rows->stack_trace, "a list of function;file;line");
    object_add_text(&rows->metadata, "allocator", sheet_text(sheet, rows->allocator));
    uint32_t cell = reader_cell(reader, stack_take_node(&rows->stack, ROOT_NODE), thread_of(rows),
                                object_finish(&rows->metadata), reader->input->line);
    profile_add(reader->profile, cell, rows->bytes, bytes, NO_TIME);
    profile_add(reader->profile, cell, rows->objects, objects, NO_TIME);
    return 0;
}

static int read_memray(struct reader *reader)
{
    struct allocations rows = {.stack = {.reader = reader, .parse = parse_frame}};
    struct sheet *sheet = &rows.sheet;
    rows.bytes = profile_metric(reader->profile, TEXT("inuse_space"), UNIT_BYTES);
    rows.objects = profile_metric(reader->profile, TEXT("inuse_objects"), UNIT_COUNT);
    reader->profile->is_order_lost = true;
    int status = sheet_open(sheet, reader, is_header, "num_allocations, size and stack_trace");
    if (!status) {
        rows.allocator = sheet_find(&sheet->header, "allocator");
        rows.allocations = sheet_find(&sheet->header, "num_allocations");
        rows.size = sheet_find(&sheet->header, "size");
        rows.tid = sheet_find(&sheet->header, "tid");
        rows.thread_name = sheet_find(&sheet->header, "thread_name");
        rows.stack_trace = sheet_find(&sheet->header, "stack_trace");
        sheet_study(sheet, rows.size, true);
        sheet_study(sheet, rows.allocations, true);
        sheet->least_fields = MAX(sheet->least_fields, rows.stack_trace + 1);
    }
    while (!status && sheet_next(sheet))
        status = add_row(&rows);
    sheet_release(sheet);
    stack_release(&rows.stack);
    object_release(&rows.metadata);
    return reader->error->failed ? -1 : status;
}

static enum bid bid_memray(const struct probe *probe)
{
    return sheet_bid(probe, is_header);
}

const struct format memray_format = {
    .name = "memray",
    .summary = "Python's allocations, as `memray transform csv` writes them",
    .bid = bid_memray,
    .takes_carriage_returns = true,
    .ends_every_line = true,
    .read = read_memray,
};
