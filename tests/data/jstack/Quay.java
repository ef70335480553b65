import java.net.ServerSocket;
import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantLock;

/** Has a thread for each kind of wait, and a virtual thread that computes. */
public class Quay {
    static final Object crane = new Object();
    static final ReentrantLock gate = new ReentrantLock();
    static volatile long crates;

    static void load() {
        for (;;) crates++;
    }

    static void lift() {
        synchronized (crane) {
            crates++;
        }
    }

    static void rest() {
        try {
            Thread.sleep(60000);
        } catch (InterruptedException e) {
        }
    }

    public static void main(String[] arguments) throws Exception {
        Executors.newFixedThreadPool(1).submit(() -> {}).get();
        gate.lock();
        new Thread(() -> gate.lock(), "porter").start();
        Thread.ofVirtual().name("watch").start(Quay::rest);
        synchronized (crane) {
            new Thread(Quay::lift, "docker \"B\"").start();
            Thread.ofVirtual().name("loader").start(Quay::load);
            new ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress()).accept();
        }
    }
}
