//! One line of a scenario.

use crate::{Failure, Outcome};
use std::fmt::{self, Display};
use std::str::FromStr;

/// A name with arguments, each of which has one or more values: `name key=a key=b,c`. A name that
/// starts with `-` is an option of the JVM.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// What the step does.
    pub name: String,
    /// Each key with its values, which have neither spaces nor commas.
    pub arguments: Vec<(String, Vec<String>)>,
}

impl Step {
    /// A step without arguments.
    pub fn new(name: impl Display) -> Self {
        Self { name: name.to_string(), arguments: Vec::new() }
    }

    /// Sets an argument to one value.
    #[must_use]
    pub fn with(self, key: &str, value: impl Display) -> Self {
        self.with_each(key, [value])
    }

    /// Sets an argument to several values, or with none leaves it out.
    #[must_use]
    pub fn with_each(mut self, key: &str, values: impl IntoIterator<Item = impl Display>) -> Self {
        let values = Vec::from_iter(values.into_iter().map(|value| value.to_string()));
        match self.arguments.iter_mut().find(|(own, _)| own == key) {
            Some((_, own)) => *own = values,
            None => self.arguments.push((key.to_owned(), values)),
        }
        self.arguments.retain(|(_, values)| !values.is_empty());
        self
    }

    /// Whether it is an option of the JVM.
    pub fn is_flag(&self) -> bool {
        self.name.starts_with('-')
    }

    /// The values of an argument, which are none if the step lacks it.
    pub fn values(&self, key: &str) -> &[String] {
        self.arguments.iter().find(|(own, _)| own == key).map_or(&[], |(_, values)| values)
    }

    /// The one value of an argument that the step must have.
    pub fn value<T: FromStr>(&self, key: &str) -> Outcome<T> {
        match self.values(key) {
            [value] => value.parse().map_err(|_| self.mistake(format_args!("a bad `{key}`"))),
            _ => Err(self.mistake(format_args!("not exactly one `{key}`"))),
        }
    }

    /// The error for a step that its generator cannot play. `what` completes "the step has".
    pub fn mistake(&self, what: impl Display) -> Failure {
        Failure::harness(format_args!("the scenario's step `{self}` has {what}"))
    }

    /// Whether it has the pattern's name, and one of the pattern's values for each of its keys.
    /// A `*` at the end of the pattern's name stands for any rest.
    pub fn matches(&self, pattern: &Self) -> bool {
        let start = pattern.name.strip_suffix('*');
        start.map_or(self.name == pattern.name, |start| self.name.starts_with(start))
            && (pattern.arguments.iter())
                .all(|(key, wanted)| self.values(key).iter().any(|it| wanted.contains(it)))
    }

    /// Drops the values of the pattern's last argument, and gives whether any are left.
    pub(super) fn lose(&mut self, pattern: &Self) -> bool {
        let Some((key, unwanted)) = pattern.arguments.last() else { return false };
        self.arguments.iter_mut().filter(|(own, _)| own == key).all(|(_, values)| {
            values.retain(|value| !unwanted.contains(value));
            !values.is_empty()
        })
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.arguments.iter().try_for_each(|(key, values)| write!(f, " {key}={}", values.join(",")))
    }
}

impl FromStr for Step {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        let mut words = line.split_whitespace();
        let mut step = Self::new(words.next().unwrap_or_default());
        if step.name.is_empty() || !step.is_flag() && step.name.contains('=') {
            return Err("a step starts with its name".to_owned());
        }
        for word in words {
            let is_whole = |(key, values): &(&str, &str)| {
                !key.is_empty() && values.split(',').all(|value| !value.is_empty())
            };
            step = match word.split_once('=').filter(is_whole) {
                _ if step.is_flag() => return Err("a flag stands alone on its line".to_owned()),
                None => {
                    return Err(format!("expected a name, `=` and values in place of `{word}`"));
                }
                Some((key, _)) if !step.values(key).is_empty() => {
                    return Err(format!("`{key}` is given twice"));
                }
                Some((key, values)) => step.with_each(key, values.split(',')),
            };
        }
        Ok(step)
    }
}
