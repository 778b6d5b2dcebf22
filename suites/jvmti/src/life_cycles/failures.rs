//! Classes in which something has failed for good: a resolution, the verification or the initialiser.
//!
//! A JVM marks the failure in its copy of the class, where tools must not see it.

use crate::redefinition::{NEW, OLD, with_moved_constants};
use crate::retransformation::equivalence::check_equivalent;
use crate::retransformation::offered;
use crate::support::definer::{Define, file_of, new_loader};
use crate::support::route::Route;
use crate::support::specimens::Specimen;
use jvm_conform_case::agent::{HeapQuery, HeapVisit, Result};
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Instruction::{self, Areturn, Getstatic, Invokedynamic, Invokestatic};
use jvm_conform_classes::access::{PUBLIC, STATIC};
use jvm_conform_classes::{ClassFile, Member, table};

const TO_OBJECT: &str = "()Ljava/lang/Object;";
const OBJECT: &str = "Ljava/lang/Object;";
const STRING: &str = "java/lang/String";

/// What a class names, and the JVM cannot resolve.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Reference {
    Members,
    MethodType,
    MethodHandle,
    CallSite,
    DynamicConstant,
}

impl Parameter for Reference {
    fn configure(self, setup: &mut Setup) {
        if self == Self::DynamicConstant {
            setup.require("jdk >= 11");
        }
    }
}

impl Reference {
    /// The instructions that fail.
    fn add_to(self, file: &mut ClassFile) -> Vec<Instruction> {
        let pool = &mut file.pool;
        if matches!(self, Self::CallSite | Self::DynamicConstant) {
            // It resolves, but does not take what a bootstrap method is given.
            let unfit = pool.add_static_handle("java/lang/Math", "abs", "(I)I");
            file.attributes.set("BootstrapMethods", table(&[[unfit, 0]]));
        }
        match self {
            Self::Members => vec![
                Instruction::ldc(pool.add_class("Missing")),
                Instruction::ldc(pool.add_class("[[LMissing;")),
                Instruction::ldc(pool.add_class("java/lang/AbstractStringBuilder")),
                Getstatic(pool.add_field(STRING, "missing", OBJECT)),
                Invokestatic(pool.add_method(STRING, "missing", TO_OBJECT)),
            ],
            Self::MethodType => vec![Instruction::ldc(pool.add_method_type("(LMissing;)V"))],
            Self::MethodHandle => {
                vec![Instruction::ldc(pool.add_static_handle(STRING, "missing", TO_OBJECT))]
            }
            Self::CallSite => vec![Invokedynamic(pool.add_call_site(0, "site", TO_OBJECT))],
            Self::DynamicConstant => {
                file.major = 55;
                vec![Instruction::ldc(pool.add_dynamic(0, "constant", OBJECT))]
            }
        }
    }
}

fn add_method(file: &mut ClassFile, name: &str, push: Instruction) -> Outcome {
    file.add_method(Member::new(PUBLIC | STATIC, name, TO_OBJECT), &[push, Areturn])
}

fn with_a_word(name: &str) -> Outcome<ClassFile> {
    let mut file = ClassFile::empty(name);
    let word = Instruction::ldc(file.pool.add_string(OLD));
    add_method(&mut file, "word", word).map(|()| file)
}

fn attempt(vm: &Vm, class: &Class, method: &str) -> Result<String> {
    vm.call("attempt", (class, method))
}

/// After references of a class have failed to resolve, tools get its constants as its file has them.
/// It takes new versions, in which the same references fail in the same way.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "life_cycles.Troubles",
    capabilities = [
        can_get_bytecodes, can_get_constant_pool, can_redefine_classes, can_retransform_classes,
        can_tag_objects,
    ],
    each(reference = [Members, MethodType, MethodHandle, CallSite, DynamicConstant]),
    covers = ["GetConstantPool", "GetBytecodes", "RetransformClasses", "RedefineClasses"],
)]
fn failed_resolution_leaves_the_class_whole(vm: &Vm, reference: Reference) -> Outcome {
    let (mut file, mut methods) = (with_a_word("Troubled")?, Vec::new());
    for (index, instruction) in reference.add_to(&mut file).into_iter().enumerate() {
        methods.push(format!("fail{index}"));
        add_method(&mut file, &methods[index], instruction)?;
    }
    let class = file.load()?;
    let fail = || methods.iter().map(|name| attempt(vm, &class, name)).collect::<Result<Vec<_>>>();
    let errors = fail()?;
    check!(errors.iter().all(|name| name.ends_with("Error")), "the methods gave {errors:?}");
    let (moved, newest) = (with_moved_constants(&file, NEW)?, file.replacing(OLD, "<newest>"));
    let mut findings = Findings::default();
    for (file, word) in [(file, OLD), (moved, NEW), (newest, "<newest>")] {
        if word != OLD {
            vm.redefine_classes(&[(&class, &file.to_bytes())])?;
        }
        check_eq!(attempt(vm, &class, "word")?, word);
        check_eq!(fail()?, errors, "the errors of version {word}");
        vm.follow_references(HeapQuery::EVERYTHING, &class, |_| HeapVisit::empty())?;
        let specimen = Specimen { class: class.clone(), file };
        findings.rule("the constant pool", || specimen.check_bytecodes(vm));
        findings.rule("a retransformation", || {
            check_equivalent(&offered(vm, &class)?, &specimen.file)?;
            check_eq!(fail()?, errors, "the errors of version {word}");
            Ok(())
        });
    }
    findings.verdict()
}

/// Installs a version of the failed class together with one of a sound class, and gives whether the
/// JVM took them.
fn install_beside_another(vm: &Vm, route: Route, class: &Class, file: &ClassFile) -> Outcome<bool> {
    let sound_file = with_a_word("Sound")?;
    let (sound, next) = (sound_file.load()?, with_moved_constants(&sound_file, NEW)?.to_bytes());
    let answer = match route.install_all(vm, &[(&sound, &next), (class, &file.to_bytes())]) {
        Err(error) => Some(error.code().ok_or(error)?),
        Ok(()) => None,
    };
    vm.observe(&format!("the refusal for {}", file.name), format_args!("{answer:?}"));
    let word = if answer.is_none() { NEW } else { OLD };
    check_eq!(attempt(vm, &sound, "word")?, word, "the other class, after {answer:?},");
    route.install(vm, &sound, &sound_file.replacing(OLD, "<newest>"))?;
    check_eq!(attempt(vm, &sound, "word")?, "<newest>", "the other class, alone,");
    Ok(answer.is_none())
}

/// A JVM may refuse a version of a class that has failed its verification or its initialiser. It
/// then changes no class of the batch, and takes the others later. A failed class stays so.
#[jvm_test(
    assumes = [NoOtherTransformer, Unset("BytecodeVerificationRemote")],
    guest = "life_cycles.Troubles",
    each(route = Route::BOTH),
)]
fn failed_class_takes_a_version_or_refuses_it(vm: &Vm, route: Route) -> Outcome {
    let name = "life_cycles/Troubles$Broken";
    let broken: Class = vm.call("broken", ())?;
    check_eq!(attempt(vm, &broken, "word")?, "ExceptionInInitializerError");
    let is_taken =
        install_beside_another(vm, route, &broken, &with_moved_constants(&file_of(name)?, NEW)?)?;
    check_eq!(vm.call::<String>("askSurvivor", ())?, if is_taken { NEW } else { OLD });
    check_eq!(attempt(vm, &broken, "word")?, "NoClassDefFoundError");

    let mut file = with_a_word("Unverifiable")?;
    add_method(&mut file, "number", Instruction::Iconst_0)?;
    let class = file.define_in(&new_loader()?)?;
    check_eq!(attempt(vm, &class, "word")?, "VerifyError");
    let is_taken = install_beside_another(vm, route, &class, &with_moved_constants(&file, NEW)?)?;
    check!(!is_taken, "a version that cannot be verified was taken");
    check!(attempt(vm, &class, "word")?.ends_with("Error"), "an unverified class has run");
    Ok(())
}
