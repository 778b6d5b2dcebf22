// requires: jdk >= 9
package modules;

import agents.Keeper;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The arguments of {@code redefineModule}, which are empty until they are set. */
final class Change {
    private Set<Module> reads = Set.of();
    private Map<String, Set<Module>> exports = Map.of();
    private Map<String, Set<Module>> opens = Map.of();
    private Set<Class<?>> uses = Set.of();
    private Map<Class<?>, List<Class<?>>> provides = Map.of();

    Change reads(Set<Module> value) {
        reads = value;
        return this;
    }

    Change exports(Map<String, Set<Module>> value) {
        exports = value;
        return this;
    }

    Change opens(Map<String, Set<Module>> value) {
        opens = value;
        return this;
    }

    Change uses(Set<Class<?>> value) {
        uses = value;
        return this;
    }

    Change provides(Map<Class<?>, List<Class<?>>> value) {
        provides = value;
        return this;
    }

    void applyTo(Module module) {
        Keeper.agent(0).redefineModule(module, reads, exports, opens, uses, provides);
    }
}
