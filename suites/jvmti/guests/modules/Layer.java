// requires: jdk >= 9
package modules;

import classes.Definer;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;

/** A layer of modules that neither read nor export anything. */
public final class Layer {
    static final Definer LOADER = Definer.create();
    private static final ModuleLayer LAYER;

    static {
        Finder finder = new Finder("first", "second", "third", "open");
        ModuleLayer boot = ModuleLayer.boot();
        Configuration resolved = boot.configuration().resolve(finder, ModuleFinder.of(), finder.modules.keySet());
        LAYER = boot.defineModules(resolved, name -> LOADER);
    }

    static Module module(String name) {
        return LAYER.findModule(name).get();
    }

    static Module[] knownModules() throws ClassNotFoundException {
        List<Module> modules = new ArrayList<>(ModuleLayer.boot().modules());
        modules.addAll(LAYER.modules());
        for (ClassLoader loader = LOADER; loader != null; loader = loader.getParent()) {
            // HotSpot meets a loader at its first use, and a small image never uses the platform's.
            Class.forName("java.lang.Runnable", false, loader);
            modules.add(loader.getUnnamedModule());
        }
        return modules.toArray(new Module[0]);
    }

    /** What another module may do with each of a module's two packages. */
    static String access(Module module, Module other) {
        return accessTo(module, ".api", other) + " " + accessTo(module, ".inner", other);
    }

    private static String accessTo(Module module, String suffix, Module other) {
        String name = module.getName() + suffix;
        return module.isOpen(name, other) ? "open" : module.isExported(name, other) ? "exported" : "none";
    }

    static String[] providers(Class<?> service) {
        List<String> names = new ArrayList<>();
        for (Object provider : ServiceLoader.load(LAYER, service)) {
            names.add(provider.getClass().getName());
        }
        return names.toArray(new String[0]);
    }

    public static final class Provider implements Runnable, Cloneable {
        @Override
        public void run() {}
    }

    private static final class Finder implements ModuleFinder {
        final Map<String, ModuleReference> modules = new HashMap<>();

        Finder(String... names) {
            for (String name : names) {
                ModuleDescriptor.Builder builder =
                        name.equals("open") ? ModuleDescriptor.newOpenModule(name) : ModuleDescriptor.newModule(name);
                ModuleDescriptor descriptor = builder.packages(Set.of(name + ".api", name + ".inner")).build();
                modules.put(name, new ModuleReference(descriptor, null) {
                    @Override
                    public ModuleReader open() {
                        throw new UnsupportedOperationException("the loader is handed each class");
                    }
                });
            }
        }

        @Override
        public Optional<ModuleReference> find(String name) {
            return Optional.ofNullable(modules.get(name));
        }

        @Override
        public Set<ModuleReference> findAll() {
            return new HashSet<>(modules.values());
        }
    }
}
