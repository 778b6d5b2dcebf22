//! The entries of `agents = [...]`.

use std::path::PathBuf;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Agent {
    /// A class among the guests, for which the harness makes a jar.
    Java(JavaAgent),
    /// A finished jar, for `-javaagent`.
    Jar { path: PathBuf, options: Option<String> },
    /// A native library, for `-agentpath`.
    Native { path: PathBuf, options: Option<String> },
}

impl Agent {
    /// A guest class with a `premain`, as `Class` or `Class=options`. It may redefine and
    /// retransform classes. A string in `agents` means this.
    pub fn java(class_and_options: impl AsRef<str>) -> Self {
        let text = class_and_options.as_ref();
        let (class, options) = text.split_once('=').map_or((text, None), |(c, o)| (c, Some(o)));
        let mut agent = JavaAgent::new(class)
            .attribute("Can-Redefine-Classes", "true")
            .attribute("Can-Retransform-Classes", "true");
        agent.options = options.map(str::to_owned);
        Self::Java(agent)
    }
}

/// A Java agent whose jar holds only a manifest. Its classes come from the class path.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct JavaAgent {
    pub manifest: Vec<(String, String)>,
    pub options: Option<String>,
}

impl JavaAgent {
    /// An agent whose manifest has only `Premain-Class`.
    pub fn new(class: &str) -> Self {
        Self::default().attribute("Premain-Class", class)
    }

    pub fn attribute(mut self, name: &str, value: impl ToString) -> Self {
        self.manifest.push((name.to_owned(), value.to_string()));
        self
    }

    pub fn options(self, options: impl ToString) -> Self {
        Self { options: Some(options.to_string()), ..self }
    }
}

impl From<JavaAgent> for Agent {
    fn from(agent: JavaAgent) -> Self {
        Self::Java(agent)
    }
}
