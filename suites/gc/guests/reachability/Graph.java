package reachability;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;

/** An object graph that the case builds step by step, and reads back after collections. */
public final class Graph {
    private static final int EDGES = 4;
    private static final int ROW = 3 + EDGES;

    private static Node[] roots;
    private static int created;
    private static volatile byte[] sink;

    private Graph() {}

    static void createRoots(int count) {
        roots = new Node[count];
        for (int i = 0; i < count; i++) {
            roots[i] = new Node();
        }
    }

    /**
     * Each step is five numbers. It makes a node with an edge to one root, points an edge of
     * another root at it, and has it replace a third.
     */
    static void apply(int[] steps) {
        for (int i = 0; i < steps.length; i += 5) {
            Node node = new Node();
            node.link(steps[i], roots[steps[i + 1]]);
            roots[steps[i + 2]].link(steps[i + 3], node);
            roots[steps[i + 4]] = node;
            // Collectors move what lies among garbage.
            sink = new byte[4096];
        }
    }

    static Object[] roots() {
        return roots;
    }

    static Object[] payloadsOfRoots() {
        Object[] payloads = new Object[roots.length];
        for (int i = 0; i < roots.length; i++) {
            payloads[i] = roots[i].payload;
        }
        return payloads;
    }

    /**
     * A row per reachable node, breadth first: its number, its identity hash if its number modulo
     * 4 is below {@code hashed}, its payload's sum and its edges. A node that exists twice is listed
     * twice.
     */
    static int[] describe(int hashed) {
        Node[] byNumber = new Node[created];
        Node[] queue = new Node[2 * created];
        int end = 0;
        for (Node root : roots) {
            end = visit(root, byNumber, queue, end);
        }
        for (int next = 0; next < end; next++) {
            for (int edge = 0; edge < EDGES; edge++) {
                end = visit(queue[next].edge(edge), byNumber, queue, end);
            }
        }
        int[] rows = new int[end * ROW];
        for (int next = 0; next < end; next++) {
            Node node = queue[next];
            int row = next * ROW;
            rows[row] = node.number;
            rows[row + 1] = node.number % 4 < hashed ? System.identityHashCode(node) : 0;
            for (int element : node.payload) {
                rows[row + 2] += element;
            }
            for (int edge = 0; edge < EDGES; edge++) {
                Node target = node.edge(edge);
                rows[row + 3 + edge] = target == null ? -1 : target.number;
            }
        }
        return rows;
    }

    private static int visit(Node node, Node[] byNumber, Node[] queue, int end) {
        if (node == null || byNumber[node.number] == node) {
            return end;
        }
        byNumber[node.number] = node;
        queue[end] = node;
        return end + 1;
    }

    private static final class Node {
        final int number = created++;
        final int[] payload = new int[number % 13];
        final AtomicReference<Node> atomic = new AtomicReference<>();
        Node field;
        Node[] array = new Node[2];

        Node() {
            Arrays.fill(payload, number);
        }

        /** Each edge is stored in its own way, since each way has a barrier of its own. */
        void link(int edge, Node target) {
            if (edge == 0) {
                field = target;
            } else if (edge == 1) {
                array = array.clone();
                array[0] = target;
            } else if (edge == 2) {
                System.arraycopy(new Node[] {target}, 0, array, 1, 1);
            } else {
                atomic.compareAndSet(atomic.get(), target);
            }
        }

        Node edge(int edge) {
            return edge == 0 ? field : edge == 3 ? atomic.get() : array[edge - 1];
        }
    }
}
