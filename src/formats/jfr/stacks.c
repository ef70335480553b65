#include "formats/jfr/stacks.h"

#include "shapes/java/names.h"
#include "shapes/native.h"

/* What async-profiler gives a function that is not Java's. Its "class" is then its library. */
#define NATIVE_DESCRIPTOR "()L;"

struct text jfr_class_name(struct jfr_stacks *stacks, struct jfr_value type)
{
    stacks->name.size = 0;
    java_add_class_name(&stacks->name, jfr_text(stacks->chunk, type));
    return buffer_text(&stacks->name);
}

static uint32_t make_method(struct jfr_stacks *stacks, const struct jfr_constant *method)
{
    struct jfr_chunk *chunk = stacks->chunk;
    struct jfr_record record;
    jfr_read_constant(chunk, method, &record);
    struct text name = jfr_text(chunk, jfr_get(&record, JFR_NAME));
    struct text owner = jfr_text(chunk, jfr_get(&record, JFR_TYPE));
    struct text descriptor = jfr_text(chunk, jfr_get(&record, JFR_DESCRIPTOR));
    if (!name.size || !owner.size || text_is(descriptor, NATIVE_DESCRIPTOR))
        return native_frame(stacks->reader, (struct frame_texts){.name = name, .module = owner});
    struct text type = jfr_class_name(stacks, jfr_get(&record, JFR_TYPE));
    size_t package = text_find_last(type, ".");
    struct java_place place = {.owner = owner,
                               .method = name,
                               .module = text_head(type, package == NOT_FOUND ? 0 : package)};
    return java_frame(stacks->reader->profile, &place);
}

static enum frame_kind kind_named(struct text description)
{
    if (text_is(description, "Interpreted"))
        return FRAME_INTERPRETED;
    if (text_ends(description, " compiled"))
        return FRAME_JIT;
    if (text_is(description, "Inlined"))
        return FRAME_INLINED;
    if (text_is(description, "Kernel"))
        return FRAME_KERNEL;
    if (text_is(description, "Native") || text_is(description, "C++"))
        return FRAME_NATIVE;
    return FRAME_UNKNOWN;
}

/* A constant is made into one thing, so one that a file also uses as another is missing there. */
static struct jfr_constant *find(struct jfr_stacks *stacks, struct jfr_value value)
{
    struct jfr_constant *constant = jfr_constant(stacks->chunk, value);
    bool is_free = constant && constant->made_for == JFR_IGNORED;
    return is_free || (constant && constant->made_for == value.field->role) ? constant : NULL;
}

static void remember(struct jfr_constant *constant, enum jfr_role role, uint32_t made)
{
    constant->made_for = role;
    constant->made = made;
}

static uint32_t make_frame(struct jfr_stacks *stacks, const struct jfr_record *record)
{
    struct profile *profile = stacks->reader->profile;
    struct jfr_constant *method = find(stacks, jfr_get(record, JFR_METHOD));
    if (!method)
        return profile_named_frame(profile, TEXT("[unknown]"));
    if (method->made_for != JFR_METHOD)
        remember(method, JFR_METHOD, make_method(stacks, method));
    if (!(profile->keep & KEEP_SOURCE))
        return method->made;
    struct frame frame = profile->frames.at[method->made];
    uint64_t line = jfr_get(record, JFR_LINE).number;
    frame.line = line <= INT32_MAX ? (uint32_t)line : 0;
    frame.kind = kind_named(jfr_text(stacks->chunk, jfr_get(record, JFR_TYPE)));
    return profile_intern_frame(profile, frame);
}

static uint32_t make_stack(struct jfr_stacks *stacks, const struct jfr_constant *trace)
{
    struct jfr_record record;
    jfr_read_constant(stacks->chunk, trace, &record);
    if (jfr_get(&record, JFR_TRUNCATED).number)
        reader_warn(stacks->reader, "the recorder left out the outer frames of a deep stack; "
                                    "raise -XX:FlightRecorderOptions:stackdepth");
    struct jfr_value frames = jfr_get(&record, JFR_FRAMES);
    if (!frames.field || !frames.field->is_array || frames.field->is_constant)
        return ROOT_NODE;
    struct cursor cursor = jfr_cursor(stacks->chunk, frames.at);
    stacks->frames.count = 0;
    for (uint64_t left = jfr_varint(&cursor); left && !cursor.failed; left--) {
        jfr_read_record(&stacks->chunk->types, frames.field->type, &cursor, &record);
        uint32_t frame = make_frame(stacks, &record);
        ARRAY_PUSH(stacks->frames, frame);
    }
    return profile_reversed_stack(stacks->reader->profile, ROOT_NODE, stacks->frames.at,
                                  stacks->frames.count);
}

uint32_t jfr_stack_node(struct jfr_stacks *stacks, struct jfr_value trace)
{
    struct jfr_constant *constant = find(stacks, trace);
    if (!constant)
        return trace.number ? NO_ID : ROOT_NODE;
    if (constant->made_for != JFR_STACK_TRACE)
        remember(constant, JFR_STACK_TRACE, make_stack(stacks, constant));
    return constant->made;
}

uint32_t jfr_thread(struct jfr_stacks *stacks, struct jfr_value thread)
{
    struct profile *profile = stacks->reader->profile;
    struct jfr_constant *constant = profile->keep & KEEP_THREADS ? find(stacks, thread) : NULL;
    if (!constant)
        return NO_THREAD;
    if (constant->made_for != JFR_THREAD) {
        struct jfr_record record;
        jfr_read_constant(stacks->chunk, constant, &record);
        /* A virtual thread has no id from the system. */
        uint64_t tid = jfr_get(&record, JFR_OS_THREAD_ID).number;
        tid = tid ? tid : jfr_get(&record, JFR_JAVA_THREAD_ID).number;
        struct text name = jfr_text(stacks->chunk, thread);
        remember(constant, JFR_THREAD,
                 profile_thread(profile, stacks->pid, (int64_t)tid, name, TEXT("")));
    }
    return constant->made;
}

void jfr_stacks_release(struct jfr_stacks *stacks)
{
    ARRAY_RELEASE(stacks->frames);
    buffer_release(&stacks->name);
}
