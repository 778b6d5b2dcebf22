//! A redefinition that runs out of memory, at a later stage each time.

use crate::redefinition::{NEW, OLD, with_moved_constants};
use crate::support::definer::Define;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Instruction::{self, Areturn, Iconst_0, Iconst_1, Ireturn};
use jvm_conform_classes::access::{PUBLIC, STATIC};
use jvm_conform_classes::{ClassFile, Member};

/// So many that a version needs many pieces of ballast to go.
const METHODS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Scarce {
    Heap,
    Metaspace,
}

impl Parameter for Scarce {
    fn configure(self, setup: &mut Setup) {
        match self {
            Self::Heap => setup.add_flags(["-Xmx8m", "-XX:-UseTLAB", "-XX:MarkSweepDeadRatio=0"]),
            Self::Metaspace => {
                setup.add_flags(["-XX:MetaspaceSize=12m", "-XX:MaxMetaspaceSize=12m"]);
                // Else the room for class pointers runs out first, of which a version needs little.
                setup.add_flags_where("jdk < 16", "-XX:-UseCompressedClassPointers");
            }
        }
    }
}

/// The old and the new version. Their `isNew` answers without memory.
fn bulky_versions() -> Outcome<(ClassFile, ClassFile)> {
    let mut file = ClassFile::empty("Bulky");
    for index in 0..METHODS {
        let word = Instruction::ldc(file.pool.add_string(&format!("{OLD} {index}")));
        let method = Member::new(PUBLIC | STATIC, &format!("word{index}"), "()Ljava/lang/String;");
        file.add_method(method, &[word, Areturn])?;
    }
    let mut next = with_moved_constants(&file, NEW)?;
    for (version, answer) in [(&mut file, Iconst_0), (&mut next, Iconst_1)] {
        version.add_method(Member::new(PUBLIC | STATIC, "isNew", "()Z"), &[answer, Ireturn])?;
    }
    Ok((file, next))
}

/// However little memory is left, a new version is installed whole or is refused for that reason.
/// Once there is room, it is installed.
#[jvm_test(
    requires = "vm.hotspot & gc.serial",
    assumes = [
        NoOtherAgent, NoOtherJavaCode, PlatformCaller, Unset("ClassUnloading"),
        Unset("ExitOnOutOfMemoryError"), Unset("CrashOnOutOfMemoryError"),
    ],
    guest = "life_cycles.Ballast",
    capabilities = [can_redefine_classes],
    flags = ["-XX:+UseSerialGC", "-Xint"],
    each(scarce = [Heap, Metaspace]),
    covers = ["RedefineClasses"],
)]
fn version_is_whole_or_refused(vm: &Vm, scarce: Scarce) -> Outcome {
    let (file, next) = bulky_versions()?;
    let (class, next) = (file.load()?, next.to_bytes());
    let (is_new, release) = (class.method("isNew")?, vm.method("release")?);
    match scarce {
        Scarce::Heap => vm.run("fillHeap", ())?,
        Scarce::Metaspace => {
            let small = ClassFile::empty("Small").to_bytes();
            vm.run("fillMetaspace", (&file.to_bytes()[..], &small[..]))?;
        }
    }
    let (mut refusals, mut findings) = (0, Findings::default());
    while let Err(error) = vm.redefine_classes(&[(&class, &next)]) {
        refusals += 1;
        findings.rule("refusal", || {
            let is_fit = matches!(error.code(), Some(Code::OUT_OF_MEMORY | Code::INTERNAL));
            check!(is_fit, "{error}");
            Ok(())
        });
        check!(!is_new.call::<bool>(())?, "a version that was refused has come into force");
        // Failed attempts may hold on to what was released.
        check!(release.call::<bool>(1 + refusals / 4)?, "with all memory back, {error}");
    }
    release.call::<bool>(i32::MAX)?;
    check!(is_new.call::<bool>(())?, "the old version still runs");
    for index in [0, METHODS / 2, METHODS - 1] {
        check_eq!(
            class.call_static::<String>(&format!("word{index}"), ())?,
            format!("{NEW} {index}")
        );
    }
    if refusals == 0 {
        skip!("the version was installed although memory was full");
    }
    findings.verdict()
}
