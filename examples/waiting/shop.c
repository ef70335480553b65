/*
 * Two threads that work, sleep and share a lock. The program times its own steps and prints the
 * result, to hold against a recording of it.
 */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for pthread_setname_np

#include <pthread.h>
#include <stdio.h>
#include <time.h>

#define ROUNDS 8

static pthread_mutex_t ledger = PTHREAD_MUTEX_INITIALIZER;

static long long now_ns(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void work(int milliseconds)
{
    long long end = now_ns(CLOCK_THREAD_CPUTIME_ID) + milliseconds * 1000000LL;
    while (now_ns(CLOCK_THREAD_CPUTIME_ID) < end)
        for (volatile int i = 0; i < 100000; i++)
            continue;
}

static void rest(int milliseconds)
{
    nanosleep(&(struct timespec){0, milliseconds * 1000000L}, NULL);
}

static void query_database(void)
{
    rest(40);
}

static void render_page(void)
{
    work(20);
}

static void lock_ledger(void)
{
    pthread_mutex_lock(&ledger);
}

static void await_order(void)
{
    rest(25);
}

static void price_order(void)
{
    work(10);
}

static void *serve_pages(void *unused)
{
    long long start = now_ns(CLOCK_MONOTONIC);
    long long querying = 0;
    pthread_setname_np(pthread_self(), "pages");
    for (int i = 0; i < ROUNDS; i++) {
        pthread_mutex_lock(&ledger);
        querying -= now_ns(CLOCK_MONOTONIC);
        query_database();
        querying += now_ns(CLOCK_MONOTONIC);
        pthread_mutex_unlock(&ledger);
        render_page();
    }
    printf("query_database %lld\nserve_pages %lld\n", querying, now_ns(CLOCK_MONOTONIC) - start);
    return unused;
}

static void *take_orders(void *unused)
{
    long long start = now_ns(CLOCK_MONOTONIC);
    long long awaiting = 0;
    long long locking = 0;
    pthread_setname_np(pthread_self(), "orders");
    for (int i = 0; i < ROUNDS; i++) {
        long long before = now_ns(CLOCK_MONOTONIC);
        await_order();
        long long between = now_ns(CLOCK_MONOTONIC);
        lock_ledger();
        awaiting += between - before;
        locking += now_ns(CLOCK_MONOTONIC) - between;
        pthread_mutex_unlock(&ledger);
        price_order();
    }
    printf("await_order %lld\nlock_ledger %lld\ntake_orders %lld\n", awaiting, locking,
           now_ns(CLOCK_MONOTONIC) - start);
    return unused;
}

int main(void)
{
    pthread_t pages;
    pthread_t orders;
    if (pthread_create(&pages, NULL, serve_pages, NULL) != 0 ||
        pthread_create(&orders, NULL, take_orders, NULL) != 0)
        return 1;
    pthread_join(pages, NULL);
    pthread_join(orders, NULL);
    return 0;
}
