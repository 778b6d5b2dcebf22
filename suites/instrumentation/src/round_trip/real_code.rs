//! The classes that real compilers have made.

use super::comparison::{Comparison, Expected, Origin, rounds_flag};
use crate::class_files::read_bytes;
use jvm_conform_case::prelude::*;
use jvm_conform_case::{Artifact, Library};
use jvm_conform_classes::ClassFile;

/// Two would not tell a pool that grows once from one that keeps growing.
const ROUNDS: u32 = 3;

pub const GUAVA: Library = Library {
    name: "guava",
    requires: "",
    jars: &[
        Artifact {
            group: "com.google.guava",
            name: "guava",
            version: "33.5.0-jre",
            sha256: "1e301f0c52ac248b0b14fdc3d12283c77252d4d6f48521d572e7d8c4c2cc4ac7",
        },
        Artifact {
            group: "com.google.guava",
            name: "failureaccess",
            version: "1.0.3",
            sha256: "cbfc3906b19b8f55dd7cfd6dfe0aa4532e834250d7f080bd8d211a3e246b59cb",
        },
    ],
    processors: &[],
};

pub const KOTLIN: Library = Library {
    name: "kotlin",
    jars: &[Artifact {
        group: "org.jetbrains.kotlin",
        name: "kotlin-stdlib",
        version: "2.2.21",
        sha256: "6558a3d233da56a20934b32159f9db5f86ed5816ef098f78a2c223dc6abb79dd",
    }],
    ..GUAVA
};

pub const SCALA: Library = Library {
    name: "scala",
    jars: &[Artifact {
        group: "org.scala-lang",
        name: "scala-library",
        version: "2.13.18",
        sha256: "4e85d96ff7bc7dc627985523c3541b9917aaa08e956391380c42db21a2c4e5a0",
    }],
    ..GUAVA
};

#[derive(Clone, Copy, Debug)]
enum Language {
    Java,
    Kotlin,
    Scala,
}

impl Language {
    fn library(self) -> Library {
        match self {
            Self::Java => GUAVA,
            Self::Kotlin => KOTLIN,
            Self::Scala => SCALA,
        }
    }
}

impl Parameter for Language {
    fn configure(self, setup: &mut Setup) {
        setup.require(format!("library.{}", self.library().name));
    }
}

/// What the last offer adds to a pool that had grown before. Nearly all offers are equal, and are
/// not read here. The comparison reports malformed ones.
fn steady_gains(offers: &[Vec<u8>]) -> Vec<String> {
    let pool = |bytes: &[u8]| ClassFile::parse(bytes).ok().map(|file| file.pool);
    if let [.., first, second, third] = offers
        && second != third
        && let (Some(first), Some(second), Some(third)) = (pool(first), pool(second), pool(third))
        && !second.added_since(&first).is_empty()
    {
        return third.added_since(&second).iter().map(ToString::to_string).collect();
    }
    Vec::new()
}

fn check_round_trip(jvm: &Jvm, jars: Vec<String>) -> Outcome {
    let run = jvm.flags(rounds_flag(ROUNDS)).args(jars).run()?;
    if let Some(jar) = run.facts::<String>("unreadable")?.first() {
        return Err(Failure::harness(format_args!("cannot read the jar {jar}")));
    }
    let (classes, left_out) =
        (run.facts::<String>("retransformed")?, run.facts::<String>("left out")?);
    jvm.observe(
        "classes",
        format_args!("{}, and {} that do not link", classes.len(), left_out.len()),
    );
    if !left_out.is_empty() {
        jvm.observe("classes that do not link", left_out.join("\n"));
    }
    let origin = |class: &str| Origin { description: class.to_owned(), in_boot_loader: false };
    let (mut comparison, refusals) = (Comparison::default(), run.facts::<String>("refused")?);
    for (error, class) in refusals.iter().filter_map(|refusal| refusal.split_once(' ')) {
        comparison.add(format!("installing threw {error}"), &origin(class), "unchanged");
    }
    if classes.is_empty() && refusals.is_empty() {
        skip!("no class of the jars can be linked on this JDK");
    }
    for class in classes {
        let read =
            |folder: &str| read_bytes(&run.directory.join(format!("{folder}/{class}.class")));
        let mut expected = Expected::new(&read("original")?, &is_specified)?;
        let offers = (1..=ROUNDS).map(|round| read(&format!("offered-{round}")));
        let (offers, origin) = (offers.collect::<Outcome<Vec<_>>>()?, origin(&class));
        for constant in steady_gains(&offers) {
            comparison.add(format!("a pool keeps gaining {constant}"), &origin, "unchanged");
        }
        for offered in offers {
            comparison.compare_offer(&mut expected, offered, &origin);
        }
    }
    comparison.verdict(jvm)
}

/// A JVM drops the attributes that compilers add for themselves.
fn is_specified(attribute: &str) -> bool {
    super::family::Family::ALL.iter().any(|family| family.attributes().contains(&attribute))
}

/// Each class of a large library can be retransformed three times, and what is offered for it means the
/// same as its class file. Its constant pool does not grow each time.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "RealCode",
    agents = ["agents.Keeper"],
    each(language = [Java, Kotlin, Scala]),
    timeout = 300,
    covers = ["Instrumentation.retransformClasses", "ClassFileTransformer.transform"],
)]
fn library_survives(jvm: Jvm, language: Language) -> Outcome {
    jvm.skip_in_default_run()?;
    check_round_trip(&jvm, language.library().jars.iter().map(Artifact::file_name).collect())
}

/// So it is for each class of the jars that `--jar` names.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "RealCode",
    agents = ["agents.Keeper"],
    timeout = 600,
    covers = ["Instrumentation.retransformClasses", "ClassFileTransformer.transform"],
)]
fn own_jars_survive(jvm: Jvm) -> Outcome {
    let jars = jvm.users_jars();
    if jars.is_empty() {
        skip!("needs jars; name yours with --jar");
    }
    let names = jars.iter().filter_map(|jar| Some(jar.file_name()?.display().to_string()));
    check_round_trip(&jvm.with(|setup| setup.class_path.extend_from_slice(jars)), names.collect())
}
