//! One launch, which takes copies of some classes of the corpus through retransformations.

use super::comparison::{Comparison, Expected, Origin, ROUNDS, rounds_flag};
use super::corpus::{self, PACKAGE};
use super::replica::Replica;
use crate::class_files::{Route, Versions, read_bytes, rearranged, reworded};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::{ClassFile, DECLARATION, Holder, Meaning, replace_in_constants};

/// What happens to a class between its load and the retransformations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    Identity,
    /// It gets a version with other texts, lines and offsets, and its constants in another order.
    Redefinition,
}

impl Start {
    pub const BOTH: [Self; 2] = [Self::Identity, Self::Redefinition];
}

impl Parameter for Start {
    fn configure(self, setup: &mut Setup) {
        setup.covers.push("ClassFileTransformer.transform".to_owned());
        Route::Retransform.configure(setup);
        if self == Self::Redefinition {
            Route::Redefine.configure(setup);
        }
    }
}

struct Specimen {
    name: String,
    loaded: Vec<u8>,
    /// The version that the class has when it is retransformed.
    last: Vec<u8>,
}

pub struct Trip<'a> {
    specimens: Vec<Specimen>,
    /// The annotation types, where they are only loaded.
    marks: Vec<(String, Vec<u8>)>,
    attributes: &'a [&'a str],
    start: Start,
    is_preview: bool,
}

impl<'a> Trip<'a> {
    pub fn new(
        jvm: &Jvm,
        classes: &[&str],
        attributes: &'a [&'a str],
        start: Start,
    ) -> Outcome<Self> {
        let (mut specimens, mut is_preview) = (Vec::new(), false);
        for file in corpus::classes(jvm, classes)? {
            is_preview |= file.minor == ClassFile::PREVIEW;
            // Past these, the constants that a redefinition adds are out of the reach of `ldc`.
            let mut padded = file.clone();
            for number in 0..128 {
                padded.pool.add_long(number);
            }
            let (name, loaded) = (corpus::simple_name(&file), padded.to_bytes());
            let last = match start {
                Start::Identity => loaded.clone(),
                Start::Redefinition => reworded(&rearranged(file)?, "omega"),
            };
            specimens.push(Specimen { name, loaded, last });
        }
        let mut marks = Vec::new();
        if attributes.iter().any(|it| it.ends_with("Annotations")) && !classes.contains(&"Marks") {
            for file in corpus::classes(jvm, &["Marks"])? {
                marks.push((corpus::simple_name(&file), file.to_bytes()));
            }
        }
        Ok(Self { specimens, marks, attributes, start, is_preview })
    }

    /// Whether another loader is to define and verify what was offered. For a boot class that is
    /// left to the case that judges its stack maps.
    fn defines_again(&self, replica: Replica) -> bool {
        !replica.in_boot_loader || self.attributes.contains(&"StackMapTable")
    }

    fn launch(&self, jvm: &Jvm, replicas: &[Replica]) -> Outcome<Run> {
        let versions = Versions::new(jvm)?;
        for &replica in replicas.iter().chain([&Replica::PRISTINE]) {
            let Replica { package, in_boot_loader } = replica;
            let path = if in_boot_loader { "boot" } else { "application" };
            let add = |version: &str, name: &str, bytes: &[u8]| {
                versions.add(
                    version,
                    &format!("{package}/{name}"),
                    &replace_in_constants(bytes, PACKAGE, package)?,
                )
            };
            for Specimen { name, loaded, last } in &self.specimens {
                add(path, name, if replica == Replica::PRISTINE { last } else { loaded })?;
                if self.start == Start::Redefinition {
                    add("second", name, last)?;
                }
            }
            self.marks.iter().try_for_each(|(name, bytes)| add(path, name, bytes))?;
        }
        let names: Vec<&str> = self.specimens.iter().map(|it| it.name.as_str()).collect();
        let order = |it: &Replica| format!("{},{}", it.package, self.defines_again(*it));
        (versions.jvm)
            .with(|setup| setup.class_path.push(versions.folder("application")))
            .flags(format!("-Xbootclasspath/a:{}", versions.folder("boot").display()))
            .flags("-Xint")
            .flags(rounds_flag(ROUNDS))
            .flags(self.is_preview.then_some("--enable-preview"))
            .args([self.start.label(), names.join(","), self.attributes.join(",")])
            .args(replicas.iter().map(order).collect::<Vec<_>>())
            .run()
    }

    pub fn judge(&self, jvm: &Jvm, replicas: &[Replica]) -> Outcome {
        let run = self.launch(jvm, replicas)?;
        let wanted = |attribute: &str| self.attributes.contains(&attribute);
        let expected = self.specimens.iter().map(|it| Expected::new(&it.last, &wanted));
        let mut expected = expected.collect::<Outcome<Vec<_>>>()?;
        if expected.iter().all(Expected::is_empty) {
            let lacking = self.attributes.join(", ");
            return Err(Failure::harness(format_args!("the corpus lacks {lacking}")));
        }
        let pristine = reflected(&run, Replica::PRISTINE, "loaded")?;
        let mut comparison = Comparison::default();
        // Two copies that fail alike would else agree.
        for (place, entry) in pristine.entries().filter(|(_, entry)| entry.starts_with("threw ")) {
            let origin = Origin { description: place.name.clone(), in_boot_loader: false };
            comparison.add(
                format!("reflection on a fresh load {}", headline(entry)),
                &origin,
                entry,
            );
        }
        for &replica in replicas {
            let Replica { package, in_boot_loader } = replica;
            check_eq!(
                run.fact::<bool>(&format!("{package} is in the boot loader"))?,
                in_boot_loader
            );
            let origin = |what| Origin { description: format!("{package}{what}"), in_boot_loader };
            let thrown = |key: &str| -> Outcome<Option<(String, String)>> {
                let text = run.facts::<String>(&format!("{package} {key}"))?.pop();
                Ok(text.map(|text| (format!("{key} {}", headline(&text)), text)))
            };
            if let Some((kind, text)) = thrown("installing threw")? {
                comparison.add(kind, &origin(String::new()), text);
                continue;
            }
            for (Specimen { name, .. }, expected) in self.specimens.iter().zip(&mut expected) {
                for round in 1..=ROUNDS {
                    let path =
                        run.directory.join(format!("offered-{round}/{package}/{name}.class"));
                    let offered = read_bytes(&path)?;
                    // The comparison reports a malformed pool.
                    let offered =
                        replace_in_constants(&offered, package, PACKAGE).unwrap_or(offered);
                    comparison.compare_offer(
                        expected,
                        offered,
                        &origin(format!(".{name}, round {round}")),
                    );
                }
            }
            let refusal = thrown("defining threw")?;
            let is_defined = self.defines_again(replica) && refusal.is_none();
            if let Some((kind, text)) = refusal
                && !(kind.ends_with("VerifyError") && comparison.lacks_frames())
            {
                comparison.add(kind, &origin(String::new()), text);
            }
            let stages = [
                ("redefined", self.start == Start::Redefinition),
                ("retransformed", true),
                // Reflection on it would miss the attributes that may be absent.
                ("defined again", is_defined && wanted("Code")),
            ];
            for (stage, _) in stages.into_iter().filter(|(_, is_reached)| *is_reached) {
                for difference in pristine.differences(&reflected(&run, replica, stage)?) {
                    let kind = format!("reflected {}", difference.kind());
                    comparison.add(kind, &origin(format!(", once {stage}")), difference);
                }
            }
        }
        // The few members of other classes might keep their order by chance.
        if self.start == Start::Identity && wanted(DECLARATION) {
            comparison.observe_order(jvm);
        }
        comparison.verdict(jvm)
    }
}

/// An exception's text without its message.
fn headline(thrown: &str) -> &str {
    thrown.split(':').next().unwrap_or_default()
}

/// What `Reflected.java` wrote about a copy.
fn reflected(run: &Run, replica: Replica, stage: &str) -> Outcome<Meaning> {
    let mut meaning = Meaning::default();
    let package = replica.package;
    for line in run.file(&format!("{package}.{stage}"))?.replace(package, PACKAGE).lines() {
        let [attribute, holder, name, value] = line.splitn(4, '\t').collect::<Vec<_>>()[..] else {
            return Err(Failure::harness(format_args!("the guest wrote the line {line:?}")));
        };
        let holder = match holder {
            "Class" => Holder::Class,
            "Field" => Holder::Field,
            "Method" => Holder::Method,
            _ => Holder::Component,
        };
        meaning.add(attribute, holder, name, vec![value.to_owned()]);
    }
    Ok(meaning)
}
