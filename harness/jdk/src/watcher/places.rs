//! Gives a frame its function, file and line, as far as its library tells them.

use super::Frame;
use crate::crash::symbols::{demangled, function_at};
use addr2line::Loader;
use serde::Serialize;
use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

/// A place in an agent's code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Place {
    /// The function, or the class and the method.
    pub function: Option<String>,
    /// The source file. That of a Java class starts with the folders of its package.
    pub file: Option<String>,
    /// The line in that file.
    pub line: Option<u32>,
    /// The file name of a native library.
    pub library: Option<String>,
    /// The offset in that library.
    pub offset: Option<u64>,
}

/// Reads each library once.
#[derive(Default)]
pub struct Places(HashMap<PathBuf, Option<Loader>>);

impl Places {
    /// The innermost first. A frame has several where functions are inlined.
    pub fn of(&mut self, frame: &Frame) -> Vec<Place> {
        match frame {
            // The instruction after a call may belong to the next line.
            Frame::Native { library, offset } => self.native(library, offset - 1),
            Frame::Entry { library, offset } => {
                self.native(library, *offset).pop().into_iter().collect()
            }
            Frame::Java(text) => vec![Place::of_java(text)],
        }
    }

    fn native(&mut self, library: &Path, offset: u64) -> Vec<Place> {
        let name = library.file_name().map(|name| name.to_string_lossy().into_owned());
        let bare = Place { library: name, offset: Some(offset), ..Place::default() };
        let loader = self.0.entry(library.to_owned()).or_insert_with(|| Loader::new(library).ok());
        let Some(loader) = loader else { return vec![bare] };
        let mut frames = loader.find_frames(offset).ok();
        let places = std::iter::from_fn(|| frames.as_mut()?.next().ok()?).map(|frame| Place {
            function: frame.function.and_then(|it| Some(demangled(&it.raw_name().ok()?))),
            file: frame.location.as_ref().and_then(|it| it.file).map(str::to_owned),
            line: frame.location.and_then(|it| it.line),
            ..bare.clone()
        });
        let mut places = Vec::from_iter(places);
        // A compiler may split a function, and inline one part into the other.
        places.dedup_by(|outer, inner| outer.function == inner.function);
        if places.is_empty() {
            places.push(Place { function: function_at(library, offset + 1), ..bare });
        }
        places
    }
}

impl Place {
    /// Takes text such as `app//a.B.run(B.java:7)`.
    fn of_java(text: &str) -> Self {
        let (method, source) = text.trim_end_matches(')').rsplit_once('(').unwrap_or((text, ""));
        let method = method.rsplit('/').find(|it| it.contains('.')).unwrap_or(method);
        let (file, line) = source.split_once(':').unwrap_or((source, ""));
        let folders = method.rsplitn(3, '.').nth(2).map(|it| it.replace('.', "/") + "/");
        Self {
            function: Some(method.to_owned()),
            file: file.contains('.').then(|| folders.unwrap_or_default() + file),
            line: line.parse().ok(),
            ..Self::default()
        }
    }

    /// Whether it is a Java class of the JDK or of the harness, or a C++ method from the JDK's headers.
    pub fn is_foreign(&self) -> bool {
        const PREFIXES: [&str; 8] =
            ["conform.", "java.", "javax.", "jdk.", "sun.", "com.sun.", "_jvmtiEnv::", "JNIEnv_::"];
        self.function.as_ref().is_some_and(|name| PREFIXES.iter().any(|it| name.starts_with(it)))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = match (&self.file, self.line, &self.library, self.offset) {
            (Some(file), Some(line), ..) => format!("{file}:{line}"),
            (Some(file), ..) => file.clone(),
            (.., Some(library), Some(offset)) => format!("{library}+{offset:#x}"),
            _ => "no source".to_owned(),
        };
        match &self.function {
            Some(function) => write!(f, "{function} ({source})"),
            None => f.write_str(&source),
        }
    }
}

#[test]
fn a_java_frame_has_its_file_below_its_package() {
    for (frame, shown) in [
        ("app//a.b.C$1.run(C.java:7)", "a.b.C$1.run (a/b/C.java:7)"),
        ("C.run(C.java)", "C.run (C.java)"),
        (
            "java.base@21/java.lang.Class.forName0(Native Method)",
            "java.lang.Class.forName0 (no source)",
        ),
    ] {
        assert_eq!(Place::of_java(frame).to_string(), shown);
    }
}
