#include <unistd.h>

static void nap(void)
{
    usleep(300000);
}

static void spin(void)
{
    for (volatile long i = 0; i < 100000000; i++)
        ;
}

int main(void)
{
    nap();
    spin();
    nap();
    return 0;
}
