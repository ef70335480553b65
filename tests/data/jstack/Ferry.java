/** One thread rows, one sleeps with a lock, and one waits for that lock. */
public class Ferry {
    static final Object deck = new Object();
    static volatile long strokes;

    static void dock() {
        synchronized (deck) {
            try {
                Thread.sleep(60000);
            } catch (InterruptedException e) {
            }
        }
    }

    static void row() {
        for (;;) strokes++;
    }

    public static void main(String[] arguments) throws Exception {
        new Thread(Ferry::dock, "pilot \"A\" #1").start();
        Thread.sleep(200);
        new Thread(Ferry::dock, "deckhand").start();
        row();
    }
}
