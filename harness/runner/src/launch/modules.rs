//! Tells a module that a jlinked image left out from a defect of its JVM.

use jvm_conform_base::{Failure, Outcome};
use jvm_conform_jdk::process::Finished;
use jvm_conform_requires::Facts;

/// The start of a class's name, and the module that has such classes.
const PACKAGES: [(&str, &str); 13] = [
    ("java/lang/instrument/", "java.instrument"),
    ("java/lang/management/", "java.management"),
    ("javax/management/", "java.management"),
    ("sun/management/", "java.management"),
    ("java/util/logging/", "java.logging"),
    ("java/sql/", "java.sql"),
    ("javax/tools/", "java.compiler"),
    ("com/sun/management/", "jdk.management"),
    ("com/sun/tools/attach/", "jdk.attach"),
    ("jdk/jfr/", "jdk.jfr"),
    ("jdk/management/jfr/", "jdk.management.jfr"),
    ("sun/misc/", "jdk.unsupported"),
    ("sun/reflect/", "jdk.unsupported"),
];

/// Skips the case if the JVM said that it missed a module, and the image really lacks that one.
pub fn excuse_missing_module(jdk: &dyn Facts, finished: &Finished, journal: &str) -> Outcome {
    let lacks = |module: &str| jdk.lacks(&format!("module.{module}"));
    if lacks("java.base").is_some() {
        return Ok(());
    }
    for (package, module) in PACKAGES {
        let Some(why) = lacks(module) else { continue };
        let signs = [
            format!("NoClassDefFoundError: {package}"),
            format!("ClassNotFoundException: {}", package.replace('/', ".")),
            format!("Module {module} may be missing"),
            format!("Module {module} not found"),
        ];
        let texts = [&finished.stdout, &finished.stderr, journal];
        if signs.iter().any(|sign| texts.iter().any(|text| text.contains(sign))) {
            return Err(Failure::inapplicable(format_args!("needs module.{module}: {why}")));
        }
    }
    Ok(())
}
