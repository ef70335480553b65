// Main calls A() and B() in turn, nine calls in all. A flame graph shows two blocks; a time-ordered
// view shows nine.
using System.Runtime.CompilerServices;

static class Program
{
    static long sink;

    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    static void A()
    {
        for (long i = 0; i < 40_000_000; i++)
            sink += i;
    }

    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    static void B()
    {
        for (long i = 0; i < 20_000_000; i++)
            sink ^= i;
    }

    static void Main()
    {
        A(); B(); A(); B(); A(); B(); A(); B(); A();
    }
}
