/* The program that was recorded: two threads that hash and sort. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

static volatile unsigned sink;

static void hash_rows(unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        sink = sink * 31 + i;
}

static void sort_rows(unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        sink ^= i;
    hash_rows(count / 2);
}

static void *work(void *name)
{
    prctl(PR_SET_NAME, name);
    for (int round = 0; round < 3; round++) {
        sort_rows(8000000);
        usleep(20000);
    }
    return NULL;
}

int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, work, "db worker");
    hash_rows(30000000);
    pthread_join(thread, NULL);
    return EXIT_SUCCESS;
}
