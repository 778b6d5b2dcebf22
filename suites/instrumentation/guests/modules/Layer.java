// requires: jdk >= 9
package modules;

import agents.Attempt;
import agents.Loader;
import java.io.IOException;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A new layer with the modules "client" and "server". A failed link stays failed, so each try needs one. */
final class Layer {
    final Loader loader = new Loader();
    final Module client;
    final Module server;

    private static final class Reference extends ModuleReference {
        Reference(ModuleDescriptor.Builder module) {
            super(module.build(), null);
        }

        @Override
        public ModuleReader open() {
            throw new UnsupportedOperationException("the loader is given its classes");
        }
    }

    private static final class Finder implements ModuleFinder {
        private final Map<String, ModuleReference> modules = Map.of(
                "client", new Reference(ModuleDescriptor.newModule("client").exports("modules.client")),
                "server", new Reference(ModuleDescriptor.newModule("server").packages(Set.of("modules.server"))));

        @Override
        public Optional<ModuleReference> find(String name) {
            return Optional.ofNullable(modules.get(name));
        }

        @Override
        public Set<ModuleReference> findAll() {
            return new HashSet<>(modules.values());
        }
    }

    Layer() {
        ModuleLayer boot = ModuleLayer.boot();
        Configuration both = boot.configuration().resolve(new Finder(), ModuleFinder.of(), Set.of("client", "server"));
        ModuleLayer layer = boot.defineModules(both, name -> loader);
        client = layer.findModule("client").get();
        server = layer.findModule("server").get();
    }

    Class<?> defineClient() throws IOException {
        return loader.copy("modules.client.Client");
    }

    Class<?> defineProvider() throws IOException {
        return loader.copy("modules.server.Provider");
    }

    /** Reports what a method of the client gives. */
    static void call(String step, Class<?> client, String method) {
        Attempt.value(step + ": " + method, () -> client.getMethod(method).invoke(null));
    }
}
