/* Recursion, callbacks from libc, inlining, the vDSO, system calls and a signal handler. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static volatile unsigned sink;

static inline unsigned mix(unsigned value)
{
    for (int i = 0; i < 20; i++)
        value = value * 2654435761U + (value >> 7);
    return value;
}

static int compare(const void *a, const void *b)
{
    return (int)(mix(*(const unsigned *)a) >> 2) - (int)(mix(*(const unsigned *)b) >> 2);
}

static void on_signal(int number)
{
    for (int i = 0; i < 4000; i++)
        sink = mix(sink + (unsigned)number);
}

__attribute__((noinline)) static void work(unsigned seed)
{
    unsigned values[200];
    char text[64];
    struct timespec now;
    for (unsigned i = 0; i < 200; i++) {
        values[i] = mix(seed + i);
        snprintf(text, sizeof text, "%u %g", values[i], values[i] / 7.0);
        clock_gettime(CLOCK_MONOTONIC, &now);
    }
    qsort(values, 200, sizeof *values, compare);
    raise(SIGUSR1);
}

__attribute__((noinline)) static void descend(unsigned depth, unsigned seed)
{
    if (depth)
        descend(depth - 1, seed);
    else
        work(seed);
    sink++;
}

int main(int argc, char **argv)
{
    signal(SIGUSR1, on_signal);
    for (unsigned i = 0; clock() < (argc > 1 ? atol(argv[1]) : 100) * 1000; i++)
        descend(i % 24, i);
    return 0;
}
