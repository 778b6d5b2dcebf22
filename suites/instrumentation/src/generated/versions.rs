//! Writes the source of one version of a class.
//!
//! All versions go through one run of javac, so each has its number in its name, as in `Base_V2`.
//! The program renames it to `Base_V0`.

use jvm_conform_case::prelude::*;
use jvm_conform_case::{Random, Scenario, Step};

pub const CLASSES: [&str; 4] = ["Base", "Face", "Data", "Mode"];
pub const FEATURES: [&str; 8] = [
    "generics",
    "annotations",
    "hidden-annotations",
    "type-annotations",
    "lambdas",
    "helper",
    "handlers",
    "reordered",
];
/// What makes a version one that the JVM must refuse.
pub const FLAWS: [&str; 6] = ["field", "method", "hierarchy", "modifier", "truncated", "misnamed"];
/// A method with more would be too long.
const MOST_CONSTANTS: usize = 2000;

pub struct Version {
    pub class: &'static str,
    pub number: u32,
    step: Step,
    constants: usize,
}

impl Version {
    /// A version that no step describes has no features.
    pub fn named(name: &str, scenario: &Scenario, user: &Step) -> Outcome<Self> {
        let parts = CLASSES
            .iter()
            .find_map(|class| Some((*class, name.strip_prefix(class)?.parse().ok()?)));
        let (class, number) =
            parts.filter(|it| it.1 < 10).ok_or_else(|| user.mistake("an unknown version"))?;
        let own = scenario.named("version").find(|step| step.values("of") == [name]);
        let step = own.cloned().unwrap_or(Step::new("version"));
        let is_known =
            |key, known: &[&str]| step.values(key).iter().all(|it| known.contains(&it.as_str()));
        if !is_known("features", &FEATURES)
            || !is_known("flaw", if number == 0 { &[] } else { &FLAWS })
        {
            return Err(step.mistake("an unknown feature, or a flaw that cannot be"));
        }
        let constants =
            if step.values("constants").is_empty() { 0 } else { step.value("constants")? };
        Ok(Self { class, number, step, constants: MOST_CONSTANTS.min(constants) })
    }

    fn has(&self, feature: &str) -> bool {
        [self.step.values("features"), self.step.values("flaw")]
            .concat()
            .iter()
            .any(|it| it == feature)
    }

    fn only(&self, feature: &str, text: &str) -> String {
        if self.has(feature) { text.to_owned() } else { String::new() }
    }

    pub fn flaw(&self) -> &str {
        self.step.values("flaw").first().map_or("", String::as_str)
    }

    /// Equal for two versions with the same private methods.
    pub fn private_methods(&self) -> String {
        self.only("lambdas", "lambdas ") + &self.only("helper", "helper")
    }

    pub fn file_name(&self) -> String {
        format!("{}_V{}.java", self.class, self.number)
    }

    pub fn source(&self, has_records: bool) -> String {
        let Self { class, number, .. } = *self;
        let name = format!("{class}_V{number}");
        let marks = self.only(
            "annotations",
            &format!("@Links.Mark(value = {number}, text = \"v{number}\", type = {name}.class) "),
        ) + &self.only("hidden-annotations", &format!("@Links.Hidden({number}) "));
        let typed = self.only("type-annotations", &format!("@Links.Typed({number}) "));
        let parent = self.only("hierarchy", ", Cloneable");
        let mut members = self.common_members(&marks, &typed);
        let variable = format!("T{}", self.only("generics", &number.to_string()));
        let opening = match class {
            "Face" => {
                members.push("int plain();".to_owned());
                members.push(format!("default int inherited() {{ return {number}; }}"));
                format!(
                    "interface {name}<{typed}{variable}> extends java.io.Serializable{parent} {{"
                )
            }
            "Base" => {
                members.extend([
                    format!("{marks}public {typed}int born;"),
                    format!("{marks}public {name}() {{ born = {number}; }}"),
                    format!("public int plain() {{ return {number}; }}"),
                    format!("private int secret() {{ return {number}; }}"),
                    "public int viaSecret() { return secret(); }".to_owned(),
                    format!("public synchronized int locked() {{ return {number}; }}"),
                    format!("public static final class Mate {{ public static int of({name} host) {{ return host.secret(); }} }}"),
                ]);
                format!("class {name} implements {typed}Face_V0<String>{parent} {{")
            }
            "Data" if has_records => {
                format!(
                    "record {name}({marks}{typed}int value) implements java.io.Serializable{parent} {{"
                )
            }
            "Data" => format!(
                "final class {name} implements java.io.Serializable{parent} {{ public {name}(int value) {{}}"
            ),
            _ => format!("enum {name} implements java.io.Serializable{parent} {{ {marks}ON, OFF;"),
        };
        if self.has("reordered") {
            members.reverse();
        }
        // javac numbers the lambdas, so the one that all versions have stays first.
        let lambda = format!("public static IntSupplier lambda() {{ return () -> {number}; }}");
        let padding = "\n".repeat(number as usize);
        format!(
            "import java.util.function.IntSupplier;\n{padding}\n@SuppressWarnings(\"serial\") {marks}public {opening}\n    {lambda}\n    {}\n}}\n",
            members.join("\n    ")
        )
    }

    fn common_members(&self, marks: &str, typed: &str) -> Vec<String> {
        let (number, constants) = (self.number, self.constants());
        // Before 9 an interface has no private methods, but for its lambdas.
        let has_helper = self.has("helper") && self.class != "Face";
        let value = if has_helper { "helper()".to_owned() } else { number.to_string() };
        let body = match self.has("handlers") {
            true => format!(
                "try {{ switch (\"v\" + {number}) {{ case \"v{number}\": throw new {typed}IllegalStateException(); default: return -1; }} }}\n        \
                 catch (IllegalStateException caught) {{ return {value}; }} catch (ClassCastException | LinkageError caught) {{ throw caught; }} finally {{ Links.sink = ({typed}String) Links.text({number}); }}"
            ),
            false => format!("return {value};"),
        };
        let extra = match self.has("lambdas") {
            true => format!("IntSupplier inner = () -> {number}; return () -> inner.getAsInt();"),
            false => "return lambda();".to_owned(),
        };
        let (element, thrown) = match self.has("generics") {
            true => (format!("int{}", "[]".repeat(number as usize + 1)), "LinkageError, Error"),
            false => ("String".to_owned(), "Error"),
        };
        let mut members = vec![
            format!(
                "public static int generic(java.util.List<{element}> v{number}) throws {thrown} {{ return v{number}.size(); }}"
            ),
            format!("public static int ofClass() {{ {body} }}"),
            format!(
                "{marks}public static {typed}int marked({marks}{typed}long p{number}) throws {typed}Error {{ return {number}; }}"
            ),
            format!("public static IntSupplier extra() {{ {extra} }}"),
            "public static Throwable trace() { return new Throwable(); }".to_owned(),
            format!(
                "public static Object[] around(Runnable task) {{\n        task.run();\n        return new Object[] {{{number}, {constants}}};\n    }}"
            ),
            match (self.has("modifier"), self.class) {
                (true, "Face") => "default void spare() {}".to_owned(),
                (true, _) => "static void spare() {}".to_owned(),
                _ => "public static void spare() {}".to_owned(),
            },
        ];
        members.extend(
            has_helper.then(|| format!("private static int helper() {{ return {number}; }}")),
        );
        members.extend(self.has("field").then(|| "public static long added = 1;".to_owned()));
        members.extend(self.has("method").then(|| "public static void added() {}".to_owned()));
        members
    }

    /// Versions share some of their constants, in other places of their pools.
    fn constants(&self) -> String {
        let mut random = Random::new(self.number.into(), self.class);
        let constant = |_| match (random.u32(..6), random.usize(..2 * self.constants) + 40_000) {
            (0, value) => format!("{value}"),
            (1, value) => format!("{value}L"),
            (2, value) => format!("{value}.5f"),
            (3, value) => format!("-{value}.25"),
            (4, value) => format!("int{}.class", "[]".repeat(value % 9 + 1)),
            (_, value) => format!("\"\\u00e9\\0-{value}\""),
        };
        let all = Vec::from_iter((0..self.constants).map(constant));
        Vec::from_iter(all.chunks(8).map(|line| line.join(", "))).join(",\n            ")
    }
}
