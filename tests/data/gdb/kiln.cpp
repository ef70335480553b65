// Stops in stoke() while a second thread waits inside a signal handler.
#include <csignal>
#include <pthread.h>
#include <unistd.h>

static volatile int is_waiting;

static void on_signal(int)
{
    is_waiting = 1;
    pause();
}

static void *watch(void *)
{
    pthread_setname_np(pthread_self(), "watch (1) #2");
    raise(SIGUSR1);
    return nullptr;
}

namespace kiln
{
template <class T> struct Burner {
    __attribute__((noinline)) void stoke(const char *why, char mark)
    {
        sleep(why[0] + mark > 0 ? 20 : 0);
    }
    __attribute__((always_inline)) void operator()(T)
    {
        stoke("lit at x.c:1 (from \"y\") ) #2", ')');
    }
};
} // namespace kiln

int main()
{
    pthread_t thread;
    signal(SIGUSR1, on_signal);
    pthread_create(&thread, nullptr, watch, nullptr);
    while (!is_waiting)
        usleep(1000);
    usleep(50000);
    kiln::Burner<long>()(1);
}
