//! What can be told of a build from its version alone.

use jvm_conform_base::{Collector, libraries};
use jvm_conform_requires::{Facts, Requirement, Version};
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

/// The releases in which HotSpot can have the capabilities whose names start so.
const SPANS: [(&str, RangeInclusive<u32>); 12] = [
    ("flag.AOTCache", 24..=u32::MAX),
    ("gc.cms", 8..=13),
    ("gc.epsilon", 11..=u32::MAX),
    ("gc.shenandoah", 11..=u32::MAX),
    ("gc.z", 11..=u32::MAX),
    ("jvmti.can_generate_early_", 9..=u32::MAX),
    ("jvmti.can_generate_sampled_object_alloc_events", 11..=u32::MAX),
    ("jvmti.can_support_value_objects", 28..=u32::MAX),
    ("jvmti.can_support_virtual_threads", 19..=u32::MAX),
    ("module.", 9..=u32::MAX),
    ("rtm", 8..=23),
    ("vm.rtm", 8..=23),
];

/// Each collector by its name in requirements.
static COLLECTORS: LazyLock<HashMap<String, Collector>> =
    LazyLock::new(|| Collector::of_any_jvm().map(|gc| (gc.capability(), gc)).collect());

/// A VM other than the usual HotSpot, whose own defects so are no ordinary JDK's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum VmVariant {
    /// The Zero port, which only interprets.
    Zero,
    /// A debug build, which checks assertions.
    Debug,
    /// OpenJ9, which has none of HotSpot's defects.
    #[serde(rename = "openj9")]
    OpenJ9,
    /// HotSpot with Graal as its top tier.
    Graal,
}

impl VmVariant {
    /// The kind that a VM's name and build show, if any.
    pub fn named(vm: &str) -> Option<Self> {
        let kinds = [
            ("OpenJ9", Self::OpenJ9),
            ("Graal", Self::Graal),
            ("Zero VM", Self::Zero),
            ("debug", Self::Debug),
        ];
        kinds
            .into_iter()
            .find(|(sign, _)| vm.to_lowercase().contains(&sign.to_lowercase()))
            .map(|(_, kind)| kind)
    }
}

#[derive(Clone, Copy)]
pub(super) struct DeclaredBuild<'a> {
    pub version: &'a Version,
    pub variant: Option<VmVariant>,
}

impl DeclaredBuild<'_> {
    /// Whether some build of this version can meet the requirement.
    pub fn may_meet(self, requirement: &Requirement) -> bool {
        self.may_be(requirement, true)
    }

    fn may_be(self, requirement: &Requirement, wanted: bool) -> bool {
        let may_be = |part| self.may_be(part, wanted);
        match (requirement, wanted) {
            (Requirement::Capability(name), _) => self.has(name).is_none_or(|has| has == wanted),
            (Requirement::Jdk(..), _) => requirement.holds(&self) == wanted,
            (Requirement::Not(inner), _) => self.may_be(inner, !wanted),
            (Requirement::All(parts), true) | (Requirement::Any(parts), false) => {
                parts.iter().all(may_be)
            }
            (Requirement::All(parts) | Requirement::Any(parts), _) => parts.iter().any(may_be),
        }
    }

    /// Gives none for what depends on the vendor, the platform or the options.
    fn has(self, capability: &str) -> Option<bool> {
        let is = |variant| self.variant == Some(variant);
        let is_openj9 = is(VmVariant::OpenJ9);
        let is_ruled_out = match capability {
            "vm.hotspot" => return Some(!is_openj9),
            "vm.openj9" => return Some(is_openj9),
            "vm.zero" => return Some(is(VmVariant::Zero)),
            "vm.debug" => return Some(is(VmVariant::Debug)),
            "compiler.graal" => return Some(is(VmVariant::Graal)),
            "compiler.j9" => !is_openj9,
            "compiler.c1" => is_openj9,
            "compiler.c2" => is_openj9 || is(VmVariant::Graal),
            _ => COLLECTORS.get(capability).is_some_and(|gc| gc.is_of_openj9() != is_openj9),
        };
        let span = SPANS.iter().find(|(start, _)| capability.starts_with(start));
        if is_ruled_out || span.is_some_and(|(_, span)| !span.contains(&self.version.release())) {
            return Some(false);
        }
        let needs = libraries::named(capability)?.requires.parse().ok()?;
        Some(self.may_meet(&needs))
    }
}

impl Facts for DeclaredBuild<'_> {
    fn version(&self) -> &Version {
        self.version
    }

    fn lacks(&self, capability: &str) -> Option<String> {
        (self.has(capability) == Some(false)).then(|| "no build of this version has it".to_owned())
    }
}
