// requires: truffle
package truffle.language;

import com.oracle.truffle.api.CallTarget;
import com.oracle.truffle.api.nodes.RootNode;
import com.oracle.truffle.api.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses by recursive descent. A variable is one letter, and a function is defined before its use.
 *
 * <pre>
 * block     = { name "{" block "}" | statement [ ";" ] }
 * statement = [ variable "=" ] sum
 * sum       = term { "+" term }
 * term      = number | variable | name "(" [ sum { "," sum } ] ")"
 * </pre>
 */
final class Parser {
    private static final Pattern TOKEN = Pattern.compile("\\d+|[a-z]+[({=]?|\\S|\\z");

    private final Tiny language;
    private final Source source;
    private final Matcher next;
    private int endOfLastToken;

    Parser(Tiny language, Source source) {
        this.language = language;
        this.source = source;
        next = TOKEN.matcher(source.getCharacters());
        next.find();
    }

    RootNode program() {
        return new TinyFunction(language, "main", block(""));
    }

    TinyNode fragment() {
        TinyNode statement = statement();
        expect("");
        return statement;
    }

    private TinyNode block(String end) {
        int start = next.start();
        List<TinyNode> statements = new ArrayList<>();
        while (!next.group().equals(end)) {
            if (next.group().endsWith("{")) {
                String name = takeName();
                CallTarget function = new TinyFunction(language, name, block("}")).getCallTarget();
                TinyContext.of(null).functions.put(name, function);
            } else {
                statements.add(statement());
                accept(";");
            }
        }
        TinyNode block = from(start, new Syntax.Block(statements));
        expect(end);
        return block;
    }

    private TinyNode statement() {
        int start = next.start();
        int variable = next.group().endsWith("=") ? slot(takeName()) : Syntax.Statement.NO_VARIABLE;
        return from(start, new Syntax.Statement(variable, sum()));
    }

    private TinyNode sum() {
        int start = next.start();
        TinyNode sum = from(start, term());
        while (accept("+")) {
            sum = from(start, Addition.of(sum, from(next.start(), term())));
        }
        return sum;
    }

    private TinyNode term() {
        if (next.group().endsWith("(")) {
            return call(takeName());
        }
        String token = take();
        boolean isNumber = !token.isEmpty() && Character.isDigit(token.charAt(0));
        return isNumber ? new Syntax.Literal(Integer.parseInt(token)) : new Syntax.Variable(slot(token));
    }

    private TinyNode call(String name) {
        List<TinyNode> operands = new ArrayList<>();
        if (!accept(")")) {
            do {
                operands.add(sum());
            } while (accept(","));
            expect(")");
        }
        CallTarget function = TinyContext.of(null).functions.get(name);
        TinyNode call = function == null ? Builtins.create(name, operands) : new Syntax.Call(function);
        if (call == null) {
            throw new TinyException("there is no function " + name);
        }
        return call;
    }

    private static int slot(String name) {
        if (name.length() != 1 || !Character.isLowerCase(name.charAt(0))) {
            throw new TinyException("'" + name + "' is no variable");
        }
        return name.charAt(0) - 'a';
    }

    /** Gives the node the text from the start up to the last token taken. */
    private TinyNode from(int start, TinyNode node) {
        return node.at(source.createSection(start, endOfLastToken - start));
    }

    private String take() {
        String token = next.group();
        if (!token.isEmpty()) {
            endOfLastToken = next.end();
            next.find();
        }
        return token;
    }

    /** A name is one token with the bracket or the equals sign after it. */
    private String takeName() {
        String token = take();
        return token.substring(0, token.length() - 1);
    }

    private boolean accept(String token) {
        boolean found = next.group().equals(token);
        if (found) {
            take();
        }
        return found;
    }

    private void expect(String token) {
        if (!accept(token)) {
            throw new TinyException("expected '" + token + "' at index " + next.start());
        }
    }
}
