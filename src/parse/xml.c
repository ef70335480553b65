#include "parse/xml.h"

#include "base/arena.h"
#include "base/limits.h"
#include "base/number.h"
#include "base/utf8.h"

#include <inttypes.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/xmlerror.h>
#include <libxml/xmlmemory.h>
#include <pthread.h>

#define LONGEST_REFERENCE 16 /* also more than any UTF-8 sequence */
#define SCAN_BYTES 32
#define MOST_ATTRIBUTES 1000
#define SHORTEST_ATTRIBUTE 5 /* a space and a="" */
#define CONTROL_PICTURES 0x2400U

#if LIBXML_VERSION >= 21200
#define FAULT_CONST const
#else
#define FAULT_CONST
#endif

/* The last tag that has begun, ahead of libxml2. */
struct coming_tag {
    bool is_open;
    char quote; /* that will end the value at hand, or NUL */
    size_t attribute_count;
};

struct parser {
    xmlParserCtxt *context;
    struct input *input;
    const struct xml_handlers *handlers;
    void *state;
    unsigned flags;
    uint64_t lines_above; /* that libxml2 was not shown */
    uint64_t tags;
    size_t depth;
    size_t undelivered_bytes; /* fed since libxml2 last called back */
    bool is_stopped;
    struct buffer text, value;
    struct arena values;
    ARRAY(struct xml_attribute) attributes;
};

static void stop(struct parser *parser)
{
    parser->is_stopped = true;
    xmlStopParser(parser->context);
}

static void find_line(struct parser *parser)
{
    parser->input->line = parser->lines_above + (unsigned)xmlSAX2GetLineNumber(parser->context);
}

static void refuse(struct parser *parser, const char *fault)
{
    find_line(parser);
    input_fail(parser->input, "line %" PRIu64 ": %s", parser->input->line, fault);
    stop(parser);
}

/* libxml2 leaves & as &#38; unless it may expand entities, which would let it read files. */
static struct text restore_ampersands(struct parser *parser, struct text value)
{
    if (text_find_byte(value, '&') == NOT_FOUND)
        return value;
    parser->value.size = 0;
    while (value.size) {
        struct text plain = text_head(value, text_find(value, "&#38;"));
        buffer_add(&parser->value, plain);
        value = text_after(value, plain.size);
        if (text_drop_prefix(&value, "&#38;"))
            buffer_add_byte(&parser->value, '&');
    }
    return arena_copy(&parser->values, buffer_text(&parser->value));
}

static void show_tag(struct parser *parser, int (*callback)(void *, const struct xml_element *),
                     const struct xml_element *element)
{
    find_line(parser);
    if (callback && !parser->is_stopped && callback(parser->state, element) != 0)
        stop(parser);
    parser->tags++;
    parser->text.size = parser->undelivered_bytes = 0;
}

static void on_open(void *self, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                    int namespace_count, const xmlChar **namespaces, int attribute_count,
                    int default_count, const xmlChar **attributes)
{
    enum {
        NAME,
        PREFIX,
        URI,
        VALUE,
        VALUE_END,
        FIELDS
    };
    struct parser *parser = self;
    (void)prefix, (void)uri, (void)namespace_count, (void)namespaces, (void)default_count;
    if (++parser->depth > MAX_DEPTH) {
        refuse(parser, "the XML is nested deeper than the limit of 1,000,000");
        return;
    }
    parser->attributes.count = 0;
    for (int i = 0; i < attribute_count; i++, attributes += FIELDS) {
        struct text value =
            text_between((const char *)attributes[VALUE], (const char *)attributes[VALUE_END]);
        ARRAY_PUSH(parser->attributes,
                   (struct xml_attribute){text_of((const char *)attributes[NAME]),
                                          restore_ampersands(parser, value)});
    }
    struct xml_element element = {.name = text_of((const char *)name),
                                  .depth = parser->depth,
                                  .attributes = parser->attributes.at,
                                  .attribute_count = parser->attributes.count};
    show_tag(parser, parser->handlers->open, &element);
    arena_clear(&parser->values);
}

static void on_close(void *self, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    struct parser *parser = self;
    (void)prefix, (void)uri;
    struct xml_element element = {.name = text_of((const char *)name),
                                  .depth = parser->depth--,
                                  .text = buffer_text(&parser->text)};
    show_tag(parser, parser->handlers->close, &element);
}

static void on_text(void *self, const xmlChar *bytes, int size)
{
    struct parser *parser = self;
    struct text piece = {(const char *)bytes, (size_t)size};
    parser->undelivered_bytes = 0;
    if (parser->handlers->text) {
        /* Not stop(): libxml2 goes on using its buffer after this callback. */
        if (!parser->is_stopped && parser->handlers->text(parser->state, piece) != 0)
            parser->is_stopped = true;
    } else if (parser->text.size + piece.size <= MAX_LINE_BYTES) {
        buffer_add(&parser->text, piece);
    } else {
        input_fail(parser->input, "an XML text is longer than the limit of 64 MiB");
        parser->is_stopped = true;
    }
}

static void on_doctype(void *self, const xmlChar *name, const xmlChar *public_id,
                       const xmlChar *system_id)
{
    struct parser *parser = self;
    (void)name, (void)public_id, (void)system_id;
    if (!(parser->flags & XML_MAY_HAVE_DOCTYPE) || *parser->context->input->cur == '[')
        refuse(parser, "the XML has a DOCTYPE, which could bring in other files and is not read; "
                       "remove it");
}

static void on_fault(void *self, FAULT_CONST xmlError *fault)
{
    struct parser *parser = self;
    if (parser->is_stopped || fault->level < XML_ERR_ERROR || fault->domain == XML_FROM_NAMESPACE)
        return;
    struct text message = text_of(fault->message);
    message = text_take_line(&message);
    input_fail(parser->input, "line %" PRIu64 ": malformed XML: %.*s",
               parser->lines_above + (unsigned)fault->line, TEXT_ARGS(message));
    parser->is_stopped = true;
}

static inline bool needs_a_look(char byte)
{
    /* No short cuts, so that the loop below is vectorised. */
    return (((signed char)byte < ' ') & (byte != '\n') & (byte != '\r') & (byte != '\t')) |
           (byte == '&');
}

static size_t count_plain_bytes(struct text text)
{
    size_t size = 0;
    for (; size + SCAN_BYTES <= text.size; size += SCAN_BYTES) {
        uint8_t found = 0;
        for (size_t i = 0; i < SCAN_BYTES; i++)
            found |= needs_a_look(text.at[size + i]);
        if (found)
            break;
    }
    while (size < text.size && !needs_a_look(text.at[size]))
        size++;
    return size;
}

static uint32_t nearest_allowed(uint64_t character)
{
    if (character < ' ' && !is_blank((char)character))
        return CONTROL_PICTURES + (uint32_t)character;
    bool is_surrogate = character >= 0xd800 && character < 0xe000;
    if (is_surrogate || character == 0xfffe || character == 0xffff || character > 0x10ffff)
        return REPLACEMENT_CHARACTER;
    return (uint32_t)character;
}

/* Takes a reference such as &#x1; if it is to a character that XML forbids. */
static bool take_forbidden_reference(struct text *rest, uint64_t *character)
{
    struct text number = text_head(*rest, LONGEST_REFERENCE);
    size_t end = text_starts(number, "&#") ? text_find_byte(number, ';') : NOT_FOUND;
    if (end == NOT_FOUND)
        return false;
    number = text_after(text_head(number, end), 2);
    bool is_number = text_drop_prefix(&number, "x") ? number_parse_hex(number, character)
                                                    : number_parse_unsigned(number, character);
    if (!is_number || nearest_allowed(*character) == *character)
        return false;
    *rest = text_after(*rest, end + 1);
    return true;
}

/*
 * The piece without what libxml2 would stop at: the piece itself, or else a copy in `copy`. What is
 * left in `*rest` may be a cut character, and has to wait.
 */
static struct text clean(struct buffer *copy, struct text *rest, bool is_last)
{
    const char *unchanged = rest->at;
    copy->size = 0;
    for (;;) {
        *rest = text_after(*rest, count_plain_bytes(*rest));
        const char *start = rest->at;
        if (!rest->size || (!is_last && rest->size < LONGEST_REFERENCE))
            break;
        uint64_t character;
        if (!take_forbidden_reference(rest, &character))
            character = utf8_take(rest);
        if (nearest_allowed(character) == character && character != REPLACEMENT_CHARACTER)
            continue;
        buffer_add(copy, text_between(unchanged, start));
        utf8_add(copy, nearest_allowed(character));
        unchanged = rest->at;
    }
    if (!copy->size)
        return text_between(unchanged, rest->at);
    buffer_add(copy, text_between(unchanged, rest->at));
    return buffer_text(copy);
}

static void count_attributes(struct coming_tag *tag, struct text text)
{
    for (size_t i = 0; tag->is_open && i < text.size; i++) {
        char byte = text.at[i];
        if (tag->quote)
            tag->quote = (char)(byte == tag->quote ? 0 : tag->quote);
        else if (byte == '"' || byte == '\'')
            tag->quote = byte;
        else if (byte == '=')
            tag->attribute_count++;
        else /* a comment or CDATA starts with "<!" */
            tag->is_open = byte != '>' && byte != '!';
    }
}

/*
 * libxml2 compares each attribute of a tag with all before it. A tag over the limit cannot lie
 * within one stride, and none holds a '<', so only each stride's last tag needs a look.
 */
static bool has_crowded_tag(struct coming_tag *tag, struct text rest)
{
    while (rest.size) {
        struct text stride = text_head(rest, (size_t)MOST_ATTRIBUTES * SHORTEST_ATTRIBUTE);
        rest = text_after(rest, stride.size);
        size_t first = text_find_byte(stride, '<');
        count_attributes(tag, text_head(stride, first));
        if (tag->attribute_count > MOST_ATTRIBUTES)
            return true;
        if (first != NOT_FOUND) {
            *tag = (struct coming_tag){.is_open = true};
            count_attributes(tag, text_after(stride, text_find_last(stride, "<")));
        }
    }
    return false;
}

/* XML allows nothing before its declaration, but people's files have blank lines there. */
static void skip_leading_blanks(struct input *input)
{
    for (char first; is_blank(first = text_first(input_peek(input, 1))); input_consume(input, 1))
        input->line += first == '\n';
}

static void feed_all(struct parser *parser)
{
    struct input *input = parser->input;
    struct buffer copy = {0};
    struct coming_tag tag = {0};
    const size_t usual = 2 * MAX(input_window_bytes(input), LONGEST_REFERENCE);
    size_t wanted = usual;
    while (!parser->is_stopped) {
        struct text piece = text_head(input_peek(input, wanted), wanted);
        if (!piece.size)
            break;
        struct text rest = piece;
        struct text cleaned = clean(&copy, &rest, piece.size < wanted);
        input_consume(input, piece.size - rest.size);
        if (has_crowded_tag(&tag, cleaned)) {
            input_fail(input, "an XML tag has more attributes than the limit of 1,000");
            stop(parser);
            break;
        }
        uint64_t tags = parser->tags;
        parser->undelivered_bytes += cleaned.size;
        if (xmlParseChunk(parser->context, cleaned.at, (int)cleaned.size, 0) != 0 &&
            !parser->is_stopped && !parser->context->wellFormed)
            refuse(parser, "malformed XML");
        /* libxml2 scans an unfinished token anew with each piece. */
        wanted = parser->tags == tags ? MIN(wanted * 2, MAX_LINE_BYTES) : usual;
        if (!parser->is_stopped && parser->undelivered_bytes > MAX_LINE_BYTES)
            refuse(parser, "an XML tag or comment is longer than the limit of 64 MiB");
    }
    buffer_release(&copy);
}

/* libxml2 does not survive every failure of its allocator, and calls some malformed XML. */
static void *reallocate(void *bytes, size_t size)
{
    bytes = realloc(bytes, MAX(size, 1));
    if (!bytes)
        memory_exhausted();
    return bytes;
}

static void *allocate(size_t size)
{
    return reallocate(NULL, size);
}

static char *copy_string(const char *string)
{
    size_t size = strlen(string) + 1;
    return memcpy(allocate(size), string, size);
}

static void set_up_library(void)
{
    xmlMemSetup(free, allocate, reallocate, copy_string);
    xmlInitParser();
}

enum xml_result xml_read(struct input *input, const struct xml_handlers *handlers, void *state,
                         unsigned flags)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up_library);
    skip_leading_blanks(input);
    struct parser parser = {.input = input,
                            .handlers = handlers,
                            .state = state,
                            .flags = flags,
                            .lines_above = input->line};
    xmlSAXHandler callbacks = {.initialized = XML_SAX2_MAGIC,
                               .startElementNs = on_open,
                               .endElementNs = on_close,
                               .characters = on_text,
                               .ignorableWhitespace = on_text,
                               .internalSubset = on_doctype,
                               .serror = on_fault};
    parser.context = xmlCreatePushParserCtxt(&callbacks, &parser, NULL, 0, NULL);
    if (!parser.context)
        memory_exhausted();
    /* The input layer has made UTF-8 of whatever the declaration says. */
    xmlCtxtUseOptions(parser.context, XML_PARSE_HUGE | XML_PARSE_NONET | XML_PARSE_IGNORE_ENC);
    feed_all(&parser);

    /* A cut document is not finished, as libxml2 would pass the start of a tag for all of it. */
    bool is_cut = !parser.is_stopped && (parser.depth || !parser.tags);
    if (!is_cut && !parser.is_stopped)
        xmlParseChunk(parser.context, NULL, 0, 1);
    bool is_ended_early = input->context.stop && input->context.stop->failed;
    if (is_cut && !(flags & XML_MAY_END_EARLY) && !is_ended_early)
        refuse(&parser, "the XML is cut short");
    xmlFreeParserCtxt(parser.context);
    buffer_release(&parser.text);
    buffer_release(&parser.value);
    arena_release(&parser.values);
    ARRAY_RELEASE(parser.attributes);
    if (input->context.error->failed || is_ended_early)
        return XML_FAILED;
    return is_cut ? XML_CUT_SHORT : XML_COMPLETE;
}
