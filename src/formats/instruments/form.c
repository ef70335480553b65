/*
 * form.template is a keyed archive whose classes store their fields by position, as $0, $1 and so
 * on. The three that matter are found by class, wherever they hang in the graph:
 *
 *     PFTSymbolData  name, source path, owner, flags, N, N times (address, line), start, size
 *     PFTOwnerData   name, path, flags, process id
 *     XRThread       thread id, ?, ?, ?, a dictionary of names
 */
#include "formats/instruments/form.h"

#include "base/number.h"
#include "base/search.h"
#include "parse/plist.h"
#include "shapes/native.h"
#include "shapes/xcode.h"

#define KERNEL_PID 0

/* Objects may share their members and strings, but no real archive does so this much. */
#define MOST_WORK_PER_BYTE 256

enum {
    SYMBOL_NAME,
    SYMBOL_SOURCE,
    SYMBOL_OWNER,
    SYMBOL_ADDRESS_COUNT = 4,
    SYMBOL_ADDRESSES,
};

struct unarchiver {
    struct form *form;
    struct plist plist;
    struct reader *reader;
    ARRAY(struct plist_value) fields; /* of the object at hand, by position */
    struct buffer name, file, module;
};

static void gather_fields(struct unarchiver *from, struct plist_value object)
{
    from->fields.count = 0;
    ARRAY_EXTEND(from->fields, (size_t)object.number + SYMBOL_ADDRESSES + 2);
    for (uint64_t i = 0; i < object.number; i++) {
        struct text key = plist_key(&from->plist, object, i).bytes;
        uint64_t position;
        if (text_drop_prefix(&key, "$") && number_parse_unsigned(key, &position) &&
            position < object.number)
            from->fields.at[position] = plist_item(&from->plist, object, i);
    }
}

static void read_symbol(struct unarchiver *from, struct plist_value object)
{
    const struct plist *plist = &from->plist;
    struct profile *profile = from->reader->profile;
    gather_fields(from, object);
    const struct plist_value *fields = from->fields.at;
    uint64_t pid = plist_get(plist, fields[SYMBOL_OWNER], "$3").number;
    struct frame_texts texts = {
        .name = plist_string(plist, fields[SYMBOL_NAME], &from->name),
        .file = plist_string(plist, fields[SYMBOL_SOURCE], &from->file),
        .module = plist_string(plist, plist_get(plist, fields[SYMBOL_OWNER], "$1"), &from->module),
        .kind = pid == KERNEL_PID ? FRAME_KERNEL : FRAME_NATIVE,
    };
    uint32_t function = native_frame(from->reader, texts);

    const struct plist_value *pair = fields + SYMBOL_ADDRESSES;
    uint64_t count = MIN(fields[SYMBOL_ADDRESS_COUNT].number, object.number / 2);
    for (; count--; pair += 2) {
        struct frame frame = profile->frames.at[function];
        frame.line = (uint32_t)pair[1].number;
        frame.address = pair[0].number;
        ARRAY_PUSH(
            from->form->addresses,
            (struct form_range){pid, pair[0].number, 1, profile_intern_frame(profile, frame)});
    }
    ARRAY_PUSH(from->form->functions,
               (struct form_range){pid, pair[0].number, pair[1].number, function});
}

static void read_thread(struct unarchiver *from, struct plist_value object)
{
    const struct plist *plist = &from->plist;
    struct plist_value names = plist_get(plist, object, "$4");
    struct thread_label label;
    xcode_parse_thread(
        plist_string(plist, plist_get_archived(plist, names, "overrideName"), &from->name), &label);
    label.process = plist_string(plist, plist_get_archived(plist, names, "execName"), &from->file);
    uint64_t pid = plist_get_archived(plist, names, "pid").number;
    uint64_t tid = plist_get(plist, object, "$0").number;
    map_put(&from->form->threads, tid,
            profile_thread(from->reader->profile, (int64_t)pid, (int64_t)tid, label.name,
                           label.process));
}

static int by_place(const void *left, const void *right, void *context)
{
    const struct form_range *a = left, *b = right;
    (void)context;
    return a->pid != b->pid ? COMPARE(a->pid, b->pid) : COMPARE(a->start, b->start);
}

int form_read(struct form *form, struct reader *reader, struct text bytes)
{
    struct unarchiver from = {.form = form, .reader = reader};
    bool is_sound = plist_open_archive(&from.plist, bytes);
    uint64_t work = 0;
    for (uint64_t i = 0; is_sound && i < from.plist.objects.number; i++) {
        struct plist_value object = plist_item(&from.plist, from.plist.objects, i);
        if (object.type != PLIST_DICTIONARY)
            continue;
        from.name.size = from.file.size = from.module.size = 0;
        struct text class_name = plist_class(&from.plist, object);
        if (text_is(class_name, "PFTSymbolData"))
            read_symbol(&from, object);
        else if (text_is(class_name, "XRThread"))
            read_thread(&from, object);
        work += object.number * sizeof object + from.name.size + from.file.size + from.module.size;
        is_sound = work / MOST_WORK_PER_BYTE <= bytes.size;
    }
    ARRAY_SORT(form->functions, by_place, NULL);
    ARRAY_SORT(form->addresses, by_place, NULL);
    ARRAY_RELEASE(from.fields);
    buffer_release(&from.name);
    buffer_release(&from.file);
    buffer_release(&from.module);
    return is_sound ? 0 : reader_fail(reader, "its form.template is damaged");
}

static uint32_t search(const struct form_range *ranges, size_t count, uint64_t pid,
                       uint64_t address)
{
    struct form_range wanted = {.pid = pid, .start = address};
    size_t after = search_count_up_to(ranges, count, sizeof *ranges, by_place, &wanted);
    const struct form_range *range = after ? &ranges[after - 1] : NULL;
    return range && range->pid == pid && address - range->start < range->size ? range->frame
                                                                              : NO_ID;
}

uint32_t form_frame(const struct form *form, uint64_t pid, uint64_t address)
{
    const uint64_t owners[] = {pid, KERNEL_PID};
    uint32_t frame = NO_ID;
    for (size_t i = 0; i < COUNT_OF(owners) && frame == NO_ID; i++) {
        frame = search(form->addresses.at, form->addresses.count, owners[i], address);
        if (frame == NO_ID)
            frame = search(form->functions.at, form->functions.count, owners[i], address);
    }
    return frame;
}

void form_release(struct form *form)
{
    ARRAY_RELEASE(form->functions);
    ARRAY_RELEASE(form->addresses);
    map_release(&form->threads);
}
