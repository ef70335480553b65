#include "model/frame.h"

static const struct {
    const char *name, *suffix;
} kinds[FRAME_KIND_COUNT] = {
    [FRAME_UNKNOWN] = {"", ""},
    [FRAME_NATIVE] = {"native", ""},
    [FRAME_KERNEL] = {"kernel", "_[k]"},
    [FRAME_JIT] = {"jit", "_[j]"},
    [FRAME_INTERPRETED] = {"interpreted", ""},
    [FRAME_INLINED] = {"inlined", "_[i]"},
    [FRAME_WAKER] = {"waker", "_[w]"},
};

const char *frame_kind_name(enum frame_kind kind)
{
    return kinds[kind].name;
}

enum frame_kind frame_kind_named(struct text name)
{
    for (enum frame_kind kind = 0; kind < FRAME_KIND_COUNT; kind++)
        if (text_is(name, kinds[kind].name))
            return kind;
    return FRAME_UNKNOWN;
}

const char *frame_kind_suffix(enum frame_kind kind)
{
    return kinds[kind].suffix;
}

enum frame_kind frame_kind_of_suffix(struct text name)
{
    for (enum frame_kind kind = 0; text_last(name) == ']' && kind < FRAME_KIND_COUNT; kind++)
        if (*kinds[kind].suffix && text_ends(name, kinds[kind].suffix))
            return kind;
    return FRAME_UNKNOWN;
}

struct text frame_bare_name(struct text name)
{
    text_drop_suffix(&name, frame_kind_suffix(frame_kind_of_suffix(name)));
    return name;
}
