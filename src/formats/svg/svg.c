/*
 * Flame graphs as SVG. prof's own hold the whole profile, after the picture; from any other, what
 * the picture shows is recovered.
 */
#include "base/base64.h"
#include "base/number.h"
#include "formats/format.h"
#include "formats/svg/drawing.h"
#include "formats/svg/payload.h"
#include "input/file.h"
#include "input/unpack.h"
#include "render/render.h"

struct svg {
    struct reader *reader;
    struct drawing drawing;
    bool has_payload, is_in_extras;
    struct buffer packed, packed_extras;
};

static int open_element(void *state, const struct xml_element *element)
{
    struct svg *svg = state;
    int64_t version;
    drawing_open_element(&svg->drawing, svg->reader->profile, element);
    svg->is_in_extras |= svg->has_payload && text_is(element->name, "extras");
    if (!text_is(element->name, "profile") ||
        !number_parse_integer(xml_attribute(element, "version"), &version))
        return 0;
    svg->has_payload = true;
    if (version > PAYLOAD_VERSION)
        return reader_fail(svg->reader,
                           "this SVG holds a later version of the format; it needs a newer prof");
    return 0;
}

static int close_element(void *state, const struct xml_element *element)
{
    struct svg *svg = state;
    if (!svg->has_payload)
        drawing_close_element(&svg->drawing, svg->reader->profile, element);
    else if (text_is(element->name, "metadata"))
        return XML_STOP;
    else if (!text_is(element->name, "profile") && !text_is(element->name, "extras") &&
             !base64_decode(svg->is_in_extras ? &svg->packed_extras : &svg->packed, element->text))
        return reader_fail(svg->reader, "the profile inside this SVG is damaged");
    return 0;
}

static int read_payload(struct svg *svg, struct input_context context)
{
    struct reader *reader = svg->reader;
    const struct buffer *packed[] = {&svg->packed, &svg->packed_extras};
    struct input inputs[2];
    struct text bytes[2];
    for (size_t i = 0; i < 2; i++) {
        input_open_memory(&inputs[i], reader->name, buffer_text(packed[i]), SIZE_MAX, context);
        if (packed[i]->size)
            input_inflate(&inputs[i]);
        bytes[i] = input_peek_all(&inputs[i]);
    }
    int status = reader->error->failed ? -1 : payload_read(reader, bytes[0], bytes[1]);
    input_release(&inputs[0]);
    input_release(&inputs[1]);
    return status;
}

static int write_svg(struct writer *writer)
{
    return render_svg(&writer->output->pending,
                      &(struct rendering){writer->profile, writer->render, writer->warnings,
                                          writer->error, writer->sources, writer->jobs,
                                          payload_write});
}

static int read_svg(struct reader *reader)
{
    static const struct xml_handlers handlers = {.open = open_element, .close = close_element};
    struct svg svg = {.reader = reader};
    struct input_context context = reader->input->context;
    int status = xml_read(reader->input, &handlers, &svg, XML_MAY_HAVE_DOCTYPE);
    reader->input = NULL; /* what follows is about no line of it */
    if (status == 0)
        status = svg.has_payload ? read_payload(&svg, context)
                                 : drawing_add_stacks(&svg.drawing, reader);
    drawing_release(&svg.drawing);
    buffer_release(&svg.packed);
    buffer_release(&svg.packed_extras);
    return status;
}

const struct format svg_format = {
    .name = "svg",
    .summary = "flame graphs: prof's own in full, flamegraph.pl's and inferno's as drawn",
    .xml_roots = (const char *const[]){"svg", NULL},
    .read = read_svg,
    .write = write_svg,
    .keep = KEEP_ALL & ~KEEP_ADDRESSES,
    .ending = ".svg",
    .diffs = DIFFS_KEPT,
    .is_binary = true,
};
