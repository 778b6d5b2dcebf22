//! Tells a requirement that a build can never meet from one that is unmet only here.

use super::Gate;
use super::terms::Supply;
use jvm_conform_requires::Requirement;

impl Gate<'_> {
    /// The part of a requirement that this build meets on no machine and with no options.
    pub(super) fn never_met<'r>(&self, requirement: &'r Requirement) -> Option<&'r Requirement> {
        match requirement {
            Requirement::All(parts) => parts.iter().find_map(|part| self.never_met(part)),
            _ => (self.build_meets(requirement) == Some(false)).then_some(requirement),
        }
    }

    /// Gives none where the machine decides.
    fn build_meets(&self, requirement: &Requirement) -> Option<bool> {
        let decided_by = |parts: &[Requirement], decisive: bool| {
            let answers = Vec::from_iter(parts.iter().map(|part| self.build_meets(part)));
            match answers.contains(&Some(decisive)) {
                true => Some(decisive),
                false => (!answers.contains(&None)).then_some(!decisive),
            }
        };
        match requirement {
            Requirement::Capability(name) => self.build_has(name),
            Requirement::Jdk(..) => Some(requirement.holds(self.jdk)),
            Requirement::Not(inner) => self.build_meets(inner).map(|meets| !meets),
            Requirement::All(parts) => decided_by(parts, false),
            Requirement::Any(parts) => decided_by(parts, true),
        }
    }

    fn build_has(&self, capability: &str) -> Option<bool> {
        // An option such as `-zero` chooses another VM, which is then the build under test.
        let is_same_vm = self.profile().vm == self.jdk.profile.vm;
        let build = if is_same_vm { &self.jdk.profile } else { self.profile() };
        let has = |name: &str| build.capabilities.contains(name);
        let can_be_supplied = match (Supply::named(capability), capability) {
            (Some(Supply::Library(library)), _) => {
                library.requires.parse().ok().and_then(|it| self.build_meets(&it)) != Some(false)
            }
            (Some(Supply::Tsx | Supply::SoftwareTsx), _) => has("vm.rtm") && has("compiler.c2"),
            (None, "cpu.rtm" | "os.large_pages" | "gc.reclaims") => true,
            (None, _) => return Some(has(capability)),
        };
        (!can_be_supplied).then_some(false)
    }
}
