#include "shapes/dotnet/names.h"

#include "base/number.h"
#include "shapes/dotnet/waits.h"
#include "shapes/native.h"
#include "symbols/spelling.h"

#include <strings.h>

enum label_role {
    LABEL_CODE,
    LABEL_PROCESS,
    LABEL_THREAD,
    LABEL_GROUP, /* sorts the threads of a process */
    LABEL_BROKEN,
    LABEL_STATE,
    LABEL_TYPE,
    LABEL_LARGE, /* below a type: it went to the large object heap */
};

struct thread_state {
    const char *name;
    enum {
        STATE_RUNS,
        STATE_MAY_WAIT,
        STATE_WAITS,
    } activity;
    enum wait_kind wait; /* unknown where only the stack can tell */
};

static const struct thread_state states[] = {
    {"CPU_TIME", STATE_RUNS, WAIT_UNKNOWN},
    {"UNMANAGED_CODE_TIME", STATE_MAY_WAIT, WAIT_UNKNOWN},
    {"BLOCKED_TIME", STATE_WAITS, WAIT_UNKNOWN},
    {"UNKNOWN_ASYNC", STATE_WAITS, WAIT_UNKNOWN},
    {"AWAIT_TIME", STATE_WAITS, WAIT_CONDITION},
    {"DISK_TIME", STATE_WAITS, WAIT_IO},
    {"NETWORK_TIME", STATE_WAITS, WAIT_IO},
    {"HARD_FAULT", STATE_WAITS, WAIT_IO},
    {"READIED_TIME", STATE_WAITS, WAIT_CPU},
};

struct perfview_label {
    enum label_role role;
    uint32_t frame;                   /* NO_ID until it is needed */
    int64_t id;                       /* of a process or a thread */
    struct text name;                 /* of a process, a thread, a state or a type */
    const struct thread_state *state; /* or NULL */
};

static bool drop_suffix_in_any_case(struct text *text, const char *suffix)
{
    size_t size = strlen(suffix);
    if (text->size <= size || strncasecmp(text->at + text->size - size, suffix, size) != 0)
        return false;
    text->size -= size;
    return true;
}

struct text dotnet_module_name(struct text path)
{
    struct text name = text_basename(path);
    if (!drop_suffix_in_any_case(&name, ".dll"))
        drop_suffix_in_any_case(&name, ".exe");
    return name;
}

bool dotnet_spell_perf_symbol(struct buffer *out, struct text symbol, struct text *module)
{
    /* The return type may name assemblies too, but with no space after the bracket. */
    size_t method_start = text_find(symbol, "::");
    struct text owner = text_head(symbol, method_start);
    size_t module_end = text_find_last(owner, "] ");
    size_t module_start = text_find_last(text_head(owner, module_end), " [");
    struct text method = text_after(symbol, method_start);
    size_t arguments = text_find_byte(method, '(');
    if (module_end == NOT_FOUND || module_start == NOT_FOUND || arguments == NOT_FOUND)
        return false;
    *module = text_after(text_head(owner, module_end), module_start + 2);
    buffer_add(out, text_after(owner, module_end + 2));
    buffer_add_byte(out, '.');
    buffer_add(out, text_after(text_head(method, arguments), 2));
    return true;
}

/* "Thread (4101) CPU=12ms (Startup Thread)" */
static bool parse_thread(struct text text, struct perfview_label *label)
{
    if (!text_drop_prefix(&text, "Thread (") || text_find_byte(text, ')') == NOT_FOUND ||
        !number_parse_integer(text_take_until(&text, ')'), &label->id))
        return false;
    text_take_until(&text, '(');
    text_drop_suffix(&text, ")");
    label->name = text;
    return true;
}

/* "Process64 shop (4100) Args: --port 80" */
static bool parse_process(struct text text, struct perfview_label *label)
{
    if (!text_drop_prefix(&text, "Process64 ") && !text_drop_prefix(&text, "Process32 ") &&
        !text_drop_prefix(&text, "Process "))
        return false;
    text = text_head(text, text_find(text, " Args:"));
    size_t id_start = text_find_last(text, "(");
    if (id_start == NOT_FOUND || !text_drop_suffix(&text, ")") ||
        !number_parse_integer(text_after(text, id_start + 1), &label->id))
        return false;
    label->name = text_trim(text_head(text, id_start));
    return true;
}

bool perfview_is_root_name(struct text name)
{
    struct perfview_label label;
    return parse_thread(name, &label) || parse_process(name, &label);
}

static struct perfview_label classify(struct text text)
{
    static const char *const groups[] = {"(Non-Activities)", "(Activities)", "Threads", NULL};
    struct perfview_label label = {.role = LABEL_CODE, .frame = NO_ID, .name = text};
    for (size_t i = 0; i < COUNT_OF(states); i++)
        if (text_is(text_head(text, text_find(text, " (")), states[i].name))
            label.state = &states[i];
    if (parse_thread(text, &label))
        label.role = LABEL_THREAD;
    else if (parse_process(text, &label))
        label.role = LABEL_PROCESS;
    else if (text_is_any(text, groups))
        label.role = LABEL_GROUP;
    else if (text_is(text, "BROKEN"))
        label.role = LABEL_BROKEN;
    else if (label.state)
        label.role = LABEL_STATE;
    else if (text_is(text, "LargeObject"))
        label.role = LABEL_LARGE;
    else if (text_drop_prefix(&label.name, "Type "))
        label.role = LABEL_TYPE;
    return label;
}

static void keep_arguments(struct perfview_names *names, struct text process)
{
    struct text who = text_head(process, text_find(process, " Args:"));
    struct text arguments = text_trim(text_after(process, who.size + strlen(" Args:")));
    text_take_word(&who);
    buffer_set(&names->scratch, TEXT("arguments of "));
    buffer_add(&names->scratch, text_trim(who));
    profile_add_fact(names->reader->profile, buffer_text(&names->scratch), arguments);
}

uint32_t perfview_label(struct perfview_names *names, struct text module, struct text name)
{
    if (module.size) {
        buffer_set(&names->scratch, module);
        buffer_add_byte(&names->scratch, '!');
        buffer_add(&names->scratch, name);
        name = buffer_text(&names->scratch);
    }
    uint32_t id = pool_intern(&names->texts, name.size ? name : TEXT("?!?"));
    if (id >= names->labels.count) {
        ARRAY_EXTEND(names->labels, (size_t)id + 1);
        names->labels.at[id] = classify(pool_text(&names->texts, id));
        if (names->labels.at[id].role == LABEL_PROCESS)
            keep_arguments(names, pool_text(&names->texts, id));
    }
    return id;
}

/* A ! also turns up in generic parameters, in operator!= and in the prose of scripts' frames. */
static bool is_module(struct text path)
{
    struct text name = text_basename(path);
    for (const char *sign = "(<[:"; *sign; sign++)
        if (text_find_byte(name, *sign) != NOT_FOUND)
            return false;
    return name.size && !text_contains(path, "\"") && !text_contains(path, ": ") &&
           !text_is(name, "operator");
}

static uint32_t spell(struct reader *reader, struct text text)
{
    struct profile *profile = reader->profile;
    size_t mark = text_find_byte(text, '!');
    if (mark == NOT_FOUND || !is_module(text_head(text, mark)))
        return profile_named_frame(profile, text);
    struct text module = dotnet_module_name(text_head(text, mark));
    struct text method = text_after(text, mark + 1);
    if (text_is(module, "?"))
        module = TEXT("");
    enum frame_kind kind =
        text_is(module, "ntoskrnl") || text_ends(module, ".sys") ? FRAME_KERNEL : FRAME_UNKNOWN;
    uint64_t address = 0;
    if (!method.size || text_is(method, "?") ||
        (text_starts(method, "0x") && number_parse_hex(method, &address)))
        return native_frame(
            reader, (struct frame_texts){.address = address, .kind = kind, .module = module});

    size_t tier_end = text_first(method) == '[' ? text_find_byte(method, ']') : NOT_FOUND;
    if (tier_end < method.size - 1)
        method = text_after(method, tier_end + 1);
    struct frame_texts frame = {
        .name = symbol_without_arguments(method), .module = module, .kind = kind};
    /* PerfView gives managed methods their arguments, and native functions none. */
    if (kind == FRAME_UNKNOWN && frame.name.size < method.size)
        frame.kind = FRAME_JIT;
    if (frame.name.size < method.size)
        frame.traits = FUNCTION_HAS_OVERLOADS;
    return profile_frame(profile, &frame);
}

static uint32_t child(struct perfview_names *names, uint32_t node, uint32_t label)
{
    struct profile *profile = names->reader->profile;
    uint32_t *frame = &names->labels.at[label].frame;
    if (*frame == NO_ID)
        *frame = spell(names->reader, pool_text(&names->texts, label));
    return profile_child(profile, node, *frame);
}

struct perfview_place perfview_descend(struct perfview_names *names, struct perfview_place place,
                                       uint32_t label)
{
    enum label_role role = names->labels.at[label].role;
    if (role == LABEL_LARGE && place.leaf) {
        place.is_large = true;
        return place;
    }
    /* With more below it, a state or a type is a frame like any other. */
    if (place.leaf)
        place.node = child(names, place.node, place.leaf);
    place.leaf = 0;
    place.is_large = false;
    bool is_at_root = place.node == ROOT_NODE;
    if (role == LABEL_THREAD)
        place.thread = label;
    else if (role == LABEL_PROCESS && is_at_root)
        place.process = label;
    else if (role == LABEL_BROKEN)
        place.is_broken = true;
    else if ((role == LABEL_STATE || role == LABEL_TYPE) && (!is_at_root || place.thread))
        place.leaf = label;
    else if (role != LABEL_GROUP || !is_at_root || !place.process)
        place.node = child(names, place.node, label);
    return place;
}

static enum wait_kind wait_at(struct perfview_names *names, struct perfview_place place)
{
    const struct thread_state *state = place.leaf ? names->labels.at[place.leaf].state : NULL;
    if (!state || state->activity == STATE_RUNS)
        return WAIT_UNKNOWN;
    names->blocking.profile = names->reader->profile;
    names->blocking.rules = dotnet_waits;
    return state->wait ? state->wait : blocking_kind(&names->blocking, place.node);
}

bool perfview_is_waiting(struct perfview_names *names, struct perfview_place place)
{
    const struct thread_state *state = place.leaf ? names->labels.at[place.leaf].state : NULL;
    return state && (state->activity == STATE_WAITS || wait_at(names, place));
}

uint32_t perfview_cell(struct perfview_names *names, struct perfview_place place, uint64_t position)
{
    static const struct perfview_label none = {.id = UNKNOWN_PID};
    const struct perfview_label *process = place.process ? &names->labels.at[place.process] : &none;
    const struct perfview_label *thread = place.thread ? &names->labels.at[place.thread] : &none;
    const struct perfview_label *leaf = place.leaf ? &names->labels.at[place.leaf] : &none;
    struct reader *reader = names->reader;
    names->has_types |= leaf->role == LABEL_TYPE;
    if (!(reader->profile->keep & (KEEP_METADATA | KEEP_THREADS)))
        return profile_cell(reader->profile, place.node, NO_THREAD);
    if (reader_wants_metadata(reader)) {
        object_add_text(&names->metadata, leaf->role == LABEL_TYPE ? "type" : "state", leaf->name);
        waiting_add_label(&names->metadata, wait_at(names, place));
        object_add_text(&names->metadata, "heap", place.is_large ? TEXT("large") : TEXT(""));
        object_add_text(&names->metadata, "stack", place.is_broken ? TEXT("broken") : TEXT(""));
    }
    uint32_t thread_id =
        profile_thread(reader->profile, process->id, thread->id, thread->name, process->name);
    return reader_cell(reader, place.node, thread_id, object_finish(&names->metadata), position);
}

void perfview_names_release(struct perfview_names *names)
{
    pool_release(&names->texts);
    ARRAY_RELEASE(names->labels);
    blocking_release(&names->blocking);
    object_release(&names->metadata);
    buffer_release(&names->scratch);
}
