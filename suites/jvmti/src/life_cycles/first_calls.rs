//! A redefinition in the midst of a first call, for which the JVM loads, links and initialises.
//!
//! It has often chosen the method by then, and what it stores for later calls must not be that one.

use crate::redefinition::{NEW, OLD, with_moved_constants};
use crate::support::compiled::has_c1_frame;
use crate::support::definer::file_of;
use jvm_conform_case::agent::Result;
use jvm_conform_case::prelude::*;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

const NESTED: &str = "life_cycles/FirstCalls$";
const WAYS: [&str; 8] = [
    "statically",
    "byConstructor",
    "virtually",
    "bySuper",
    "byInterface",
    "byReflection",
    "byHandle",
    "byReference",
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Moment {
    /// The JVM asks the loader for a class.
    Lookup,
    Load,
    Prepare,
    Initialiser,
}

impl Parameter for Moment {}

/// What has happened in one loader.
#[derive(Default)]
struct Play {
    way: &'static str,
    /// So many moments pass before the one of the redefinition.
    to_pass: Option<usize>,
    loaded: Vec<(String, Class)>,
    redefined: Vec<String>,
    /// Whether the caller ran C1's code at the redefinition, if that was asked for.
    was_compiled: Option<Outcome<bool>>,
}

struct Director {
    vm: Vm,
    tier: Tier,
    versions: BTreeMap<String, Vec<u8>>,
    play: Mutex<Play>,
}

impl Director {
    fn play(&self) -> MutexGuard<'_, Play> {
        self.play.lock().expect("no holder panics")
    }

    fn name_of(&self, class: &Class) -> Result<Option<String>> {
        let signature = self.vm.get_class_signature(class)?.signature;
        let name = signature[1..signature.len() - 1].strip_prefix(NESTED);
        Ok(name.filter(|name| self.versions.contains_key(*name)).map(str::to_owned))
    }

    fn reach_moment(&self) -> Result<()> {
        let mut play = self.play();
        let is_due = play.to_pass == Some(0);
        play.to_pass = play.to_pass.and_then(|count| count.checked_sub(1));
        if !is_due {
            return Ok(());
        }
        let (loaded, caller) = (play.loaded.clone(), format!("{NESTED}Caller.{}", play.way));
        play.redefined = loaded.iter().map(|(name, _)| name.clone()).collect();
        // The redefinition prepares classes, which leads back here.
        drop(play);
        if self.tier == Tier::C1 {
            let was_compiled = has_c1_frame(&self.vm, &self.vm.get_current_thread()?, &caller);
            self.play().was_compiled = Some(was_compiled);
        }
        let batch = loaded.iter().map(|(name, class)| (class, &self.versions[name][..]));
        self.vm.redefine_classes(&Vec::from_iter(batch))
    }

    /// Gives what happened, if the call has that many moments.
    fn check_call(
        &self,
        way: &'static str,
        moment: Moment,
        to_pass: usize,
    ) -> Outcome<Option<Play>> {
        *self.play() = Play { way, to_pass: Some(to_pass), ..Play::default() };
        let words: Vec<String> = self.vm.call("play", (way, &*moment.label()))?;
        let play = std::mem::take(&mut *self.play());
        let (owner, _) = words[1].split_once(' ').unwrap_or_default();
        let version = if play.redefined.iter().any(|name| name == owner) { NEW } else { OLD };
        let subject = format!("after a redefinition of {:?} at moment {to_pass}", play.redefined);
        check_eq!(words[1], format!("{owner} {version}"), "the second call {way}, {subject},");
        check_eq!(
            words[2],
            format!("still {}", words[0]),
            "the frame of the call {way}, {subject},"
        );
        Ok(play.to_pass.is_none().then_some(play))
    }
}

/// Whenever in a first call the classes are redefined, the next call from that place runs the new
/// version, and the caller's frame keeps its own.
#[jvm_test(
    assumes = [NoOtherTransformer],
    guest = "life_cycles.FirstCalls",
    capabilities = [can_redefine_classes],
    each(moment = [Lookup, Load, Prepare, Initialiser], tier = [Interpreted, C1]),
    covers = ["RedefineClasses", "ClassLoad", "ClassPrepare"],
)]
fn next_call_runs_the_new_version(vm: &Vm, moment: Moment, tier: Tier) -> Outcome {
    let version = |name: &str| {
        Ok((
            name.to_owned(),
            with_moved_constants(&file_of(&format!("{NESTED}{name}"))?, NEW)?.to_bytes(),
        ))
    };
    let versions = ["Caller", "Face", "Base", "Heir"].map(version).into_iter();
    let versions = versions.collect::<Outcome<_>>()?;
    let director = Arc::new(Director { vm: *vm, tier, versions, play: Mutex::default() });
    let [at_checkpoint, at_load, at_prepare] = [(); 3].map(|()| Arc::clone(&director));
    vm.at_checkpoints(move |_| Ok(at_checkpoint.reach_moment()?));
    vm.on(move |_, event: ClassLoad| {
        let Some(name) = at_load.name_of(&event.class)? else { return Ok(()) };
        at_load.play().loaded.push((name, event.class));
        if moment == Moment::Load { at_load.reach_moment() } else { Ok(()) }
    })?;
    vm.on(move |_, event: ClassPrepare| match at_prepare.name_of(&event.class)? {
        Some(_) if moment == Moment::Prepare => at_prepare.reach_moment(),
        _ => Ok(()),
    })?;
    vm.enable::<ClassLoad>(None)?;
    vm.enable::<ClassPrepare>(None)?;
    Findings::of(WAYS, |way| {
        let (mut moments, mut was_compiled) = (0, false);
        while let Some(play) = director.check_call(way, moment, moments)? {
            moments += 1;
            was_compiled |= play.was_compiled.unwrap_or(Ok(false))?;
        }
        check!(moments > 0, "the call {way} has no moment {moment:?}");
        if tier == Tier::C1 && !was_compiled {
            skip!("the call {way} was never redefined in the midst of C1's code");
        }
        Ok(())
    })
}
