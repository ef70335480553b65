#include "shapes/dotnet/waits.h"

const struct blocking_rule dotnet_waits[] = {
    /* The thread pool and the event loop without work. */
    {"System.Threading.LowLevelLifoSemaphore.Wait", WAIT_IDLE, BLOCKING_CALLER},
    {"System.Threading.PortableThreadPool+GateThread.", WAIT_IDLE, BLOCKING_CALLER},
    {"System.Threading.PortableThreadPool+WaitThread.WaitThreadStart", WAIT_IDLE, BLOCKING_CALLER},
    {"Interop+Sys.WaitForSocketEvents", WAIT_IDLE, BLOCKING_CALLER},
    {"Interop+Sys.<WaitForSocketEvents>", WAIT_IDLE, BLOCKING_CALLER},
    {"System.Threading.TimerQueue.TimerThread", WAIT_IDLE, BLOCKING_LOOP},
    /* Locks. */
    {"System.Threading.Monitor.Enter", WAIT_LOCK, BLOCKING_CALLER},
    {"System.Threading.Monitor.ReliableEnter", WAIT_LOCK, BLOCKING_CALLER},
    {"System.Threading.Monitor.TryEnter", WAIT_LOCK, BLOCKING_CALLER},
    {"System.Threading.Lock.Enter", WAIT_LOCK, BLOCKING_CALLER},
    {"System.Threading.Lock.TryEnter", WAIT_LOCK, BLOCKING_CALLER},
    {"System.Threading.ReaderWriterLockSlim.", WAIT_LOCK, BLOCKING_CALLER},
    {"System.Threading.SemaphoreSlim.Wait", WAIT_LOCK, BLOCKING_CALLER},
    /* Input and output. */
    {"System.Net.Sockets.Socket.Receive", WAIT_IO, BLOCKING_CALLER},
    {"System.Net.Sockets.Socket.Accept", WAIT_IO, BLOCKING_CALLER},
    {"System.Net.Sockets.Socket.Connect", WAIT_IO, BLOCKING_CALLER},
    {"System.Net.Sockets.Socket.Poll", WAIT_IO, BLOCKING_CALLER},
    {"System.IO.Pipes.PipeStream.Read", WAIT_IO, BLOCKING_CALLER},
    {"System.Console.Read", WAIT_IO, BLOCKING_CALLER},
    /* Time. */
    {"System.Threading.Thread.Sleep", WAIT_SLEEP, BLOCKING_CALLER},
    /* Signals and results. */
    {"System.Threading.Monitor.Wait", WAIT_CONDITION, BLOCKING_CALLER},
    {"System.Threading.WaitHandle.Wait", WAIT_CONDITION, BLOCKING_CALLER},
    {"System.Threading.WaitHandle.InternalWait", WAIT_CONDITION, BLOCKING_CALLER},
    {"System.Threading.ManualResetEventSlim.Wait", WAIT_CONDITION, BLOCKING_CALLER},
    {"System.Threading.Thread.Join", WAIT_CONDITION, BLOCKING_CALLER},
    {NULL, WAIT_UNKNOWN, BLOCKING_CALLER},
};
