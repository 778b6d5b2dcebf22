//! Classes together with their files, and comparisons of the two.

use super::definer::{Define, file_of};
use jvm_conform_case::agent::MethodId;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::Opcode;
use jvm_conform_classes::access::{NATIVE, PUBLIC, STATIC};
use jvm_conform_classes::{ClassFile, Member, MethodCode, Pool, disassemble, table};
use std::collections::BTreeMap;
use std::fmt::Debug;

/// Characters of two and of three bytes, and the two kinds that modified UTF-8 encodes its own way.
pub const UNUSUAL: &str = "\u{df}\u{4e16}\0\u{1d465}";

const GUEST_CLASSES: [&str; 10] = [
    "classes/Specimens",
    "classes/Specimens$Base",
    "classes/Specimens$Declarations",
    "classes/Specimens$Declarations$Inner",
    "classes/Specimens$Instructions",
    "classes/Specimens$Service",
    "classes/Specimens$Colour",
    "classes/Specimens$Mark",
    "classes/Specimens$1",
    "classes/Definer",
];

/// Classes that a JVM loads early, keeps in an archive, or gives fields of its own.
const JDK_CLASSES: [&str; 7] = [
    "java/lang/Object",
    "java/lang/Class",
    "java/lang/ClassLoader",
    "java/lang/String",
    "java/lang/Thread",
    "java/lang/Runnable",
    "java/util/HashMap",
];

pub struct Specimen {
    pub class: Class,
    pub file: ClassFile,
}

/// Initialised classes of every kind that has a class file.
pub fn specimens() -> Outcome<Vec<Specimen>> {
    let mut specimens = guest_specimens()?;
    for name in JDK_CLASSES {
        specimens.push(Specimen::named(name)?);
    }
    Ok(specimens)
}

/// The specimens that are not the JDK's.
pub fn guest_specimens() -> Outcome<Vec<Specimen>> {
    let compiled = GUEST_CLASSES.into_iter().map(Specimen::named);
    compiled.chain([Specimen::load(extreme()), Specimen::load(ClassFile::empty("Empty"))]).collect()
}

/// A class with unusual names, and with numbers that do not fit a byte or a signed short.
fn extreme() -> ClassFile {
    let mut file = ClassFile::empty(&format!("classes/Extreme{UNUSUAL}"));
    let [name, descriptor, generic] =
        [UNUSUAL, "Ljava/util/List;", "Ljava/util/List<*>;"].map(|text| file.pool.add_text(text));
    let mut code = MethodCode { max_locals: 40_001, ..MethodCode::default() };
    code.bytecodes = [vec![Opcode::NOP.byte(); 65_534], vec![Opcode::RETURN.byte()]].concat();
    let lines = [[0, 65_535], [1, 1], [32, 8], [64, 16], [40_000, 32_768], [65_534, 32_767]];
    code.attributes.set("LineNumberTable", table(&lines));
    let variable = |signature| [40_000, 25_535, name, signature, 40_000];
    code.attributes.set(
        "LocalVariableTable",
        table(&[[0, 65_535, name, descriptor, 300], variable(descriptor)]),
    );
    code.attributes.set("LocalVariableTypeTable", table(&[variable(generic)]));
    let mut longest = Member::new(PUBLIC | STATIC, UNUSUAL, &format!("({}I)V", "J".repeat(127)));
    longest.attributes.set("Code", code.to_bytes(&mut file.pool));
    file.methods = vec![longest, Member::new(NATIVE, "unflagged", "()V")];
    file.fields = (0..300).map(|index| Member::new(0, &format!("{UNUSUAL}{index}"), "J")).collect();
    file.fields.push(Member::new(STATIC, "unflagged", &format!("{}I", "[".repeat(255))));
    for members in [&mut file.fields, &mut file.methods] {
        members.last_mut().expect("one was added").attributes.set("Synthetic", Vec::new());
    }
    file
}

impl Specimen {
    pub fn named(name: &str) -> Outcome<Self> {
        Ok(Self { class: Object::find_class(name)?, file: file_of(name)? })
    }

    pub fn load(file: ClassFile) -> Outcome<Self> {
        Ok(Self { class: file.load()?, file })
    }

    /// The keys of the methods that `GetClassMethods` lists, in its order.
    pub fn listed_methods(&self, vm: &Vm) -> Outcome<Vec<String>> {
        vm.get_class_methods(&self.class)?.into_iter().map(|id| method_key(vm, id)).collect()
    }

    /// Each method of the file, with its id and a name for messages.
    pub fn methods(&self, vm: &Vm) -> Outcome<Vec<(&Member, MethodId, String)>> {
        let ids = vm.get_class_methods(&self.class)?.into_iter();
        let ids =
            ids.map(|id| Ok((method_key(vm, id)?, id))).collect::<Outcome<BTreeMap<_, _>>>()?;
        let mut methods = Vec::new();
        for method in &self.file.methods {
            let label = format!("{}.{}", self.file.name, method.key());
            let Some(&id) = ids.get(&method.key()) else { fail!("{label} is not listed") };
            methods.push((method, id, label));
        }
        Ok(methods)
    }

    /// Like [`Specimen::methods`], for those that have code.
    pub fn bodies(&self, vm: &Vm) -> Outcome<Vec<(MethodCode, MethodId, String)>> {
        let mut bodies = Vec::new();
        for (method, id, label) in self.methods(vm)? {
            bodies.extend(MethodCode::of(method, &self.file.pool)?.map(|code| (code, id, label)));
        }
        Ok(bodies)
    }

    /// `GetBytecodes` and `GetConstantPool` together give the file's instructions.
    pub fn check_bytecodes(&self, vm: &Vm) -> Outcome {
        let pool = constant_pool(vm, &self.class)?;
        for (code, id, label) in self.bodies(vm)? {
            let actual = disassemble(&vm.get_bytecodes(id)?, &pool)?;
            let expected = disassemble(&code.bytecodes, &self.file.pool)?;
            check_same_items(actual, expected, &format!("the instructions of {label}"))?;
        }
        Ok(())
    }

    pub fn check_line_numbers(&self, vm: &Vm) -> Outcome {
        for (code, id, label) in self.bodies(vm)? {
            let (table, subject) = (vm.get_line_number_table(id), format!("the lines of {label}"));
            match code.lines()? {
                lines if lines.is_empty() => check_err!(table, ABSENT_INFORMATION, "{subject}"),
                lines => check_same_items(table?, lines, &subject)?,
            }
        }
        Ok(())
    }

    pub fn check_local_variables(&self, vm: &Vm) -> Outcome {
        let bodies = self.bodies(vm)?;
        let class_has_tables =
            bodies.iter().any(|(code, ..)| code.attributes.get("LocalVariableTable").is_some());
        for (code, id, label) in bodies {
            let subject = format!("the local variables of {label}");
            match (vm.get_local_variable_table(id), code.variables(&self.file.pool)?) {
                // A method without variables may have an empty table or none.
                (Ok(table), expected) if class_has_tables => {
                    check_same_items(table, expected, &subject)?
                }
                (table, expected) => {
                    check_err!(table, ABSENT_INFORMATION, "{subject}");
                    check_same_items(Vec::new(), expected, &subject)?;
                }
            }
        }
        Ok(())
    }
}

pub fn method_key(vm: &Vm, method: MethodId) -> Outcome<String> {
    let names = vm.get_method_name(method)?;
    Ok(format!("{} {}", names.name, names.signature))
}

pub fn constant_pool(vm: &Vm, class: &Class) -> Outcome<Pool> {
    let raw = vm.get_constant_pool(class)?;
    Pool::parse(&raw.bytes, raw.count.try_into()?)
}

/// The lists are equal but for their order. A failure names only the difference.
#[track_caller]
pub fn check_same_items<T: Ord + Debug>(
    actual: Vec<T>,
    expected: Vec<T>,
    subject: &str,
) -> Outcome {
    if actual == expected {
        return Ok(());
    }
    let mut balance = BTreeMap::new();
    for (items, weight) in [(actual, 1), (expected, -1)] {
        items.into_iter().for_each(|item| *balance.entry(item).or_insert(0) += weight);
    }
    let with_sign = |sign: i32| -> Vec<&T> {
        balance
            .iter()
            .filter(|(_, count)| **count * sign > 0)
            .map(|(item, _)| item)
            .take(5)
            .collect()
    };
    let (extra, missing) = (with_sign(1), with_sign(-1));
    check!(
        extra.is_empty() && missing.is_empty(),
        "{subject} have {extra:?} too many and lack {missing:?}"
    );
    Ok(())
}

pub fn occurrences(object: &Object, list: &[Object]) -> usize {
    list.iter().filter(|listed| *listed == object).count()
}

/// `int`, `void` and the other classes of this kind, each with its signature.
pub fn primitive_classes() -> Outcome<Vec<(Class, char)>> {
    let classes: Vec<Class> =
        Object::find_class("classes/Specimens")?.call_static("primitives", ())?;
    Ok(classes.into_iter().zip("ZBCSIJFDV".chars()).collect())
}

/// Array classes, each with its signature.
pub fn array_classes() -> Outcome<Vec<(Class, String)>> {
    let deepest = format!("{}J", "[".repeat(255));
    let names = [
        "[I",
        &deepest,
        "[Ljava/util/List;",
        "[[Lclasses/Specimens$Declarations;",
        "[Lclasses/Specimens$Base;",
        "[Lclasses/Specimens$Colour;",
        "[Lclasses/Specimens$Instructions;",
    ];
    names.into_iter().map(|name| Ok((Object::find_class(name)?, name.to_owned()))).collect()
}

pub fn classes_without_files() -> Outcome<Vec<Class>> {
    let primitives = primitive_classes()?.into_iter().map(|(class, _)| class);
    Ok(primitives.chain(array_classes()?.into_iter().map(|(class, _)| class)).collect())
}

/// Calls a function that has `N` optional strings as outputs, with null for all but one. The
/// place holds something else before, so that a JVM has to write even a null.
pub fn only_output<const N: usize>(
    vm: &Vm,
    wanted: usize,
    call: impl FnOnce([*mut *mut std::ffi::c_char; N]) -> agent::Result<()>,
) -> Outcome<Option<String>> {
    let unwritten = std::ptr::dangling_mut();
    let mut text = unwritten;
    let mut places = [std::ptr::null_mut(); N];
    places[wanted] = &raw mut text;
    call(places)?;
    check!(text != unwritten, "output {wanted} was not written");
    // SAFETY: the JVM wrote null or a fresh string.
    Ok(unsafe { vm.take_optional_text(text) }?)
}
