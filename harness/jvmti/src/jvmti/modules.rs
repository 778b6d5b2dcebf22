//! Finding and extending modules.

use crate::{Jvmti, Nullable, Object, Result, boolean, modified_utf8, output};

impl Jvmti {
    /// `GetAllModules`: the loaded modules, both named and unnamed.
    pub fn get_all_modules(self) -> Result<Vec<Object>> {
        // SAFETY: the result is a fresh array of local references.
        unsafe {
            let (count, modules) =
                output(|(count, modules): &mut (_, _)| self.raw.GetAllModules(count, modules))?;
            self.take_objects(count, modules)
        }
    }

    /// The package is written with slashes here, and with dots in the other functions.
    pub fn get_named_module<'a>(
        self,
        loader: impl Nullable<'a>,
        package: &str,
    ) -> Result<Option<Object>> {
        let package = modified_utf8(package);
        // SAFETY: the reference is null or valid, the name is a C string, and the result is null
        // or a fresh local reference.
        unsafe {
            Object::take_local(output(|module| {
                self.raw.GetNamedModule(loader.or_null(), package.as_ptr(), module)
            })?)
        }
    }

    /// `AddModuleReads`: lets `module` read `to_module`.
    pub fn add_module_reads<'a>(
        self,
        module: impl Nullable<'a>,
        to_module: impl Nullable<'a>,
    ) -> Result<()> {
        // SAFETY: the references are null or valid.
        unsafe { self.raw.AddModuleReads(module.or_null(), to_module.or_null()) }
    }

    /// `AddModuleExports`: exports a package of `module` to `to_module`.
    pub fn add_module_exports<'a>(
        self,
        module: impl Nullable<'a>,
        package: &str,
        to_module: impl Nullable<'a>,
    ) -> Result<()> {
        let package = modified_utf8(package);
        // SAFETY: the references are null or valid, and the name is a C string.
        unsafe {
            self.raw.AddModuleExports(module.or_null(), package.as_ptr(), to_module.or_null())
        }
    }

    /// `AddModuleOpens`: opens a package of `module` to reflection from `to_module`.
    pub fn add_module_opens<'a>(
        self,
        module: impl Nullable<'a>,
        package: &str,
        to_module: impl Nullable<'a>,
    ) -> Result<()> {
        let package = modified_utf8(package);
        // SAFETY: the references are null or valid, and the name is a C string.
        unsafe { self.raw.AddModuleOpens(module.or_null(), package.as_ptr(), to_module.or_null()) }
    }

    /// `AddModuleUses`: lets `module` load a service.
    pub fn add_module_uses<'a>(
        self,
        module: impl Nullable<'a>,
        service: impl Nullable<'a>,
    ) -> Result<()> {
        // SAFETY: the references are null or valid.
        unsafe { self.raw.AddModuleUses(module.or_null(), service.or_null()) }
    }

    /// `AddModuleProvides`: has `module` offer the class `provider` for a service.
    pub fn add_module_provides<'a>(
        self,
        module: impl Nullable<'a>,
        service: impl Nullable<'a>,
        provider: impl Nullable<'a>,
    ) -> Result<()> {
        // SAFETY: the references are null or valid.
        unsafe {
            self.raw.AddModuleProvides(module.or_null(), service.or_null(), provider.or_null())
        }
    }

    /// `IsModifiableModule`: whether the `AddModule` functions can change it.
    pub fn is_modifiable_module<'a>(self, module: impl Nullable<'a>) -> Result<bool> {
        // SAFETY: the reference is null or valid, and `output` provides the place for the result.
        output(|answer| unsafe { self.raw.IsModifiableModule(module.or_null(), answer) })
            .and_then(boolean)
    }
}
