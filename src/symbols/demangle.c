/*
 * Both manglings can refer back to what they have said, so a few hundred bytes can describe a name
 * of terabytes. The demanglers cannot be told to stop; a jump out of their callback does it.
 */
#include "symbols/demangle.h"

#ifdef HAVE_LIBIBERTY

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <setjmp.h>

#define LONGEST_MANGLED 4096
#define LONGEST_MANGLED_CXX 1024 /* libiberty's own limit, which guards its stack */
#define MOST_GROWTH 256          /* bytes of a name for each byte of its symbol */

typedef int demangler(const char *mangled, int options, demangle_callbackref add, void *sink);

struct sink {
    struct buffer *out;
    size_t most_size;
    jmp_buf escape;
};

static void add_piece(const char *piece, size_t size, void *context)
{
    struct sink *sink = context;
    if (sink->out->size + size > sink->most_size)
        longjmp(sink->escape, 1);
    buffer_add(sink->out, (struct text){piece, size});
}

static bool try_demangler(struct buffer *out, demangler *demangle, const char *mangled)
{
    const size_t start = out->size;
    struct sink sink = {.out = out, .most_size = start + MOST_GROWTH * strlen(mangled)};
    if (setjmp(sink.escape) == 0) {
        if (demangle(mangled, 0, add_piece, &sink))
            return true;
    }
    out->size = start;
    return false;
}

/*
 * FG or DG and a number open a list of that many lifetimes, which the demangler counts through even
 * where it prints nothing. The same letters are common inside identifiers. Spoiling the G harms
 * only the first kind, so a symbol that still demangles has no such list of more than a few.
 */
static bool has_long_lifetime_list(struct buffer *out, const char *mangled)
{
    char spoilt[LONGEST_MANGLED + 1];
    bool is_spoilt = false;
    memcpy(spoilt, mangled, strlen(mangled) + 1);
    for (char *at = strchr(spoilt, 'G'); at; at = strchr(at + 1, 'G')) {
        if ((at[-1] == 'F' || at[-1] == 'D') && strcspn(at + 1, "_") > 1) {
            *at = 'Z';
            is_spoilt = true;
        }
    }
    size_t start = out->size;
    bool has_list = is_spoilt && !try_demangler(out, rust_demangle_callback, spoilt);
    out->size = start;
    return has_list;
}

static bool has_two_children(const struct demangle_component *component)
{
    /* These are the kinds that keep something else in the union. */
    static const enum demangle_component_type others[] = {
        DEMANGLE_COMPONENT_NAME,
        DEMANGLE_COMPONENT_OPERATOR,
        DEMANGLE_COMPONENT_EXTENDED_OPERATOR,
        DEMANGLE_COMPONENT_FIXED_TYPE,
        DEMANGLE_COMPONENT_CTOR,
        DEMANGLE_COMPONENT_DTOR,
        DEMANGLE_COMPONENT_BUILTIN_TYPE,
        DEMANGLE_COMPONENT_SUB_STD,
        DEMANGLE_COMPONENT_TEMPLATE_PARAM,
        DEMANGLE_COMPONENT_FUNCTION_PARAM,
        DEMANGLE_COMPONENT_NUMBER,
        DEMANGLE_COMPONENT_CHARACTER,
        DEMANGLE_COMPONENT_UNNAMED_TYPE,
    };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (component->type == others[i])
            return false;
    return true;
}

/* Whether the name has too many parts once its back references are followed. */
static bool has_too_many_parts(const char *mangled)
{
    void *block = NULL;
    const struct demangle_component *root = cplus_demangle_v3_components(mangled, 0, &block);
    if (!root)
        return true;
    /* All the parts lie in the block. Later versions add kinds that point elsewhere. */
    size_t block_bytes = 2 * strlen(mangled) * sizeof *root;
    size_t allowed = MOST_GROWTH * strlen(mangled);
    ARRAY(const struct demangle_component *) waiting = {0};
    ARRAY_PUSH(waiting, root);
    for (; waiting.count && allowed; allowed--) {
        const struct demangle_component *part = waiting.at[--waiting.count];
        if ((uintptr_t)part - (uintptr_t)block >= block_bytes || !has_two_children(part))
            continue;
        if (part->type == DEMANGLE_COMPONENT_LAMBDA ||
            part->type == DEMANGLE_COMPONENT_DEFAULT_ARG) {
            ARRAY_PUSH(waiting, part->u.s_unary_num.sub);
        } else {
            ARRAY_PUSH(waiting, part->u.s_binary.left);
            ARRAY_PUSH(waiting, part->u.s_binary.right);
        }
    }
    ARRAY_RELEASE(waiting);
    free(block);
    return !allowed;
}

/* For these codes the demangler searches all their parts for a pack before it prints anything. */
static bool may_expand_packs(const char *mangled)
{
    return strstr(mangled, "Dp") || strstr(mangled, "sp") || strstr(mangled, "sZ");
}

bool demangle_bounded(struct buffer *out, struct text mangled)
{
    char string[LONGEST_MANGLED + 1];
    if (mangled.size > LONGEST_MANGLED)
        return false;
    memcpy(string, mangled.at, mangled.size);
    string[mangled.size] = '\0';
    if (text_starts(mangled, "_R"))
        return !has_long_lifetime_list(out, string) &&
               try_demangler(out, rust_demangle_callback, string);
    /* Older Rust is valid C++ too, so Rust goes first. */
    if (try_demangler(out, rust_demangle_callback, string))
        return true;
    return mangled.size <= LONGEST_MANGLED_CXX &&
           !(may_expand_packs(string) && has_too_many_parts(string)) &&
           try_demangler(out, cplus_demangle_v3_callback, string);
}

#else

bool demangle_bounded(struct buffer *out, struct text mangled)
{
    (void)out;
    (void)mangled;
    return false;
}

#endif
