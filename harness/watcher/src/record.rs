//! The file in which the watcher tells what it has seen.
//!
//! Each entry is written as soon as it is known, since the JVM may crash or hang right after it.
//! An entry starts with a count of a fixed width, which is updated in place.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

pub(crate) const FILE_PREFIX: &str = "watched-";
pub(crate) const COUNT_WIDTH: usize = 16;
const END: char = '\0';
const FIELD: char = '\u{1f}';
const ITEM: char = '\u{1e}';

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// What has happened.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Kind { $($(#[$doc])* $name,)* }

        const KINDS: &[Kind] = &[$(Kind::$name),*];
    };
}

kinds! {
    /// The subject is a function that was called, an event that was enabled, or a capability.
    Used,
    /// The function has succeeded at least once.
    Worked,
    /// A native agent is in the JVM.
    NativeAgent,
    /// The JVM has got to its end, so the memory has been looked at.
    Ended,
    /// Something could not be watched, which the subject names.
    Gap,
    /// The function has returned an error. The message has its number, a space, and the event that was
    /// to be switched, if any.
    Refused,
    /// The function was called in a callback that forbids it.
    Forbidden,
    /// Memory from the function is neither deallocated nor referred to. The message names the
    /// parameter or the member.
    Lost,
    /// Memory from the function is kept, with ever more copies of the same few answers.
    Hoarded,
    /// Memory was deallocated again.
    FreedTwice,
    /// Memory that is not JVMTI's was deallocated, or given to the JVM.
    ForeignMemory,
    /// The function got a local reference that is no longer valid.
    StaleReference,
    /// The function got a local reference of another thread.
    ForeignReference,
    /// The function got the id of a member that is gone.
    StaleId,
    /// A raw monitor that was entered here is still held, after its callback has returned.
    HeldMonitor,
    /// `-Xcheck:jni` has printed the message during this function.
    JniWarning,
    /// An exception, whose class is the subject, has left a transformer.
    TransformerThrew,
    /// A transformer has made the JVM load a class that it was loading already.
    Circularity,
    /// A transformed class has thrown a linkage error, which was caught.
    Linkage,
}

/// A place in an agent's code.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Frame {
    /// An address to which a call returns.
    Native {
        /// The file of the library.
        library: PathBuf,
        /// From the start of the library.
        offset: u64,
    },
    /// A function that has ended with a jump to the JVM, and so has left no frame.
    Entry {
        /// The file of the library.
        library: PathBuf,
        /// Where the function starts in it.
        offset: u64,
    },
    /// As `StackTraceElement` prints it.
    Java(String),
}

/// One kind of thing that has happened in one place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Incident {
    /// What it is.
    pub kind: Kind,
    /// Mostly the name of a JVMTI or JNI function.
    pub subject: String,
    /// What else the kind has to tell.
    pub message: String,
    /// The event or other callback in which it happened, or nothing if it was in none.
    pub callback: String,
    /// The innermost first.
    pub frames: Vec<Frame>,
}

/// What the watcher has seen in some JVMs.
#[derive(Debug, Default)]
pub struct Record {
    /// Each with how often it happened.
    pub incidents: Vec<(Incident, u64)>,
}

impl Frame {
    fn encode(&self) -> String {
        match self {
            Self::Native { library, offset } => format!("N {offset} {}", library.display()),
            Self::Entry { library, offset } => format!("E {offset} {}", library.display()),
            Self::Java(text) => format!("J {text}"),
        }
    }

    fn decode(text: &str) -> Option<Self> {
        let (kind, rest) = text.split_once(' ')?;
        let place = rest.split_once(' ').and_then(|(at, path)| Some((at.parse().ok()?, path)));
        match (kind, place) {
            ("N", Some((offset, path))) => Some(Self::Native { library: path.into(), offset }),
            ("E", Some((offset, path))) => Some(Self::Entry { library: path.into(), offset }),
            _ => Some(Self::Java(rest.to_owned())),
        }
    }
}

impl Incident {
    /// One that has no place.
    pub fn new(kind: Kind, subject: &str) -> Self {
        let (message, callback, frames) = Default::default();
        Self { kind, subject: subject.to_owned(), message, callback, frames }
    }

    /// Its entry in the file, with a count of 0.
    pub fn encode(&self) -> String {
        let clean = |text: &str| text.replace([END, FIELD, ITEM], " ");
        let frames = Vec::from_iter(self.frames.iter().map(|frame| clean(&frame.encode())));
        let [subject, message, callback] =
            [&self.subject, &self.message, &self.callback].map(|text| clean(text));
        let (kind, frames) = (self.kind, frames.join(&ITEM.to_string()));
        let fields = [format!("{kind:?}"), subject, message, callback, frames];
        format!("{:COUNT_WIDTH$}{FIELD}{}{END}", 0, fields.join(&FIELD.to_string()))
    }

    fn decode(entry: &str) -> Option<(Self, u64)> {
        let fields = Vec::from_iter(entry.strip_suffix(END)?.split(FIELD));
        let [count, kind, subject, message, callback, frames] = fields[..] else { return None };
        let incident = Self {
            message: message.to_owned(),
            callback: callback.to_owned(),
            frames: frames.split(ITEM).filter_map(Frame::decode).collect(),
            ..Self::new(*KINDS.iter().find(|it| format!("{it:?}") == kind)?, subject)
        };
        Some((incident, count.trim().parse().ok().filter(|count| *count > 0)?))
    }
}

impl Record {
    /// Reads the files of all JVMs in the folder, and removes them.
    pub fn take_from(folder: &Path) -> io::Result<Self> {
        let mut record = Self::default();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if entry.file_name().to_string_lossy().starts_with(FILE_PREFIX) {
                let bytes = fs::read(entry.path())?;
                let text = String::from_utf8_lossy(&bytes);
                record.incidents.extend(text.split_inclusive(END).filter_map(Incident::decode));
                fs::remove_file(entry.path())?;
            }
        }
        Ok(record)
    }

    /// The subjects of the incidents of one kind.
    pub fn subjects(&self, kind: Kind) -> BTreeSet<String> {
        let own = self.incidents.iter().filter(|(it, _)| it.kind == kind);
        own.map(|(it, _)| it.subject.clone()).collect()
    }

    /// Whether there is an incident of this kind.
    pub fn has(&self, kind: Kind) -> bool {
        self.incidents.iter().any(|(it, _)| it.kind == kind)
    }
}

#[test]
fn an_entry_keeps_odd_text_and_one_that_is_cut_off_or_taken_back_is_left_out() {
    let library = PathBuf::from("/a b/é.so");
    let incident = Incident {
        message: "two\nlines".to_owned(),
        frames: vec![Frame::Native { library, offset: 7 }, Frame::Java("1 A.b(A.java:2)".into())],
        ..Incident::new(Kind::Lost, "GetMethodName")
    };
    let counted = incident.encode().replacen(" 0", "12", 1);
    assert_eq!(Incident::decode(&counted), Some((incident.clone(), 12)));
    assert_eq!(Incident::decode(&counted[..counted.len() - 1]), None);
    assert_eq!(Incident::decode(&incident.encode()), None);
}
