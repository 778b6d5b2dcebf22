//! Repeats a round until enough of them have met the transition.

use crate::steps::MOMENT;
use crate::{Course, DEPTH, Transition, steps};
use jvm_conform_base::agent::journal::{self, Kind};
use jvm_conform_base::agent::{Phase, Result, calls};
use jvm_conform_base::prelude::*;
use jvm_conform_base::protocol::OVERLAPS_FACT;
use jvm_conform_base::{report, seed};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::time::Instant;

/// With fewer a race is skipped. One that is slow stops at this many or more when its time is up.
const LEAST_OVERLAPS: u64 = 10;

/// One turn of the operation. It has the methods of its [`Course`].
pub struct Round<'a> {
    course: &'a Course,
    /// Counts from 0.
    pub number: u64,
    /// The subject as the round began.
    pub thread: Thread,
    was_running: bool,
    /// Whether it set out to look at the suspended thread, and whether it got to.
    wants_to_look: AtomicBool,
    has_looked: AtomicBool,
}

impl std::ops::Deref for Round<'_> {
    type Target = Course;

    fn deref(&self) -> &Course {
        self.course
    }
}

impl Round<'_> {
    /// Takes the choices in turn, from round to round.
    pub fn in_turn<T: Copy>(&self, choices: &[T]) -> T {
        choices[self.number as usize % choices.len()]
    }

    /// Whether the thread has been running laps since before the round.
    pub fn has_lived_throughout(&self) -> Result<bool> {
        Ok(self.was_running && self.is_running(&self.thread)?)
    }

    /// The answer to a question about the thread, or none if that was rightly called not alive.
    #[track_caller]
    pub fn if_alive<T>(&self, answer: Result<T>) -> Outcome<Option<T>> {
        match answer {
            Err(error) if error.code() == Some(Code::THREAD_NOT_ALIVE) => {
                check!(!self.has_lived_throughout()?, "{error} for a thread that is running");
                Ok(None)
            }
            answer => Ok(Some(answer?)),
        }
    }

    /// Runs `look` while the thread is suspended, unless it is not alive. The thread may hold any
    /// lock, so `look` must not load classes.
    pub fn while_suspended<T>(&self, look: impl FnOnce() -> Outcome<T>) -> Outcome<Option<T>> {
        self.wants_to_look.store(true, SeqCst);
        if self.if_alive(self.vm.suspend_thread(&self.thread))?.is_none() {
            return Ok(None);
        }
        let seen = self.standing_still(look)?;
        self.if_alive(self.vm.resume_thread(&self.thread))?;
        if seen.is_none() && self.has_lasting_subject() {
            // `look` may have changed a frame that it did not mean to.
            self.await_lap(self.begun()?)?;
        }
        Ok(seen)
    }

    /// Runs `look` if the thread, which was suspended, is among its laps. That it has moved
    /// meanwhile outweighs whatever `look` found. After a known defect this gives none, so that the
    /// caller resumes the thread.
    pub fn standing_still<T>(&self, look: impl FnOnce() -> Outcome<T>) -> Outcome<Option<T>> {
        self.wants_to_look.store(true, SeqCst);
        if !self.is_running(&self.thread)? {
            return Ok(None);
        }
        // A dying JVM may drop events, so those rounds cannot show every defect.
        if !self.has_looked.swap(true, SeqCst) && !self.is_dying() {
            self.known.looks.fetch_add(1, SeqCst);
        }
        let place = || -> Outcome<_> {
            let laps = (self.begun()?, self.finished()?);
            let frames = match self.vm.get_stack_trace(&self.thread, 0, DEPTH) {
                Err(error) if error.code() == Some(Code::THREAD_NOT_ALIVE) => Vec::new(),
                frames => frames?,
            };
            let locations = Vec::from_iter(frames.iter().map(|frame| frame.location));
            Ok((laps, self.path(&frames)?, locations))
        };
        let before = place()?;
        let seen = look();
        let after = place()?;
        let failure = match seen {
            _ if after != before => Failure::check(format_args!(
                "a suspended thread has run on, from {before:?} to {after:?}"
            )),
            Ok(seen) => return Ok(Some(seen)),
            Err(failure) => failure,
        };
        self.known.defer(failure, true).map(|()| None)
    }

    /// Gives the peers a moment to end a step and begin another, which they may be unable to.
    pub fn linger(&self) -> Result<()> {
        let before = self.steps_begun()?;
        let naps = match self.race.transition {
            // Its carrier has to wake up and get a core, which can take a time slice.
            Transition::Mounting => 7,
            transition if transition.peers() > 0 => 4,
            _ => 1,
        };
        for nap in 0..naps {
            std::thread::sleep(MOMENT * (1 << nap));
            if self.steps_begun()? > before + 1 {
                break;
            }
        }
        Ok(())
    }
}

impl Course {
    /// Repeats the round until enough have each overlapped a new step of the transition. After a
    /// known defect the race goes on, so a round must not count on how the one before it ended.
    pub fn run(&self, mut round: impl FnMut(&Round) -> Outcome) -> Outcome {
        let mut rounds = 0;
        // Gives whether the round checked something.
        let mut play = |number| -> Outcome<bool> {
            calls::begin_round();
            rounds += 1;
            let thread = self.subject()?;
            let was_running = self.is_running(&thread)?;
            let (wants_to_look, has_looked) = Default::default();
            let this =
                Round { course: self, number, thread, was_running, wants_to_look, has_looked };
            let outcome = round(&this);
            let has_looked = this.has_looked.into_inner();
            if let Err(failure) = outcome {
                self.known.defer(failure, has_looked)?;
                // An event that the defect has delayed must not come in the next round.
                self.await_lap(self.begun()? + 2)?;
            }
            Ok(has_looked || !this.wants_to_look.into_inner())
        };
        let ending = match self.race.transition {
            Transition::VmDeath => self.play_to_the_end(|number| play(number).map(drop)),
            _ => self.play_enough(play),
        };
        self.known.conclude(ending, rounds)
    }

    fn play_enough(&self, mut play: impl FnMut(u64) -> Outcome<bool>) -> Outcome {
        let wanted = self.race.operation.overlaps.min(self.race.transition.most_overlaps());
        let (wanted, started) =
            (wanted.max(LEAST_OVERLAPS) * u64::from(self.vm.effort()), Instant::now());
        let (mut rounds, mut overlaps, mut latest_met, mut checked) = (0, 0, 0, 0);
        while (overlaps < wanted || checked < LEAST_OVERLAPS) && started.elapsed() < patience() / 4
        {
            let ended = self.steps_ended()?;
            *steps::round_start() = Some(Instant::now());
            checked += u64::from(play(rounds)?);
            *steps::round_start() = None;
            let begun = self.steps_begun()?;
            rounds += 1;
            if begun > ended.max(latest_met) {
                (overlaps, latest_met) = (overlaps + 1, begun);
            }
            // The others may be waiting for this core, or for the JVM to let them go on.
            if begun == ended && rounds % 4 == 0 || begun > ended {
                std::thread::sleep(MOMENT * (1 + rounds as u32 % 3));
            }
        }
        self.vm.run("stop", ())?;
        journal::record(Kind::Fact, format_args!("{OVERLAPS_FACT}{overlaps}"));
        if overlaps < LEAST_OVERLAPS {
            skip!("only {overlaps} of {rounds} rounds met the transition");
        }
        if checked == 0 {
            skip!("the thread was not among its laps in any of {rounds} rounds");
        }
        Ok(())
    }

    /// Returns only with a failure. Else the process ends under it.
    fn play_to_the_end(&self, mut play: impl FnMut(u64) -> Outcome) -> Outcome {
        static PLAYED: AtomicU64 = AtomicU64::new(0);
        let (usher, rest) = (self.vm.second_party()?, self.vm.method("rest")?);
        let known = Arc::clone(&self.known);
        usher.on(move |_, _: VMDeath| {
            let (before, started) = (PLAYED.load(SeqCst), Instant::now());
            while PLAYED.load(SeqCst) == before && started.elapsed() < patience() / 4 {
                std::thread::sleep(MOMENT);
            }
            let played = PLAYED.load(SeqCst);
            let ending = match played > before {
                true => Ok(()),
                false => Err(Failure::skip("no round ended while the JVM was dying")),
            };
            journal::record(
                Kind::Fact,
                format_args!("{OVERLAPS_FACT}{}", u8::from(ending.is_ok())),
            );
            if report(|| known.conclude(ending, played)) {
                journal::record(Kind::Passed, "");
            }
            Ok(())
        })?;
        usher.enable::<VMDeath>(None)?;
        let fatal_round = 2 + seed()? % 8;
        loop {
            let number = PLAYED.load(SeqCst);
            if number == fatal_round {
                self.is_dying.store(true, SeqCst);
                self.vm.run("exit", ())?;
            }
            if let Err(failure) = play(number) {
                if failure.message.contains("WRONG_PHASE") && self.vm.get_phase()? == Phase::Dead {
                    rest.call::<()>(())?;
                }
                return Err(failure);
            }
            PLAYED.fetch_add(1, SeqCst);
        }
    }
}
