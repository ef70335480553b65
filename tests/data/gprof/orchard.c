/* A function with two callers, direct recursion, and a cycle of two functions. */
#include <stdlib.h>

static volatile unsigned long sink;
static unsigned long scale = 1;

void dig(unsigned long depth)
{
    for (unsigned long i = 0; i < depth * scale; i++)
        sink += i;
}

void prune(int level);

void graft(int level)
{
    dig(100);
    if (level)
        prune(level - 1);
}

void prune(int level)
{
    for (unsigned long i = 0; i < 100 * scale; i++)
        sink += i;
    graft(level);
}

void climb(int level)
{
    for (unsigned long i = 0; i < 50 * scale; i++)
        sink += i;
    if (level)
        climb(level - 1);
}

void plant(void)
{
    dig(300);
    sink += (unsigned long)malloc(4096);
}

int main(int count, char **arguments)
{
    if (count > 1)
        scale = strtoul(arguments[1], NULL, 10);
    plant();
    plant();
    graft(2);
    climb(3);
    free(malloc(1000));
    return 0;
}
