#ifndef PROF_OTLP_TRACES_H
#define PROF_OTLP_TRACES_H

#include "formats/otlp/message.h"
#include "shapes/spans/spans.h"

/* Adds the spans of the ResourceSpans messages that `data` has in field `number`. */
int otlp_read_traces(struct otlp *otlp, struct spans *spans, struct text data, uint32_t number);

#endif
