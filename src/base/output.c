#include "base/output.h"

#include <errno.h>
#include <unistd.h>

void output_flush(struct output *output)
{
    if (output->descriptor < 0)
        return;
    for (struct text rest = buffer_text(&output->pending); rest.size && !output->fault;) {
        ssize_t written = write(output->descriptor, rest.at, rest.size);
        if (written >= 0)
            rest = text_after(rest, (size_t)written);
        else if (errno != EINTR)
            output->fault = errno;
    }
    output->pending.size = 0;
}
