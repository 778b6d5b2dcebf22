// requires: jdk >= 9
package modules;

import static agents.Keeper.agent;
import static java.util.Collections.singleton;
import static java.util.Collections.singletonList;
import static java.util.Collections.singletonMap;

import agents.Attempt;
import agents.Loader;
import conform.Report;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Redefines modules, and tries what that should allow. */
public final class Redefinition {
    private static final String PACKAGE = "modules.server";
    private static final Module OWN = Redefinition.class.getModule();

    private Redefinition() {}

    /** Each step names what it adds. */
    public static void access(String... steps) throws Exception {
        for (String step : steps) {
            Layer layer = new Layer();
            layer.defineProvider();
            Class<?> client = layer.defineClient();
            Map<String, Set<Module>> grant = Map.of(PACKAGE, Set.of(step.contains("elsewhere") ? OWN : layer.client));
            new Change().reads(step.contains("reads") ? Set.of(layer.server) : Set.of()).applyTo(layer.client);
            new Change()
                    .exports(step.contains("exports") ? grant : Map.of())
                    .opens(step.contains("opens") ? grant : Map.of())
                    .applyTo(layer.server);
            // An empty change takes nothing away.
            new Change().applyTo(layer.client);
            new Change().applyTo(layer.server);
            Report.fact(step + ": canRead", layer.client.canRead(layer.server));
            Report.fact(step + ": isExported", layer.server.isExported(PACKAGE, layer.client));
            Report.fact(step + ": isOpen", layer.server.isOpen(PACKAGE, layer.client));
            Report.fact(step + ": wider", layer.server.isExported(PACKAGE) || layer.server.canRead(layer.client));
            Layer.call(step, client, "link");
            Layer.call(step, client, "reflect");
        }
        services();
    }

    private static void services() throws Exception {
        Layer layer = new Layer();
        Class<?> provider = layer.defineProvider();
        Class<?> client = layer.defineClient();
        Report.fact("before: canUse", layer.client.canUse(Runnable.class));
        Layer.call("before", client, "countProviders");
        new Change().uses(Set.of(Runnable.class)).applyTo(layer.client);
        Report.fact("uses: canUse", layer.client.canUse(Runnable.class));
        Report.fact("uses: wider", layer.client.canUse(Comparable.class) || layer.server.canUse(Runnable.class));
        Layer.call("uses", client, "countProviders");
        new Change().provides(Map.of(Runnable.class, List.of(provider))).applyTo(layer.server);
        Layer.call("provides", client, "countProviders");
    }

    public static void ofTheJdk() throws Exception {
        Module base = Object.class.getModule();
        Module stranger = new Loader().getUnnamedModule();
        Field field = Integer.class.getDeclaredField("value");
        Report.fact("before: accessible", field.trySetAccessible());
        new Change()
                .reads(Set.of(OWN))
                .exports(Map.of("jdk.internal.misc", Set.of(OWN)))
                .opens(Map.of("java.lang", Set.of(OWN)))
                .applyTo(base);
        Report.fact("accessible", field.trySetAccessible());
        Report.fact("reads", base.canRead(OWN));
        Report.fact("exported", base.isExported("jdk.internal.misc", OWN));
        Attempt.value("internal call", () -> Class.forName("jdk.internal.misc.VM").getMethod("isBooted").invoke(null));
        Report.fact("wider", base.isExported("jdk.internal.misc", stranger) || base.isOpen("java.lang", stranger));
    }

    public static void refusals() throws Exception {
        Layer layer = new Layer();
        Module server = layer.server;
        Class<?> provider = layer.defineProvider();
        refuse("null module", null, new Change());
        refuse("null reads", server, new Change().reads(null));
        refuse("null in reads", server, new Change().reads(singleton(null)));
        refuseGrant("null map", server, null);
        refuseGrant("null package", server, singletonMap(null, Set.of(OWN)));
        refuseGrant("null targets", server, singletonMap(PACKAGE, null));
        refuseGrant("null target", server, Map.of(PACKAGE, singleton(null)));
        refuse("null uses", server, new Change().uses(null));
        refuse("null in uses", server, new Change().uses(singleton(null)));
        refuse("null provides", server, new Change().provides(null));
        refuse("null service", server, new Change().provides(singletonMap(null, List.of(provider))));
        refuse("null providers", server, new Change().provides(singletonMap(Runnable.class, null)));
        refuse("null provider", server, new Change().provides(Map.of(Runnable.class, singletonList(null))));
        refuseGrant("foreign package", server, Map.of("modules.client", Set.of(OWN)));
        refuseGrant("internal name", server, Map.of("modules/server", Set.of(OWN)));
        refuseGrant("no targets", server, Map.of(PACKAGE, Set.of()));
        refuse("no providers", server, new Change().provides(Map.of(Runnable.class, List.of())));
        refuse("foreign provider", server, new Change().provides(Map.of(Runnable.class, List.of(Thread.class))));
        refuse("no implementation", server, new Change().provides(Map.of(Comparable.class, List.of(provider))));
        Report.fact("changed", server.isExported(PACKAGE, OWN));
        modifiable();
    }

    private static void refuse(String key, Module module, Change change) {
        Report.fact("refusal", key + ": " + Attempt.outcome(() -> {
            change.applyTo(module);
            return "done";
        }));
    }

    private static void refuseGrant(String key, Module module, Map<String, Set<Module>> grant) {
        refuse(key + " to export", module, new Change().exports(grant));
        refuse(key + " to open", module, new Change().opens(grant));
    }

    private static void modifiable() {
        Module[] modules = {OWN, new Loader().getUnnamedModule(), new Layer().server, Object.class.getModule()};
        for (Module module : modules) {
            Report.fact("modifiable", agent(0).isModifiableModule(module));
            Attempt.effect("redefined", () -> new Change().reads(Set.of(OWN)).applyTo(module));
        }
        Attempt.value("null", () -> agent(0).isModifiableModule(null));
        Attempt.effect("unnamed", () -> new Change().exports(Map.of("no.such", Set.of(OWN))).applyTo(OWN));
    }

    public static void concurrently() throws Exception {
        Module server = new Layer().server;
        Module[][] targets = new Module[4][50];
        Thread[] threads = new Thread[targets.length];
        for (int index = 0; index < threads.length; index++) {
            Module[] own = targets[index];
            threads[index] = new Thread(() -> {
                for (int target = 0; target < own.length; target++) {
                    own[target] = new Loader().getUnnamedModule();
                    Set<Module> one = Set.of(own[target]);
                    new Change().reads(one).opens(Map.of(PACKAGE, one)).applyTo(server);
                }
            });
            threads[index].start();
        }
        int kept = 0;
        for (int index = 0; index < threads.length; index++) {
            threads[index].join();
            for (Module target : targets[index]) {
                kept += server.canRead(target) && server.isOpen(PACKAGE, target) ? 1 : 0;
            }
        }
        Report.fact("changes kept", kept);
    }
}
