static volatile long sink;

static long fib(int n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

int main(void)
{
    sink = fib(34);
    return 0;
}
