#include <time.h>

static volatile long sink;

static void work(void)
{
    for (clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;)
        for (long i = 0; i < 100000; i++)
            sink += i;
}

static void nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
}

int main(void)
{
    work();
    nap();
    work();
    return 0;
}
