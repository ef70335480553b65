/* Where the threads of a JVM wait: in the JDK, in the common servers, and in HotSpot itself. */
#ifndef PROF_JAVA_WAITS_H
#define PROF_JAVA_WAITS_H

#include "shapes/blocking.h"

extern const struct blocking_rule java_waits[];

#endif
