//! Class files to and from the JVM, through the guest `classes.Definer`.

use jvm_conform_case::prelude::*;
use jvm_conform_classes::ClassFile;

/// The bytes of a guest's or the JDK's class, such as `java/lang/String`, without loading it.
pub fn bytes_of(name: &str) -> Outcome<Vec<u8>> {
    Ok(Object::find_class("classes/Definer")?.call_static("read", name)?)
}

pub fn file_of(name: &str) -> Outcome<ClassFile> {
    ClassFile::parse(&bytes_of(name)?)
}

pub trait Define {
    /// Defines the class in a loader from [`new_loader`], without initialising it.
    fn define_in(&self, loader: &Object) -> Outcome<Class>;

    /// Defines the class in a loader of its own, and initialises it.
    fn load(&self) -> Outcome<Class> {
        let class = self.define_in(&new_loader()?)?;
        initialize(&class)?;
        Ok(class)
    }
}

impl Define for ClassFile {
    fn define_in(&self, loader: &Object) -> Outcome<Class> {
        Ok(loader.call("define", (&*self.name.replace('/', "."), &self.to_bytes()[..]))?)
    }
}

/// A `classes.Definer`, which delegates to the system class loader.
pub fn new_loader() -> agent::Result<Object> {
    Object::find_class("classes/Definer")?.call_static("create", ())
}

pub fn initialize(class: &Class) -> agent::Result<()> {
    Object::find_class("classes/Definer")?.call_static("initialize", class)
}
