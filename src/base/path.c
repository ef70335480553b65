#include "base/path.h"

static struct text take_last_part(struct text *path)
{
    struct text part = text_basename(*path);
    path->size -= part.size < path->size ? part.size + 1 : part.size;
    return part;
}

struct text path_last_parts(struct text path, size_t count)
{
    struct text rest = path;
    for (size_t i = 0; i < count && rest.size; i++)
        take_last_part(&rest);
    return rest.size ? text_after(path, rest.size + 1) : path;
}

size_t path_shared_parts(struct text a, struct text b)
{
    size_t count = 0;
    while (a.size && b.size && text_equal(take_last_part(&a), take_last_part(&b)))
        count++;
    return count;
}

int path_compare_ends(struct text a, struct text b)
{
    struct text first = a;
    struct text second = b;
    int order = 0;
    while (!order && (first.size || second.size))
        order = text_compare(take_last_part(&first), take_last_part(&second));
    return order ? order : text_compare(a, b);
}
