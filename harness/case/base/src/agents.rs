//! The entries of `agents = [...]`.

use std::path::PathBuf;

/// An agent that a case's JVM loads as it starts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Agent {
    /// A class among the guests, for which the harness makes a jar.
    Java(JavaAgent),
    /// A finished jar, for `-javaagent`.
    Jar {
        /// The jar, whose manifest names its `Premain-Class`.
        path: PathBuf,
        /// What follows `=` in the JVM's option, if anything.
        options: Option<String>,
    },
    /// A native library, for `-agentpath`.
    Native {
        /// The shared library, which exports `Agent_OnLoad`.
        path: PathBuf,
        /// What follows `=` in the JVM's option, if anything.
        options: Option<String>,
    },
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
    /// The name and the value of each main attribute of the jar's manifest.
    pub manifest: Vec<(String, String)>,
    /// The argument of `premain`. With `None`, that is null.
    pub options: Option<String>,
}

impl JavaAgent {
    /// An agent whose manifest has only `Premain-Class`.
    pub fn new(class: &str) -> Self {
        Self::default().attribute("Premain-Class", class)
    }

    /// Adds a manifest attribute, such as `Can-Set-Native-Method-Prefix`.
    pub fn attribute(mut self, name: &str, value: impl ToString) -> Self {
        self.manifest.push((name.to_owned(), value.to_string()));
        self
    }

    /// Sets the argument of `premain`.
    pub fn options(self, options: impl ToString) -> Self {
        Self { options: Some(options.to_string()), ..self }
    }
}

impl From<JavaAgent> for Agent {
    fn from(agent: JavaAgent) -> Self {
        Self::Java(agent)
    }
}
