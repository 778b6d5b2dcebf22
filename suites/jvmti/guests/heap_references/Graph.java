package heap_references;

/** A graph with a diamond, a cycle, a loop, a repeated element and a node that it does not reach. */
public final class Graph {
    static Node top = new Node(1);
    static Node left = new Node(2);
    static Node right = new Node(3);
    static Node shared = new Node(4);
    static Node leaf = new Node(5);
    static Node stranger = new Node(6);
    static Object[] array = new Object[70001];
    static byte[] bytes = {7, 8};

    static {
        top.link(left, right);
        left.link(shared, leaf);
        right.link(shared, array);
        shared.link(top, shared);
        leaf.link(null, bytes);
        stranger.link(top, null);
        array[0] = right;
        array[2] = shared;
        array[70000] = shared;
    }

    private Graph() {}

    static final class Node {
        Object first;
        final int number;
        Object second;

        Node(int number) {
            this.number = number;
        }

        void link(Object newFirst, Object newSecond) {
            first = newFirst;
            second = newSecond;
        }
    }
}
