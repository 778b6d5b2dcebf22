//! The two functions that install a new version of a class, behind one call.

use jvm_conform_case::agent::Capabilities;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::ClassFile;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    Redefine,
    Retransform,
}

impl Parameter for Route {
    fn configure(self, setup: &mut Setup) {
        let (capability, function) = match self {
            Self::Redefine => ("can_redefine_classes", "RedefineClasses"),
            Self::Retransform => ("can_retransform_classes", "RetransformClasses"),
        };
        setup.add_capability(capability);
        setup.covers.push(function.to_owned());
    }
}

impl Route {
    pub const BOTH: [Self; 2] = [Self::Redefine, Self::Retransform];

    pub fn install(self, vm: &Vm, class: &Class, file: &ClassFile) -> agent::Result<()> {
        self.install_all(vm, &[(class, &file.to_bytes())])
    }

    pub fn install_all(self, vm: &Vm, batch: &[(&Class, &[u8])]) -> agent::Result<()> {
        if self == Self::Redefine {
            return vm.redefine_classes(batch);
        }
        let versions: Vec<_> =
            batch.iter().map(|&(class, bytes)| (class.clone(), bytes.to_vec())).collect();
        vm.transform_classes(move |event| {
            let changing = event.class_being_redefined.as_ref();
            Ok(versions
                .iter()
                .find(|(class, _)| Some(class) == changing)
                .map(|(_, bytes)| bytes.clone()))
        })?;
        let result =
            vm.retransform_classes(&batch.iter().map(|(class, _)| *class).collect::<Vec<_>>());
        vm.disable::<ClassFileLoadHook>(None).and(result)
    }
}

/// A new environment that is retransformation capable, or is not.
pub fn environment(capable: bool) -> agent::Result<Jvmti> {
    let env = Jvmti::new()?;
    env.add_capabilities(Capabilities::named(capable.then_some("can_retransform_classes"))?)?;
    Ok(env)
}
