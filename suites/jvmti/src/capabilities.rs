//! Capabilities: which are on offer, and how an environment gains and loses them.

use crate::universal_errors::answers::code_of;
use jvm_conform_case::agent::Capabilities;
use jvm_conform_case::prelude::*;

const NONE: Capabilities = Capabilities(0);

/// For `on_load`: adds every capability that the JVM offers.
pub(crate) fn take_all(vm: &Vm) -> Outcome {
    Ok(vm.add_capabilities(vm.get_potential_capabilities()?)?)
}

fn each_of(set: Capabilities) -> impl Iterator<Item = Capabilities> {
    (0..u128::BITS).map(move |bit| Capabilities(set.0 & 1 << bit)).filter(|one| *one != NONE)
}

/// The capabilities that the specification of this release defines.
fn defined(release: u32) -> Capabilities {
    let count = match release {
        ..=8 => 41,
        9 | 10 => 43,
        11..=18 => 44,
        19..=27 => 45,
        28.. => 46,
    };
    Capabilities((1 << count) - 1)
}

fn add_and_relinquish_each(_: &Vm) -> Outcome {
    let (env, bystander) = (Jvmti::new()?, Jvmti::new()?);
    let potential = env.get_potential_capabilities()?;
    let mut held = NONE;
    check_eq!(env.get_capabilities()?, NONE, "what a new environment holds");
    for one in each_of(potential) {
        env.add_capabilities(one)?;
        held = held | one;
        check_eq!(env.get_capabilities()?, held, "what is held after adding {one:?}");
    }
    env.add_capabilities(potential)?;
    env.add_capabilities(NONE)?;
    env.relinquish_capabilities(NONE)?;
    check_eq!(env.get_capabilities()?, potential, "what is held after calls that change nothing");
    check_eq!(env.get_potential_capabilities()?, potential, "what is on offer to the holder");
    check_eq!(bystander.get_capabilities()?, NONE, "what another environment holds");
    bystander.relinquish_capabilities(potential)?;
    for one in each_of(potential) {
        check_eq!(env.get_capabilities()?, held, "what is held before relinquishing {one:?}");
        env.relinquish_capabilities(one)?;
        env.relinquish_capabilities(one)?;
        held = held - one;
    }
    check_eq!(env.get_capabilities()?, NONE, "what is held at the end");
    Ok(())
}

/// An environment holds exactly what it has added and not relinquished, at load and when live.
/// Adding what it holds, or relinquishing what it lacks, changes nothing for it or for others.
#[jvm_test(
    on_load = add_and_relinquish_each,
    covers = ["AddCapabilities", "RelinquishCapabilities", "GetCapabilities", "GetPotentialCapabilities"],
)]
fn held_set_is_the_net_result(vm: &Vm) -> Outcome {
    add_and_relinquish_each(vm)
}

fn keep_potential(vm: &Vm) -> Outcome {
    vm.keep(vm.get_potential_capabilities()?);
    Ok(())
}

fn take_all_and_keep(vm: &Vm) -> Outcome {
    keep_potential(vm)?;
    take_all(vm)
}

/// All that is on offer at load can be added at once, and none of it is of a later release. A JVM
/// may lack any capability, so what is not on offer is observed.
#[jvm_test(on_load = take_all_and_keep, covers = ["GetPotentialCapabilities", "AddCapabilities"])]
fn hotspot_offers_all_at_load(vm: &Vm) -> Outcome {
    let (offered, defined) = (vm.kept::<Capabilities>()?, defined(vm.release()));
    vm.observe("not on offer", format_args!("{:?}", defined - offered));
    check_eq!(offered - defined, NONE, "what is on offer but not defined");
    check_eq!(vm.get_capabilities()?, offered, "what is held");
    Ok(())
}

/// HotSpot's capabilities, by what can keep it from offering them.
#[derive(Clone, Copy, Debug)]
enum Group {
    /// Only one environment at a time can have these.
    Exclusive,
    /// The Zero VM lacks these, and so do some releases while Graal is their compiler.
    FrameChanges,
    Others,
}

impl Parameter for Group {
    fn configure(self, setup: &mut Setup) {
        match self {
            Self::Exclusive => setup.assumes.push(Assumption::NoOtherAgent),
            Self::FrameChanges => setup.require("compiler.c2"),
            Self::Others => {}
        }
    }
}

impl Group {
    fn members(self, release: u32) -> Outcome<Capabilities> {
        let exclusive = Capabilities::named([
            "can_suspend",
            "can_generate_breakpoint_events",
            "can_generate_field_access_events",
            "can_generate_field_modification_events",
            "can_generate_sampled_object_alloc_events",
        ])?;
        let frame_changes = Capabilities::named(["can_pop_frame", "can_force_early_return"])?;
        let others = defined(release) - exclusive - frame_changes;
        Ok(match self {
            Self::Exclusive => defined(release) - others - frame_changes,
            Self::FrameChanges => frame_changes,
            Self::Others => others,
        })
    }
}

/// HotSpot implements each optional feature of JVMTI, and grants it to an agent that asks at load.
/// Without this rule, a build that has lost a capability would only skip the cases that need it.
#[jvm_test(
    requires = "vm.hotspot",
    on_load = take_all,
    each(group = [Exclusive, FrameChanges, Others]),
    covers = ["GetPotentialCapabilities", "AddCapabilities"],
)]
fn hotspot_grants_each_capability(vm: &Vm, group: Group) -> Outcome {
    check_eq!(group.members(vm.release())? - vm.get_capabilities()?, NONE, "what is not granted");
    Ok(())
}

/// When live, no more is on offer than at load. A request with any capability that is not on offer
/// gives `NOT_AVAILABLE` and adds none of the others.
#[jvm_test(
    assumes = [PlatformCaller],
    on_load = keep_potential,
    covers = ["AddCapabilities", "GetPotentialCapabilities"],
)]
fn only_what_is_offered_can_be_added(vm: &Vm) -> Outcome {
    let offered = vm.get_potential_capabilities()?;
    check_eq!(offered - vm.kept::<Capabilities>()?, NONE, "what is on offer only when live");
    for one in each_of(defined(vm.release()) - offered) {
        check_err!(vm.add_capabilities(offered | one), NOT_AVAILABLE, "adding {one:?}");
        check_eq!(vm.get_capabilities()?, NONE, "what is held after {one:?} was refused");
    }
    vm.add_capabilities(offered)?;
    check_eq!(vm.get_capabilities()?, offered);
    Ok(())
}

/// How an environment gives up its capabilities.
#[derive(Clone, Copy, Debug)]
enum Release {
    Relinquish,
    Dispose,
}

impl Parameter for Release {}

fn pass_on(release: Release) -> Outcome {
    let (first, second) = (Jvmti::new()?, Jvmti::new()?);
    let unclaimed = second.get_potential_capabilities()?;
    first.add_capabilities(unclaimed)?;
    let shared = second.get_potential_capabilities()?;
    for one in each_of(unclaimed) {
        let due = if one - shared == NONE { Code::NONE } else { Code::NOT_AVAILABLE };
        check_eq!(code_of(second.add_capabilities(one))?, due, "adding {one:?} a second time");
    }
    second.relinquish_capabilities(unclaimed)?;
    check_eq!(second.get_potential_capabilities()?, shared, "the offer while the first holds all");
    match release {
        Release::Relinquish => first.relinquish_capabilities(unclaimed)?,
        // SAFETY: the environment is not used again.
        Release::Dispose => unsafe { first.dispose_environment() }?,
    }
    check_eq!(unclaimed - second.get_potential_capabilities()?, NONE, "what did not come back");
    second.add_capabilities(unclaimed)?;
    check_eq!(second.get_capabilities()?, unclaimed);
    Ok(second.relinquish_capabilities(unclaimed)?)
}

/// A capability that only one environment can hold is on offer to a second exactly when it can be
/// added, and is so again once the first has relinquished it or is disposed, at load and
/// when live.
#[jvm_test(
    on_load = move |_: &Vm| pass_on(release),
    each(release = [Relinquish, Dispose]),
    covers = ["GetPotentialCapabilities", "AddCapabilities", "RelinquishCapabilities", "DisposeEnvironment"],
)]
fn exclusive_capabilities_pass_on(_: &Vm, release: Release) -> Outcome {
    pass_on(release)
}
