/* The units of a Callgrind file's events, which only their names and descriptions hint at. */
#ifndef PROF_CALLGRIND_EVENT_UNITS_H
#define PROF_CALLGRIND_EVENT_UNITS_H

#include "base/pool.h"
#include "model/unit.h"

/* All zeros knows of no description. */
struct event_units {
    struct pool described;
    ARRAY(struct scaled_unit) units; /* of name `id` at `id - 1` */
};

/* Takes the value of an "event:" line: "sysTime : sysTime (elapsed ns)". */
void event_units_describe(struct event_units *events, struct text value);

/* An event that hints at no unit is a count. */
struct scaled_unit event_units_find(struct event_units *events, struct text name, bool is_xdebug);

void event_units_release(struct event_units *events);

#endif
