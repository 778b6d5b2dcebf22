// requires: jdk >= 9
package modules;

import static agents.Keeper.agent;

import agents.Bytes;
import agents.Loader;
import agents.Marker;
import agents.Transformer;
import conform.Report;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.invoke.MethodHandles;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Transforms the classes of modules. */
public final class Transformation {
    private Transformation() {}

    public static void moduleArgument() throws Exception {
        Map<String, Module> given = new ConcurrentHashMap<>();
        Layer layer = new Layer();
        agent(0).addTransformer(new ClassFileTransformer() {
            @Override
            public byte[] transform(Module module, ClassLoader loader, String name, Class<?> redefined,
                    ProtectionDomain domain, byte[] file) {
                given.put(String.valueOf(name), module);
                return null;
            }
        }, true);
        Class<?>[] types = {
            layer.defineClient(),
            layer.defineProvider(),
            layer.loader.define("fresh.First", Bytes.specimen("fresh.First")),
            layer.loader.define("fresh.Second", Bytes.specimen("fresh.Second")),
            layer.loader.define("Plain", Bytes.specimen("Plain")),
            MethodHandles.lookup().defineClass(Bytes.specimen("modules.ByLookup")),
            Class.forName("agents.Specimen"),
            Class.forName("appended.Boot"),
            Class.forName("java.util.zip.Adler32"),
            Class.forName("java.sql.Wrapper"),
        };
        compare("load", types, given);
        agent(0).retransformClasses(types);
        compare("retransformation", types, given);
    }

    private static void compare(String occasion, Class<?>[] types, Map<String, Module> given) {
        for (Class<?> type : types) {
            Module module = given.remove(type.getName().replace('.', '/'));
            Report.fact(occasion, module == type.getModule() ? "its own" : module + " for " + type);
        }
    }

    public static void overloads() throws Exception {
        ClassFileTransformer neither = new ClassFileTransformer() {};
        agent(0).addTransformer(neither);
        agent(0).addTransformer(new Marker("a"));
        agent(0).addTransformer(new Marker("wrong") {
            @Override
            public byte[] transform(Module module, ClassLoader loader, String name, Class<?> redefined,
                    ProtectionDomain domain, byte[] file) {
                return "agents/Specimen".equals(name) ? Bytes.marked(file, "m") : null;
            }
        });
        Marker.report("load", Loader.specimen());
        byte[] file = Bytes.specimen();
        Report.fact("default", neither.transform(null, "agents/Specimen", null, null, file));
        Report.fact("default with module",
                neither.transform(Object.class.getModule(), null, "agents/Specimen", null, null, file));
    }

    public static void readEdges(String... occasions) throws Exception {
        for (String occasion : occasions) {
            transformInNewLayer(occasion);
        }
        agent(0).addTransformer(new Transformer("java/util/zip/Adler32") {
            @Override
            protected byte[] change(byte[] file) {
                return file.clone();
            }
        });
        reportEdges("java.base", Class.forName("java.util.zip.Adler32").getModule());
    }

    private static void transformInNewLayer(String occasion) throws Exception {
        Layer layer = new Layer();
        Marker marker = new Marker("A", "modules/client/");
        Class<?> client = occasion.equals("Load") ? null : layer.defineClient();
        reportEdges("before", layer.client);
        agent(0).addTransformer(marker, true);
        if (client == null) {
            client = layer.defineClient();
        } else if (occasion.equals("Retransformation")) {
            agent(0).retransformClasses(client);
        } else {
            agent(0).redefineClasses(new ClassDefinition(client, Bytes.of(client.getName())));
        }
        agent(0).removeTransformer(marker);
        Report.fact("trail", Marker.trail(client));
        reportEdges("after", layer.client);
        Layer.call("after", client, "callAgent");
        reportEdges("other module", layer.server);
    }

    private static void reportEdges(String key, Module module) throws Exception {
        Report.fact(key + ": reads system", module.canRead(ClassLoader.getSystemClassLoader().getUnnamedModule()));
        Report.fact(key + ": reads boot", module.canRead(Class.forName("appended.Boot").getModule()));
    }
}
