/*
 * Writes seeded samples of a made-up program, in which eight threads wander through a call graph.
 *
 * usage: make_stacks perf|perfview SAMPLES [SEED]
 */
#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>

#define FUNCTIONS 6000
#define THREADS 8
#define DEEPEST 64

struct stack {
    unsigned functions[DEEPEST];
    unsigned depth;
};

static uint64_t seed;

static unsigned draw(unsigned limit)
{
    return (unsigned)(hash_number(++seed) % limit);
}

/* Half the time a thread stays put; otherwise it returns a few levels and calls on. */
static void wander(struct stack *stack)
{
    if (stack->depth && draw(2))
        return;
    unsigned returns = draw(50) ? draw(10) : DEEPEST;
    stack->depth -= returns < stack->depth ? returns : stack->depth;
    for (unsigned calls = 1 + draw(12); calls > 0 && stack->depth < DEEPEST; calls--) {
        uint64_t caller = stack->depth ? stack->functions[stack->depth - 1] : 0;
        unsigned site = draw(3) ? 0 : draw(4);
        stack->functions[stack->depth++] =
            (unsigned)(hash_number(4 * caller + site + 1) % FUNCTIONS);
    }
}

static void print_perf(const struct stack *stack, unsigned thread, long sample)
{
    printf("server %6u %6ld.%06ld:    1000000 cpu-clock: \n", 900 + thread, 100 + sample / 8000,
           sample % 8000 * 125);
    for (unsigned i = stack->depth; i-- > 0;) {
        unsigned function = stack->functions[i];
        unsigned offset = i + 1 == stack->depth ? draw(16) * 4 : 0x40;
        printf("\t%16x shop::part%u::Worker::step_%u+0x%x (/opt/shop/lib/libpart%u.so)\n",
               0x400000 + function * 256 + offset, function % 40, function, offset, function % 5);
    }
    putchar('\n');
}

static void print_perfview(const struct stack *stack, unsigned thread, long sample)
{
    printf("<Sample Time=\"%ld.%03ld\">\n", sample / 8, sample % 8 * 125);
    for (unsigned i = stack->depth; i-- > 0;)
        printf("shop!Shop.Worker.Step%u(int32)\n", stack->functions[i]);
    printf("Thread (%u)\n</Sample>\n", 900 + thread);
}

int main(int argc, char **argv)
{
    static struct stack stacks[THREADS];
    if (argc < 3)
        return 2;
    bool is_xml = strcmp(argv[1], "perfview") == 0;
    seed = argc > 3 ? strtoull(argv[3], NULL, 10) << 32 : 0;
    fputs(is_xml ? "<StackSource><Samples>\n" : "", stdout);
    for (long sample = 0, count = strtol(argv[2], NULL, 10); sample < count; sample++) {
        unsigned thread = (unsigned)(sample % THREADS);
        wander(&stacks[thread]);
        (is_xml ? print_perfview : print_perf)(&stacks[thread], thread, sample);
    }
    fputs(is_xml ? "</Samples></StackSource>\n" : "", stdout);
    return 0;
}
