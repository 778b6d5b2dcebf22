//! Reads OpenJ9's verbose GC log, which is XML.

use super::{Cycle, Entry, Log, Pause, Size, Sizes};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

pub const OPENING: &str = "<?xml";

/// The log of a running JVM has no end tag, and is read as far as it goes.
pub fn log(text: &str) -> Result<Log, String> {
    let (mut reader, mut state) = (Reader::from_str(text), State::default());
    loop {
        match reader.read_event() {
            Ok(Event::Start(element) | Event::Empty(element)) => {
                let unknown = || format!("<{}>", String::from_utf8_lossy(&element));
                state.take(&element).ok_or_else(unknown)?;
            }
            Ok(Event::Eof) => return Ok(state.log),
            Ok(_) => {}
            Err(error) => return Err(error.to_string()),
        }
    }
}

#[derive(Default)]
struct State {
    log: Log,
    /// Why the world was last stopped, in HotSpot's words.
    cause: Option<&'static str>,
    /// The usage as the latest collection began, once that has been read.
    before: Option<u64>,
    /// The collection that has ended, until its sizes come.
    ended: Option<Entry<Pause>>,
    /// Those of Metronome's cycle, if that has stopped the world.
    cycle_sizes: Option<Sizes>,
    is_in_real_time: bool,
    capacity: u64,
}

impl State {
    /// Gives none for an element about a collection that cannot be read.
    fn take(&mut self, element: &BytesStart) -> Option<()> {
        let text = |name: &str| {
            let value = element.try_get_attribute(name).ok()??.value;
            Some(String::from_utf8_lossy(&value).into_owned())
        };
        let number = |name: &str| text(name)?.parse::<u64>().ok();
        match element.name().as_ref() {
            b"attribute" if text("name")? == "gcPolicy" => {
                self.is_in_real_time = text("value")?.ends_with("metronome");
            }
            b"attribute" if text("name")? == "maxHeapSize" => {
                let digits = text("value")?;
                self.capacity = u64::from_str_radix(digits.trim_start_matches("0x"), 16).ok()?;
            }
            b"exclusive-start" | b"trigger-start" => self.cause = None,
            b"af-start" => self.cause = Some("Allocation Failure"),
            b"sys-start" => self.cause = Some("System.gc()"),
            b"syncgc-info" => {
                self.cause = (text("reason")? == "system GC").then_some("System.gc()")
            }
            b"gc-start" => self.before = None,
            b"gc-end" => {
                let kind = match text("type")?.as_str() {
                    "scavenge" | "partial gc" => Pause::Young,
                    "global" | "global garbage collect" | "epsilon" => Pause::Full,
                    "global mark phase" => Pause::Phase,
                    _ => return None,
                };
                let milliseconds = Some(text("durationms")?.parse().ok()?);
                self.ended = Some(Entry { milliseconds, ..self.entry(kind, text("type")?) });
            }
            b"mem-info" => {
                let total = number("total")?;
                let used = total.checked_sub(number("free")?)?;
                match self.ended.take() {
                    None => _ = self.before.get_or_insert(used),
                    Some(pause) => {
                        let sizes = Some(exactly(self.before?, used, total));
                        self.log.pauses.push(Entry { sizes, ..pause });
                    }
                }
            }
            b"free-mem-delta" => {
                let used = |free: &str| self.capacity.checked_sub(number(free)?);
                let (before, after) = (used("bytesBefore")?, used("bytesAfter")?);
                self.cycle_sizes = Some(exactly(before, after, self.capacity));
            }
            b"cycle-end" if self.is_in_real_time => {
                let sizes = self.cycle_sizes.take();
                self.log.cycles.push(Entry { sizes, ..self.entry(Cycle::Major, text("type")?) });
            }
            _ => {}
        }
        Some(())
    }

    fn entry<Kind>(&self, kind: Kind, title: String) -> Entry<Kind> {
        let id = Some((self.log.pauses.len() + self.log.cycles.len()) as u32);
        let cause = self.cause.map(str::to_owned);
        Entry { kind, id, title, cause, sizes: None, milliseconds: None }
    }
}

fn exactly(before: u64, after: u64, committed: u64) -> Sizes {
    let size = |bytes| Size { bytes, unit: 1 };
    Sizes { before: size(before), after: size(after), committed: Some(size(committed)) }
}
