#include "base/warnings.h"

#include <stdarg.h>
#include <stdio.h>

struct warning *warnings_count(struct warnings *warnings, const void *kind, bool is_loss)
{
    for (size_t i = 0; kind && i < warnings->list.count; i++) {
        if (warnings->list.at[i].kind == kind) {
            warnings->list.at[i].count++;
            return NULL;
        }
    }
    ARRAY_PUSH(warnings->list, (struct warning){.kind = kind, .count = 1, .is_loss = is_loss});
    return &ARRAY_LAST(warnings->list);
}

void warnings_add(struct warnings *warnings, bool is_loss, const char *format, ...)
{
    struct warning *warning = warnings_count(warnings, NULL, is_loss);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning->message, sizeof warning->message, format, arguments);
    va_end(arguments);
}

void warnings_take(struct warnings *warnings, struct warnings *more)
{
    for (size_t i = 0; i < more->list.count; i++) {
        const struct warning *added = &more->list.at[i];
        size_t place = added->kind ? 0 : warnings->list.count;
        while (place < warnings->list.count && warnings->list.at[place].kind != added->kind)
            place++;
        if (place < warnings->list.count)
            warnings->list.at[place].count += added->count;
        else
            ARRAY_PUSH(warnings->list, *added);
    }
    warnings_release(more);
}

void warnings_release(struct warnings *warnings)
{
    ARRAY_RELEASE(warnings->list);
}
