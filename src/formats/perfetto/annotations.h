/* Turns a DebugAnnotation into a member of the metadata. */
#ifndef PROF_PERFETTO_ANNOTATIONS_H
#define PROF_PERFETTO_ANNOTATIONS_H

#include "formats/perfetto/trace.h"

void perfetto_annotate(struct perfetto *trace, struct text annotation);

#endif
