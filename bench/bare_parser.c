/* Runs yajl or libxml2 over standard input with empty callbacks: the floor for prof's readers. */
#include <libxml/parser.h>
#include <stdio.h>
#include <string.h>
#include <yajl/yajl_parse.h>

static char piece[128 << 10];

static int on_token(void *context)
{
    return context != NULL;
}

static int on_number(void *context, const char *at, size_t size)
{
    return context && at && size;
}

static int on_string(void *context, const unsigned char *at, size_t size)
{
    return context && (at || !size);
}

static int parse_json(void)
{
    static const yajl_callbacks callbacks = {on_token,  NULL,      NULL,     NULL,
                                             on_number, on_string, on_token, on_string,
                                             on_token,  on_token,  on_token};
    yajl_handle parser = yajl_alloc(&callbacks, NULL, piece);
    yajl_config(parser, yajl_dont_validate_strings, 1);
    for (size_t size; (size = fread(piece, 1, sizeof piece, stdin));)
        yajl_parse(parser, (const unsigned char *)piece, size);
    yajl_status status = yajl_complete_parse(parser);
    yajl_free(parser);
    return status != yajl_status_ok;
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)context;
    (void)name;
    (void)prefix;
    (void)uri;
}

static int parse_xml(void)
{
    xmlSAXHandler handlers = {.initialized = XML_SAX2_MAGIC, .endElementNs = on_end};
    xmlParserCtxtPtr parser = xmlCreatePushParserCtxt(&handlers, NULL, NULL, 0, NULL);
    for (size_t size; (size = fread(piece, 1, sizeof piece, stdin));)
        xmlParseChunk(parser, piece, (int)size, 0);
    int status = xmlParseChunk(parser, NULL, 0, 1);
    xmlFreeParserCtxt(parser);
    return status != 0;
}

int main(int argc, char **argv)
{
    return argc > 1 && strcmp(argv[1], "xml") == 0 ? parse_xml() : parse_json();
}
