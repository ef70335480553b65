#include "shapes/java/lines.h"

bool java_next_line(struct reader *reader, struct text *line)
{
    static const char *const endings[] = {")", "]", " more", " omitted", "- None"};
    uint64_t start = reader->input->offset;
    if (!input_line(reader->input, line))
        return false;
    bool is_whole = reader->input->offset - start > line->size;
    *line = text_trim_end(*line);
    for (size_t i = 0; i < COUNT_OF(endings) && !is_whole; i++)
        is_whole = text_ends(*line, endings[i]);
    if (!is_whole && line->size)
        reader_lose(reader, "skipped the last line, which is cut short");
    return is_whole;
}
