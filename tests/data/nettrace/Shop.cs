// Two threads, a generic class, a name outside ASCII, and allocations of two types.
using System.Threading;

namespace Shop;

class Shelf<T>
{
    public long Count(int rounds)
    {
        long sum = 0;
        for (int i = 0; i < rounds; i++)
            sum += i;
        return sum;
    }
}

static class Program
{
    static object kept;

    static void Größe() => new Shelf<string>().Count(20_000_000);

    static void Nap() => Thread.Sleep(40);

    static void MakeBuffers()
    {
        for (int i = 0; i < 1000; i++)
            kept = new byte[1000];
    }

    static void MakeLarge()
    {
        for (int i = 0; i < 4; i++)
            kept = new long[100_000];
    }

    static void Main()
    {
        var napper = new Thread(Nap) { Name = "napper" };
        napper.Start();
        Größe();
        MakeBuffers();
        MakeLarge();
        napper.Join();
    }
}
