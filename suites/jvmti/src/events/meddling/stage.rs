//! Runs the guest's work while some events' callbacks meddle.

use super::WORK;
use super::meddler::{Meddler, Meddling};
use jvm_conform_case::agent::{Capabilities, Result};
use jvm_conform_case::prelude::*;
use std::sync::{Arc, Mutex, MutexGuard};

pub struct Stage {
    vm: Vm,
    meddler: Arc<Mutex<Meddler>>,
}

impl Stage {
    pub fn new(vm: &Vm, meddling: Meddling) -> Outcome<Self> {
        Ok(Self { vm: *vm, meddler: Arc::new(Mutex::new(Meddler::new(meddling)?)) })
    }

    fn meddler(&self) -> MutexGuard<'_, Meddler> {
        self.meddler.lock().expect("nothing panics under this lock")
    }

    pub fn on<E: Event>(&self) -> Result<EventKind> {
        let (meddler, own) = (Arc::clone(&self.meddler), self.vm.get_current_thread()?);
        self.vm.on(move |env, _: E| {
            if env.get_current_thread()? != own {
                return Ok(());
            }
            // The lock is taken already if the meddling has caused this event.
            meddler.try_lock().map_or(Ok(()), |mut meddler| meddler.meddle(env))
        })?;
        Ok(E::KIND)
    }

    fn switch(&self, events: &[EventKind], on: bool) -> Result<()> {
        events.iter().try_for_each(|it| self.vm.set_event_notification_mode(on, it.number, None))
    }

    /// Runs a method of `Work`, and says whether any callback has meddled.
    pub fn play(&self, method: &str, events: &[EventKind], to_pass: u32) -> Outcome<bool> {
        let method = Object::find_class(WORK)?.method(method)?;
        let (before, number) = {
            let mut meddler = self.meddler();
            (meddler.to_pass, meddler.number) = (Some(to_pass), meddler.number + 1);
            (meddler.tries, meddler.number)
        };
        let wrong = method.call::<Option<Object>>(number);
        self.meddler().to_pass = None;
        let mut flaws = std::mem::take(&mut self.meddler().misread);
        if let Some(wrong) = wrong? {
            flaws.insert(format!("{} went wrong", wrong.to_text()?));
        }
        let names = Vec::from_iter(events.iter().map(|event| event.name)).join(" and ");
        Findings::of(flaws, |flaw| fail!("{flaw} under callbacks of {names}"))?;
        Ok(self.meddler().tries > before)
    }

    /// Runs `work` while the events are on.
    pub fn under(&self, events: &[EventKind], work: impl FnOnce() -> Outcome<bool>) -> Outcome {
        let before = self.meddler().effects;
        self.switch(events, true)?;
        let has_meddled = work();
        self.switch(events, false)?;
        if !has_meddled? {
            // Whether a JVM allocates anything outside bytecodes and JNI is its own choice.
            if events[0] == VMObjectAlloc::KIND && !self.vm.is_hotspot()? {
                return Ok(());
            }
            skip!("no {} came", events[0].name);
        }
        if self.meddler().effects == before {
            skip!("no collection in a callback of {} moved an object", events[0].name);
        }
        Ok(())
    }

    /// Has each allocation sampled from now on, if this JVM can and no other agent does.
    pub fn on_samples(&self) -> Outcome<Option<EventKind>> {
        let sampling = Capabilities::named(["can_generate_sampled_object_alloc_events"])?;
        if self.vm.release() < 11 || self.vm.add_capabilities(sampling).is_err() {
            return Ok(None);
        }
        let sampled = self.on::<SampledObjectAlloc>()?;
        self.vm.set_heap_sampling_interval(0)?;
        self.switch(&[sampled], true)?;
        self.vm.run("settle", ())?;
        Ok(Some(sampled))
    }
}
