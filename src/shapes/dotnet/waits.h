/* Where the threads of .NET wait, by the methods of its base library. */
#ifndef PROF_DOTNET_WAITS_H
#define PROF_DOTNET_WAITS_H

#include "shapes/blocking.h"

extern const struct blocking_rule dotnet_waits[];

#endif
