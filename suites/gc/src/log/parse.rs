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

/// What follows `Pause ` in the pauses within a cycle of ZGC, Shenandoah or CMS.
const PHASES: [&str; 13] = [
    "Mark Start",
    "Mark End",
    "Relocate Start",
    "Init Mark",
    "Final Mark",
    "Final Evac",
    "Final Roots",
    "Init Update Refs",
    "Final Update Refs",
    "Init Traversal",
    "Final Traversal",
    "Verify Final",
    "Initial Mark",
];

/// How lines begin that have sizes or a duration, and are neither a pause nor a whole cycle.
const PARTS_OF_CYCLES: [&str; 4] =
    ["Concurrent ", "Coalescing ", "Young Generation", "Old Generation"];

/// The error is the first line that cannot be read.
pub fn log(text: &str) -> Result<Log, String> {
    let mut reader = Reader::default();
    let text = without_concurrent_records(text);
    // JDK 8 writes the first half of a line when the pause begins.
    let finished = text.rfind('\n').map_or("", |end| &text[..end]);
    for line in finished.lines() {
        if !reader.read(line) {
            return Err(line.to_owned());
        }
    }
    Ok(reader.log)
}

/// JDK 8's marking thread may write its lines into the middle of a pause's line.
fn without_concurrent_records(text: &str) -> String {
    let kept = text.split_inclusive('\n').map(|line| match line.split_once("[GC concurrent-") {
        Some((before, _)) => before.trim_end_matches(|c: char| "0123456789.: ".contains(c)),
        None => line,
    });
    kept.collect()
}

/// The last decoration of a line of unified logging, which is its tags, and its message.
fn undecorated(mut line: &str) -> (&str, &str) {
    let mut tags = "";
    while let Some((decoration, rest)) = line.strip_prefix('[').and_then(|it| it.split_once(']')) {
        (tags, line) = (decoration.trim(), rest);
    }
    (tags, line.trim())
}

fn numbered(message: &str) -> Option<(u32, &str)> {
    let (id, message) = message.strip_prefix("GC(")?.split_once(") ")?;
    Some((id.parse().ok()?, message))
}

/// A message of the form `title [sizes] [duration]`.
struct Record {
    id: Option<u32>,
    title: String,
    sizes: Option<Sizes>,
    milliseconds: Option<f64>,
}

impl Record {
    fn new(id: Option<u32>, message: &str) -> Self {
        let message = message.replace(" secs]", "s");
        let mut words: Vec<&str> =
            message.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let milliseconds = words.last().and_then(|word| milliseconds(word));
        words.pop_if(|_| milliseconds.is_some());
        let sizes = words.last().and_then(|word| sizes(word));
        words.pop_if(|_| sizes.is_some());
        Self { id, title: words.join(" "), sizes, milliseconds }
    }

    /// The title without ZGC's generation, and without what stands in parentheses.
    fn name(&self) -> &str {
        let name = self.title.split(" (").next().unwrap_or_default();
        ["y: ", "Y: ", "O: "].into_iter().find_map(|it| name.strip_prefix(it)).unwrap_or(name)
    }

    /// Whether a record that is none of the known ones can be passed over.
    fn is_aside(&self, tags: &str) -> bool {
        let title = self.title.to_lowercase();
        let is_pause = title.split(' ').any(|word| word == "pause")
            && (self.id.is_some() || self.milliseconds.is_some());
        let has_sizes = self.sizes.is_some() || title.contains("m->") || title.contains("k->");
        let is_timed_collection = tags == "gc" && self.id.is_some() && self.milliseconds.is_some();
        let is_part = PARTS_OF_CYCLES.iter().any(|start| self.name().starts_with(start));
        !is_pause && (is_part || !has_sizes && !is_timed_collection)
    }

    fn cause(&self) -> Option<String> {
        let mut groups = parenthesized(&self.title).into_iter();
        groups.find(|group| !QUALIFIERS.contains(group)).map(str::to_owned)
    }

    fn entry<Kind>(&self, kind: Kind, cause: Option<String>) -> Entry<Kind> {
        let Self { id, sizes, milliseconds, .. } = *self;
        Entry { kind, id, title: self.title.clone(), cause, sizes, milliseconds }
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
    /// The id of the latest full pause.
    full: Option<u32>,
}

/// The methods that return a `bool` say whether the line was understood.
impl Reader {
    fn read(&mut self, line: &str) -> bool {
        if let Some(start) = line.find("[GC ").or_else(|| line.find("[Full GC ")) {
            return self.read_legacy(Record::new(None, &line[start + 1..]));
        }
        let (tags, message) = undecorated(line);
        if let Some((id, message)) = numbered(message) {
            tags.ends_with("start") || self.read_unified(tags, &Record::new(Some(id), message))
        } else if let Some(trigger) = message.strip_prefix("Trigger") {
            self.read_trigger(trigger);
            true
        } else {
            Record::new(None, message).is_aside(tags)
        }
    }

    /// A request is `Explicit GC request (cause)`, `GC request (cause)` or `GC Request (cause)`.
    fn read_trigger(&mut self, rest: &str) {
        let reason = rest.split_once(": ").map_or(rest, |(_, reason)| reason);
        let request = parenthesized(reason).pop().filter(|_| reason.contains("equest ("));
        self.trigger = Some(request.unwrap_or(reason).to_owned());
    }

    fn read_legacy(&mut self, record: Record) -> bool {
        let kind = match record.title.as_str() {
            title if title.starts_with("Full GC") => Pause::Full,
            title if title.starts_with("GC remark") => Pause::Remark,
            title if title.starts_with("GC cleanup") => Pause::Cleanup,
            title if title.contains("CMS Final Remark") => Pause::Remark,
            title if title.contains("CMS Initial Mark") => Pause::Phase,
            title if title.contains("(mixed)") => Pause::Mixed,
            _ => Pause::Young,
        };
        let is_whole = self.add_pause(kind, &record);
        if kind == Pause::Cleanup {
            let end = Record { sizes: None, milliseconds: None, ..record };
            self.log.cycles.push(end.entry(Cycle::Marking, None));
        }
        is_whole
    }

    fn read_unified(&mut self, tags: &str, record: &Record) -> bool {
        match record.name() {
            // Without a duration, they only announce a start or an abort.
            "Concurrent Cycle" | "Concurrent Mark Cycle" => self.add_cycle(Cycle::Marking, record),
            "Garbage Collection" | "Major Collection" => self.add_cycle(Cycle::Major, record),
            "Minor Collection" => self.add_cycle(Cycle::Minor, record),
            "Concurrent cleanup" => self.add_cleanup(record),
            "Concurrent GC" => self.complete_cycle(record),
            "Pause Young" if record.title.contains("(Mixed)") => {
                self.add_pause(Pause::Mixed, record)
            }
            "Pause Mixed" => self.add_pause(Pause::Mixed, record),
            "Pause Young" => {
                let is_whole = self.add_pause(Pause::Young, record);
                if self.full.is_some() && self.full == record.id.and_then(|id| id.checked_add(1)) {
                    self.unnest_full_pause();
                }
                is_whole
            }
            // G1's, on 9 and 10.
            "Pause Initial Mark" if record.cause().is_some() => {
                self.add_pause(Pause::Young, record)
            }
            "Pause Remark" => self.add_pause(Pause::Remark, record),
            "Pause Cleanup" => self.add_pause(Pause::Cleanup, record),
            "Pause Full" => {
                self.full = record.id;
                self.add_pause(Pause::Full, record)
            }
            "Pause Degenerated GC" => self.add_pause(Pause::Degenerated, record),
            name if name.strip_prefix("Pause ").is_some_and(|phase| PHASES.contains(&phase)) => {
                self.add_pause(Pause::Phase, record)
            }
            _ => record.is_aside(tags),
        }
    }

    fn add_pause(&mut self, kind: Pause, record: &Record) -> bool {
        let is_within_cycle = matches!(kind, Pause::Remark | Pause::Cleanup | Pause::Phase);
        let cause = self.trigger.clone().or_else(|| record.cause()).filter(|_| !is_within_cycle);
        let is_whole = record.milliseconds.is_some()
            && (is_within_cycle || cause.is_some() && record.sizes.is_some());
        self.log.pauses.push(record.entry(kind, cause));
        is_whole
    }

    fn add_cycle(&mut self, kind: Cycle, record: &Record) -> bool {
        if record.sizes.is_none() && record.milliseconds.is_none() {
            return !record.title.contains("->");
        }
        self.log.cycles.push(record.entry(kind, record.cause()));
        kind == Cycle::Marking || record.sizes.is_some()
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

    /// A cycle of Shenandoah counts from when it cleans up, which it may do twice. Before 28, those
    /// lines have the only sizes.
    fn add_cleanup(&mut self, record: &Record) -> bool {
        let kind = if record.title.contains("(Young)") { Cycle::Minor } else { Cycle::Major };
        let mut cycle = Entry { milliseconds: None, ..record.entry(kind, self.trigger.clone()) };
        if let Some(first) = self.log.cycles.pop_if(|it| it.id == record.id).and_then(|it| it.sizes)
        {
            cycle.sizes = cycle.sizes.map(|last| Sizes { before: first.before, ..last });
        }
        self.log.cycles.push(cycle);
        true
    }

    /// From 28 on, Shenandoah has a line for the whole cycle. One that was cancelled has it too.
    fn complete_cycle(&mut self, record: &Record) -> bool {
        if let Some(cycle) = self.log.cycles.last_mut().filter(|cycle| cycle.id == record.id) {
            *cycle = record.entry(cycle.kind, cycle.cause.take());
        }
        record.sizes.is_some()
    }
}
