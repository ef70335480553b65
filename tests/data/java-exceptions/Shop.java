import java.io.IOException;
import java.util.StringJoiner;

/** Logs an exception with a cause, and a suppressed one that has a cause of its own. */
public class Shop {
    static class Till implements AutoCloseable {
        public void close() {
            throw new IllegalStateException("jammed", jam());
        }
    }

    static Exception jam() {
        return new ArithmeticException();
    }

    static void open() throws IOException {
        throw new IOException("no key\nat all");
    }

    static void pay() {
        try (Till till = new Till()) {
            open();
        } catch (IOException e) {
            throw new RuntimeException(e);
        }
    }

    static void fold(Throwable thrown) {
        StringJoiner stack = new StringJoiner(";", "", " 1");
        StackTraceElement[] frames = thrown.getStackTrace();
        for (int i = frames.length - 1; i >= 0; i--)
            stack.add(frames[i].getClassName() + "." + frames[i].getMethodName());
        System.out.println(stack);
        for (Throwable suppressed : thrown.getSuppressed()) fold(suppressed);
        if (thrown.getCause() != null) fold(thrown.getCause());
    }

    public static void main(String[] arguments) {
        System.err.println("10:39:13 INFO the shop opens at 9");
        try {
            pay();
        } catch (RuntimeException e) {
            e.printStackTrace();
            fold(e);
        }
        System.err.println("10:39:14 INFO closed");
    }
}
