import conform.Report;

/** Uses two classes, the first of them twice. */
public final class Shop {
    static final class Book {
        static int price() {
            return 30;
        }
    }

    static final class Postage {
        static int price() {
            return 5;
        }
    }

    public static void main(String[] arguments) {
        Report.fact("total", Book.price() + Postage.price() + Book.price());
    }
}
