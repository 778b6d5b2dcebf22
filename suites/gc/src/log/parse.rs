//! The two formats of the GC log.

use super::{Cycle, Entry, Log, Pause, Size, Sizes};

/// What stands in parentheses in a title and is not the cause.
const QUALIFIERS: [&str; 9] = [
    "young",
    "mixed",
    "initial-mark",
    "Normal",
    "Concurrent Start",
    "Prepare Mixed",
    "Mixed",
    "unload classes",
    "process weakrefs",
];

pub fn log(text: &str) -> Log {
    let mut reader = Reader::default();
    for line in without_concurrent_records(text).lines() {
        if let Some((id, message)) = unified_message(line) {
            reader.read_unified(id, Record::new(message));
        } else if let Some(start) = line.find("[GC ").or_else(|| line.find("[Full GC ")) {
            reader.read_legacy(Record::new(&line[start + 1..]));
        } else if let Some((_, trigger)) = line.split_once("Trigger") {
            reader.read_trigger(trigger);
        }
    }
    reader.log
}

/// JDK 8's marking thread may write its lines into the middle of a pause's line.
fn without_concurrent_records(text: &str) -> String {
    let kept = text.split_inclusive('\n').map(|line| match line.split_once("[GC concurrent-") {
        Some((before, _)) => before.trim_end_matches(|c: char| "0123456789.: ".contains(c)),
        None => line,
    });
    kept.collect()
}

fn unified_message(line: &str) -> Option<(u32, &str)> {
    let (id, message) = line.split_once("GC(")?.1.split_once(") ")?;
    Some((id.parse().ok()?, message))
}

/// A message of the form `title [sizes] [duration]`.
struct Record {
    title: String,
    sizes: Option<Sizes>,
    milliseconds: Option<f64>,
}

impl Record {
    fn new(message: &str) -> Self {
        let message = message.replace(" secs]", "s");
        let mut words: Vec<&str> =
            message.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let milliseconds = words.last().and_then(|word| milliseconds(word));
        words.pop_if(|_| milliseconds.is_some());
        let sizes = words.last().and_then(|word| sizes(word));
        words.pop_if(|_| sizes.is_some());
        Self { title: words.join(" "), sizes, milliseconds }
    }

    fn cause(&self) -> Option<String> {
        let mut groups = parenthesized(&self.title).into_iter();
        groups.find(|group| !QUALIFIERS.contains(group)).map(str::to_owned)
    }

    fn entry<Kind>(&self, kind: Kind, cause: Option<String>) -> Entry<Kind> {
        let Self { title, sizes, milliseconds } = self;
        Entry { kind, title: title.clone(), cause, sizes: *sizes, milliseconds: *milliseconds }
    }
}

fn milliseconds(word: &str) -> Option<f64> {
    match word.strip_suffix("ms") {
        Some(number) => number.parse().ok(),
        None => Some(word.strip_suffix('s')?.parse::<f64>().ok()? * 1000.0),
    }
}

/// `16M->4M(128M)`, or ZGC's `26M(41%)->6M(9%)`.
fn sizes(word: &str) -> Option<Sizes> {
    let (before, after) = word.split_once("->")?;
    let (after, committed) = after.strip_suffix(')')?.split_once('(')?;
    let before = before.split('(').next()?;
    Some(Sizes { before: size(before)?, after: size(after)?, committed: size(committed) })
}

fn size(word: &str) -> Option<Size> {
    let units = [('B', 1), ('K', 1 << 10), ('M', 1 << 20), ('G', 1 << 30)];
    units.into_iter().find_map(|(letter, unit)| {
        let count: u32 = word.strip_suffix(letter)?.parse().ok()?;
        Some(Size { bytes: u64::from(count) * unit, unit })
    })
}

/// The outermost groups: `a` and `b()` of `(a) (b())`.
fn parenthesized(text: &str) -> Vec<&str> {
    let (mut groups, mut opened) = (Vec::new(), Vec::new());
    for (index, character) in text.char_indices() {
        if character == '(' {
            opened.push(index + 1);
        } else if character == ')'
            && let Some(start) = opened.pop()
            && opened.is_empty()
        {
            groups.push(&text[start..index]);
        }
    }
    groups
}

#[derive(Default)]
struct Reader {
    log: Log,
    /// Shenandoah gives the cause on a line before the collection.
    trigger: Option<String>,
    /// The id of Shenandoah's latest cycle, which may clean up twice.
    cleaned: Option<u32>,
    /// The id of the latest full pause.
    full: Option<u32>,
}

impl Reader {
    fn read_trigger(&mut self, rest: &str) {
        let reason = rest.split_once(": ").map_or(rest, |(_, reason)| reason);
        let request = reason.split_once("GC request (").and_then(|(_, it)| it.strip_suffix(')'));
        self.trigger = Some(request.unwrap_or(reason).to_owned());
    }

    fn read_legacy(&mut self, record: Record) {
        let kind = match record.title.as_str() {
            title if title.starts_with("Full GC") => Pause::Full,
            title if title.starts_with("GC remark") => Pause::Remark,
            title if title.starts_with("GC cleanup") => Pause::Cleanup,
            title if title.contains("CMS Final Remark") => Pause::Remark,
            title if title.contains("CMS Initial Mark") => Pause::Phase,
            title if title.contains("(mixed)") => Pause::Mixed,
            _ => Pause::Young,
        };
        self.add_pause(kind, &record);
        if kind == Pause::Cleanup {
            let end = Record { sizes: None, milliseconds: None, ..record };
            self.log.cycles.push(end.entry(Cycle::Marking, None));
        }
    }

    fn read_unified(&mut self, id: u32, record: Record) {
        // A line with neither only announces a start.
        if record.sizes.is_none() && record.milliseconds.is_none() {
            return;
        }
        let name = record.title.split(" (").next().unwrap_or_default();
        let generations = ["y: ", "Y: ", "O: "];
        let name = generations.into_iter().find_map(|it| name.strip_prefix(it)).unwrap_or(name);
        let mut add_cycle = |kind| self.log.cycles.push(record.entry(kind, record.cause()));
        match name {
            "Concurrent Cycle" | "Concurrent Mark Cycle" => add_cycle(Cycle::Marking),
            "Garbage Collection" | "Major Collection" => add_cycle(Cycle::Major),
            "Minor Collection" => add_cycle(Cycle::Minor),
            "Concurrent cleanup" => self.add_cleanup(id, &record),
            "Pause Young" if record.title.contains("(Mixed)") => {
                self.add_pause(Pause::Mixed, &record);
            }
            "Pause Mixed" => self.add_pause(Pause::Mixed, &record),
            "Pause Young" => {
                self.add_pause(Pause::Young, &record);
                if self.full == id.checked_add(1) {
                    self.unnest_full_pause();
                }
            }
            // G1's, on 9 and 10.
            "Pause Initial Mark" if record.cause().is_some() => {
                self.add_pause(Pause::Young, &record);
            }
            "Pause Remark" => self.add_pause(Pause::Remark, &record),
            "Pause Cleanup" => self.add_pause(Pause::Cleanup, &record),
            "Pause Full" => {
                self.add_pause(Pause::Full, &record);
                self.full = Some(id);
            }
            "Pause Degenerated GC" => self.add_pause(Pause::Degenerated, &record),
            _ if name.starts_with("Pause ") => self.add_pause(Pause::Phase, &record),
            _ => {}
        }
    }

    fn add_pause(&mut self, kind: Pause, record: &Record) {
        let cause = match kind {
            Pause::Remark | Pause::Cleanup | Pause::Phase => None,
            _ => self.trigger.clone().or_else(|| record.cause()),
        };
        self.log.pauses.push(record.entry(kind, cause));
    }

    /// Serial on 11 logs a young pause around the full pause that follows it.
    fn unnest_full_pause(&mut self) {
        let [.., full, young] = &mut self.log.pauses[..] else { return };
        young.milliseconds = young.milliseconds.zip(full.milliseconds).map(|(a, b)| a - b);
        young.sizes = young.sizes.zip(full.sizes).map(|(both, full)| Sizes {
            before: both.before,
            after: full.before,
            committed: None,
        });
        std::mem::swap(full, young);
    }

    /// Shenandoah has no line for a cycle, and logs the sizes when it cleans up.
    fn add_cleanup(&mut self, id: u32, record: &Record) {
        let kind = if record.title.contains("(Young)") { Cycle::Minor } else { Cycle::Major };
        let mut cycle = Entry { milliseconds: None, ..record.entry(kind, self.trigger.clone()) };
        if self.cleaned.replace(id) == Some(id)
            && let Some(first) = self.log.cycles.pop().and_then(|first| first.sizes)
        {
            cycle.sizes = cycle.sizes.map(|last| Sizes { before: first.before, ..last });
        }
        self.log.cycles.push(cycle);
    }
}
