import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Computes, allocates, waits for a lock, parks and sleeps, on three threads. */
public class Shop {
    static final Object till = new Shop();
    static volatile Object kept;

    static long price(int n) {
        return n < 2 ? n : price(n - 1) + price(n - 2);
    }

    static void stock() {
        List<Object> shelf = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            shelf.add(new long[1000]);
            shelf.add(new String[100][2]);
        }
        kept = shelf;
    }

    static void serve(long until) {
        while (System.nanoTime() < until) {
            synchronized (till) {
                kept = price(32);
            }
            stock();
            LockSupport.parkNanos(till, 2_000_000);
        }
    }

    public static void main(String[] arguments) throws Exception {
        long until = System.nanoTime() + Long.parseLong(arguments[0]) * 1_000_000;
        new Thread(() -> serve(until), "clerk").start();
        new Thread(() -> serve(until), "caf\u00e9 \ud83d\uded2").start();
        Thread.sleep(30);
        serve(until);
    }
}
