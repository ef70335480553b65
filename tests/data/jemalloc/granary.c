/* Keeps memory from two threads, and frees some, for jemalloc's heap profiler to record. */
#include <pthread.h>
#include <stdlib.h>

static void *volatile kept;

static void *store(void *count)
{
    for (int i = 0; i < *(int *)count; i++)
        kept = malloc(i % 2 ? 1024 : 4096);
    return NULL;
}

static void spill(void)
{
    for (int i = 0; i < 300; i++) {
        kept = malloc(2048);
        free(kept);
    }
}

int main(void)
{
    int counts[] = {600, 200};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, store, &counts[i]);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    spill();
    return 0;
}
