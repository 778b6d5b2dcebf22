//! What some conditions need built from a suite's guests: other versions, and archives.

use super::Products;
use super::jars::{class_files, jar_of};
use crate::gate::Gate;
use crate::supplies::Supplies;
use anyhow::{Context, Result, anyhow};
use jvm_conform_base::protocol::CHANGED_VARIABLE;
use jvm_conform_base::{Outcome, Provision, Setup};
use jvm_conform_classes::{ClassFile, Jar};
use jvm_conform_jdk::Jdk;
use jvm_conform_jdk::cache::Key;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(300);
const LOAD_LOG: &str = "loaded.log";
/// OpenJ9 appends the time and its process id.
const CODE_LOG: &str = "code.log";

/// Builds what a condition needs, and has the launch use it.
pub(crate) fn provide(
    products: &Products,
    gate: Gate,
    provision: Provision,
    setup: &mut Setup,
    supplies: &mut Supplies,
) -> Outcome {
    // An earlier provision may have put its jar in front.
    let classes = supplies.guests.iter().find(|it| it.is_dir()).unwrap_or(&supplies.guests[0]);
    let (jdk, classes) = (gate.jdk, classes.clone());
    let build = |name: &str, fill: &dyn Fn(&Path) -> Result<()>| {
        products.build(format!("{name} {}", classes.display()), || {
            let mut key = Key::default();
            key.add(name)
                .add(classes.as_os_str().as_encoded_bytes())
                .add(include_str!("provisions.rs"));
            Ok(jdk.cache.entry("provisions", &key, |folder| fill(&folder.join(name)))?.join(name))
        })
    };
    if provision == Provision::ChangedGuests {
        let folder = build("changed", &|folder| write_changed(&classes, folder))?;
        setup.environment.push((CHANGED_VARIABLE.to_owned(), folder.display().to_string()));
        return Ok(());
    }
    // An archive takes classes only from jars, and remembers where those are.
    let jar = build("guests.jar", &|path| Ok(fs::write(path, jar_of(&classes, &[])?)?))?;
    let layout = layout(jdk, gate.options_in_force().0.iter().chain(&setup.flags));
    let archiver = Archiver { jdk, classes: &classes, jar: &jar, layout: &layout };
    if matches!(provision, Provision::SharedClasses | Provision::SharedCode) {
        let cache = build("shared", &|it| archiver.share(it))?;
        // The JVM does not start if it cannot open the cache.
        setup.add_flags(format!("{},readonly", sharing_option(&cache)));
        let log = format!("-Xjit:verbose={{compileEnd}},vlog={CODE_LOG}");
        setup.add_flags((provision == Provision::SharedCode).then_some(log));
        supplies.guests.insert(0, jar);
        return Ok(());
    }
    let name = format!("guests{}", layout.concat().replace("-XX:", ""));
    let (flag, archive) = match provision {
        Provision::AotCache => ("AOTCache", build(&(name + ".aot"), &|it| archiver.train(it))?),
        _ => ("SharedArchiveFile", build(&(name + ".jsa"), &|it| archiver.dump(it))?),
    };
    setup.add_flags(format!("-XX:{flag}={}", archive.display()));
    setup.add_flags(format!("-Xlog:class+load:file={LOAD_LOG}:none"));
    supplies.guests.insert(0, jar);
    Ok(())
}

/// How many classes of the class path a launch took from its archive.
pub(crate) fn archived_guests(directory: &Path, supplies: &Supplies) -> u64 {
    let log = fs::read(directory.join(LOAD_LOG)).unwrap_or_default();
    let is_guest = |name: &&str| {
        let file = name.trim().replace('.', "/") + ".class";
        supplies.guests.iter().any(|folder| folder.join(&file).exists())
    };
    let log = String::from_utf8_lossy(&log);
    let archived = log.lines().filter_map(|line| line.split_once(" source: shared objects file"));
    archived.map(|(name, _)| name).filter(is_guest).count() as u64
}

/// How many compiled methods a launch took from OpenJ9's cache.
pub(crate) fn shared_methods(directory: &Path) -> u64 {
    let files = fs::read_dir(directory).into_iter().flatten().flatten();
    let logs = files.filter(|file| file.file_name().to_string_lossy().starts_with(CODE_LOG));
    let texts = logs.map(|log| fs::read(log.path()).unwrap_or_default());
    texts.map(|text| String::from_utf8_lossy(&text).matches("+ (AOT load)").count() as u64).sum()
}

fn sharing_option(cache: &Path) -> String {
    format!("-Xshareclasses:name=guests,cacheDir={}", cache.display())
}

/// HotSpot takes a method with more room on its stack for another method, while each location and
/// each line stays. The constants move too, so that the pools have to be merged.
fn write_changed(classes: &Path, folder: &Path) -> Result<()> {
    let change = |path: &Path| -> Outcome<Vec<u8>> {
        let mut class = ClassFile::read(path)?;
        class.edit_all_code(|code| {
            code.max_stack = code.max_stack.saturating_add(1);
            Ok(())
        })?;
        // Reversing could make an `ldc` wide, and so move the code behind it.
        let size = class.to_bytes().len();
        let mut reversed = class.clone();
        let keeps_locations =
            reversed.reverse_constants().is_ok() && reversed.to_bytes().len() == size;
        Ok(if keeps_locations { reversed } else { class }.to_bytes())
    };
    let mut changed = Jar::default();
    for (name, path) in class_files(classes)? {
        changed =
            changed.class(&name, change(&path).map_err(|it| anyhow!("{name}: {}", it.message))?);
    }
    Ok(changed.unpack(folder)?)
}

/// A JVM takes only an archive whose objects are laid out as its own are.
fn layout<'a>(jdk: &Jdk, flags: impl Iterator<Item = &'a String>) -> Vec<&'static str> {
    const DECISIVE: [&str; 3] =
        ["-XX:+UseCompactObjectHeaders", "-XX:-UseCompressedOops", "-XX:+UseZGC"];
    // Before 15, an archive has only the default layout.
    let flags = flags.filter(|_| jdk.version.release() >= 15);
    let needs = flags.filter_map(|flag| DECISIVE.into_iter().find(|it| it == flag));
    Vec::from_iter(BTreeSet::from_iter(needs))
}

struct Archiver<'a> {
    jdk: &'a Jdk,
    classes: &'a Path,
    jar: &'a Path,
    layout: &'a [&'static str],
}

impl Archiver<'_> {
    /// Runs in the archive's folder.
    fn java(&self, archive: &Path, arguments: &[&str]) -> Result<()> {
        let folder = archive.parent().context("no folder")?;
        let mut command = self.jdk.command("java", folder);
        command.arguments(["-XX:+UnlockExperimentalVMOptions", "-cp", &self.jar.to_string_lossy()]);
        command.arguments([self.layout, arguments].concat());
        command.run(TIMEOUT)?.into_success("java, archiving the guests,").map(drop)
    }

    fn list(&self) -> Result<String> {
        Ok(class_files(self.classes)?.into_iter().map(|(name, _)| name + "\n").collect())
    }

    fn dump(&self, archive: &Path) -> Result<()> {
        let own = fs::read_to_string(self.jdk.home.join("lib/classlist")).unwrap_or_default();
        fs::write(archive.with_file_name("classes"), own + &self.list()?)?;
        let target = format!("-XX:SharedArchiveFile={}", archive.display());
        self.java(archive, &["-Xshare:dump", "-XX:SharedClassListFile=classes", &target])
    }

    fn share(&self, cache: &Path) -> Result<()> {
        fs::create_dir(cache)?;
        fs::write(cache.with_file_name("classes"), self.list()?)?;
        // The run is too short for the usual counts.
        let eager = "-Xaot:forceAOT,count=20,disableAsyncCompilation";
        let sharing = sharing_option(cache);
        self.java(cache, &[&sharing, "-Xscmx48m", eager, "conform.Activities", "classes"])
    }

    fn train(&self, cache: &Path) -> Result<()> {
        const TRAINING: &str = "-XX:AOTConfiguration=training";
        fs::write(cache.with_file_name("classes"), self.list()?)?;
        self.java(cache, &["-XX:AOTMode=record", TRAINING, "conform.Activities", "classes"])?;
        let target = format!("-XX:AOTCache={}", cache.display());
        self.java(cache, &["-XX:AOTMode=create", TRAINING, &target])?;
        Ok(fs::remove_file(cache.with_file_name("training"))?)
    }
}
