//! Parses the text of a requirement.

use crate::names::check_capability;
use crate::{Comparison, Requirement};
use std::fmt;
use std::str::FromStr;

/// Bounds the recursion, since known-defect files bring expressions from outside.
const MAX_NESTING: usize = 32;

/// Why a text is no requirement, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError(String);

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ParseError {}

impl FromStr for Requirement {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut parser = Parser { rest: text.trim_start() };
        let requirement = parser.any(0)?;
        if parser.rest.is_empty() { Ok(requirement) } else { Err(parser.expected("`&` or `|`")) }
    }
}

struct Parser<'a> {
    rest: &'a str,
}

type Parsed = Result<Requirement, ParseError>;

impl<'a> Parser<'a> {
    fn any(&mut self, depth: usize) -> Parsed {
        self.chain("|", Requirement::Any, |parser| {
            parser.chain("&", Requirement::All, |parser| parser.operand(depth))
        })
    }

    fn chain(
        &mut self,
        operator: &str,
        combine: fn(Vec<Requirement>) -> Requirement,
        part: impl Fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let mut parts = vec![part(self)?];
        while self.eat(operator) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { combine(parts) })
    }

    fn operand(&mut self, depth: usize) -> Parsed {
        if depth > MAX_NESTING {
            return Err(ParseError(format!("nested more than {MAX_NESTING} deep")));
        }
        if self.eat("!") {
            return Ok(Requirement::Not(Box::new(self.operand(depth + 1)?)));
        }
        if self.eat("(") {
            let inner = self.any(depth + 1)?;
            return if self.eat(")") { Ok(inner) } else { Err(self.expected("`)`")) };
        }
        match self.word() {
            "" => Err(self.expected("a capability")),
            "jdk" => self.comparison(),
            name => {
                check_capability(name).map_err(ParseError)?;
                Ok(Requirement::Capability(name.to_owned()))
            }
        }
    }

    fn comparison(&mut self) -> Parsed {
        let Some((_, comparison)) = Comparison::SYMBOLS.into_iter().find(|(s, _)| self.eat(s))
        else {
            return Err(self.expected("one of `<`, `<=`, `==`, `!=`, `>=`, `>` after `jdk`"));
        };
        let word = self.word();
        match word.parse() {
            Ok(bound) if !word.starts_with("1.") => Ok(Requirement::Jdk(comparison, bound)),
            _ => Err(ParseError(format!("`{word}` is not a version such as `8` or `17.0.3`"))),
        }
    }

    fn eat(&mut self, symbol: &str) -> bool {
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn word(&mut self) -> &'a str {
        let ends_word = |c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '_';
        let (word, rest) = self.rest.split_at(self.rest.find(ends_word).unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        word
    }

    fn expected(&self, what: &str) -> ParseError {
        ParseError(match self.rest {
            "" => format!("expected {what} at the end"),
            rest => format!("expected {what} at `{rest}`"),
        })
    }
}
