#include "shapes/java/names.h"

#include "parse/position.h"

/*
 * A class that the JVM made has an address and a number that differ in every run, and would keep
 * equal stacks apart: Shop$$Lambda$14+0x00007f3c.1078694789, LambdaForm$MH/0x0000000800c01000.
 */
static struct text without_serial_number(struct text name)
{
    size_t lambda = text_find(name, "$$Lambda");
    if (lambda != NOT_FOUND)
        return text_head(name, lambda + strlen("$$Lambda"));
    for (size_t i = 1; i + 1 < name.size; i++)
        if ((name.at[i] == '/' || name.at[i] == '.' || name.at[i] == '+') &&
            is_digit(name.at[i + 1]))
            return text_head(name, i);
    return name;
}

static void add_replacing(struct buffer *out, struct text text, char from, char to)
{
    for (size_t i = 0; i < text.size; i++)
        buffer_add_byte(out, (char)(text.at[i] == from ? to : text.at[i]));
}

void java_add_class_name(struct buffer *out, struct text name)
{
    static const char *const primitives[] = {"Bbyte", "Cchar", "Ddouble", "Ffloat",
                                             "Iint",  "Jlong", "Sshort",  "Zboolean"};
    size_t dimensions = 0;
    while (text_drop_prefix(&name, "["))
        dimensions++;
    if (dimensions && text_drop_suffix(&name, ";"))
        text_drop_prefix(&name, "L");
    else
        for (size_t i = 0; dimensions && i < COUNT_OF(primitives); i++)
            if (name.size == 1 && name.at[0] == primitives[i][0])
                name = text_of(primitives[i] + 1);
    add_replacing(out, without_serial_number(name), '/', '.');
    while (dimensions-- > 0)
        buffer_add_string(out, "[]");
}

/* `owner` is the place's, as java_add_class_name spells it. A generated class has no file. */
static void add_path(struct buffer *out, const struct java_place *place, struct text owner)
{
    size_t dot = text_find_last(owner, ".");
    struct text package = text_head(owner, dot == NOT_FOUND ? 0 : dot + 1);
    struct text nested = text_after(owner, package.size);
    struct text outermost = text_take_until(&nested, '$');
    bool is_generated = owner.size < place->owner.size || text_ends(owner, "$$Lambda");
    if (!place->source.size && (is_generated || !outermost.size))
        return;
    /* Scripting languages on the JVM give whole paths. */
    if (text_basename(place->source).size == place->source.size)
        add_replacing(out, package, '.', '/');
    buffer_add(out, place->source.size ? place->source : outermost);
    if (!place->source.size)
        buffer_add_string(out, ".java");
}

uint32_t java_frame(struct profile *profile, const struct java_place *place)
{
    struct buffer name = {0};
    struct buffer path = {0};
    java_add_class_name(&name, place->owner);
    add_path(&path, place, buffer_text(&name));
    if (name.size)
        buffer_add_byte(&name, '.');
    buffer_add(&name, place->method);
    uint32_t frame = profile_frame(profile, &(struct frame_texts){.name = buffer_text(&name),
                                                                  .file = buffer_text(&path),
                                                                  .traits = FUNCTION_HAS_OVERLOADS,
                                                                  .line = place->line,
                                                                  .kind = place->kind,
                                                                  .module = place->module});
    buffer_release(&name);
    buffer_release(&path);
    return frame;
}

void java_split_method(struct java_place *place, struct text name)
{
    size_t dot = text_find_last(name, ".");
    place->owner = text_head(name, dot == NOT_FOUND ? 0 : dot);
    place->method = text_after(name, dot == NOT_FOUND ? 0 : dot + 1);
}

void java_parse_source(struct java_place *place, struct text source)
{
    static const char *const nameless[] = {"Unknown Source", "UnknownFile", "unknown",    "null",
                                           "(null)",         "<generated>", "SourceFile", NULL};
    position_take(&source, &place->line);
    if (text_is(source, "Native Method") || text_is(source, "Native method"))
        place->kind = FRAME_NATIVE;
    else if (!text_is_any(source, nameless))
        place->source = source;
}

/*
 * JRockit spells a package with slashes: "java/lang/Object.wait". A class in a module has a package
 * with dots, and a class loader without a module ends in two slashes.
 */
static bool has_slashed_package(struct text name)
{
    struct text method = text_after(name, text_find_byte(name, '.'));
    return text_drop_prefix(&method, ".") && !text_contains(method, ".") &&
           !text_contains(method, "/") && !text_contains(name, "//");
}

/* What follows a name's "(". JRockit gives a native method's signature: "J)V(Native Method)". */
static struct text without_signature(struct text rest)
{
    struct text after = rest;
    text_take_until(&after, ')');
    struct text result = text_take_until(&after, '(');
    bool is_type = result.size == 1 ? is_letter(result.at[0])
                                    : text_first(result) == '[' || text_last(result) == ';';
    return is_type && !text_contains(result, " ") && text_contains(after, ")") ? after : rest;
}

bool java_parse_element(struct java_place *place, struct text element)
{
    struct text name = text_take_until(&element, '(');
    element = without_signature(element);
    size_t end = text_find_byte(element, ')');
    if (end == NOT_FOUND || !name.size || is_blank(text_last(name)))
        return false;
    *place = (struct java_place){0};
    /* The class loader and the module come first; a slash before a digit is a generated class's. */
    bool has_prefixes = !has_slashed_package(name);
    for (size_t slash; has_prefixes && (slash = text_find_byte(name, '/')) != NOT_FOUND &&
                       !is_digit(text_first(text_after(name, slash + 1)));)
        place->module = text_take_until(&name, '/');
    java_split_method(place, name);

    /* HotSpot puts the module before the file instead. */
    struct text source = text_head(element, end);
    size_t slash = text_find_byte(source, '/');
    if (slash != NOT_FOUND && slash && slash == text_find_last(source, "/"))
        place->module = text_take_until(&source, '/');
    place->module = text_take_until(&place->module, '@');
    java_parse_source(place, source);
    return place->method.size > 0;
}

uint32_t java_element_frame(struct profile *profile, struct text element)
{
    struct java_place place;
    return java_parse_element(&place, element) ? java_frame(profile, &place) : NO_ID;
}
