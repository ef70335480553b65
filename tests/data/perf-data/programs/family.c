/* Named threads, a child that only forks, and a child that runs another program. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static long limit_ms;

__attribute__((noinline)) static void *churn(void *name)
{
    if (name)
        pthread_setname_np(pthread_self(), name);
    struct timespec used = {0};
    while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < limit_ms) {
        char *volatile block = malloc(1 << 20);
        memset(block, 1, 1 << 20);
        free(block);
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    char *names[] = {"worker 1", "io/2", NULL};
    pthread_t threads[3];
    limit_ms = (argc > 1 ? atol(argv[1]) : 100) / 5;
    if (fork() == 0)
        return churn(NULL) != NULL;
    if (fork() == 0)
        return execlp("sh", "sh", "-c", "i=0; while [ $i -lt 9000 ]; do i=$((i+1)); done", NULL);
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, churn, names[i]);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    while (wait(NULL) > 0)
        continue;
    return 0;
}
