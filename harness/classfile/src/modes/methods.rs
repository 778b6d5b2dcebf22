//! The modes about the sizes of methods.

use super::{Cell, Mode, Row, listed, ranked};
use crate::{Damage, Method};
use std::cmp::Reverse;

const METHOD_COLUMNS: &[&str] = &["package", "class", "method", "parameters", "size"];

/// A method as JarScan names it. Names order by their full text.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MethodName {
    /// `package.Class.method(parameters)`
    pub(super) full: String,
    parts: [String; 4],
}

impl MethodName {
    pub(super) fn of(method: &Method) -> Result<Self, Damage> {
        let (package, class) =
            method.class_name().rsplit_once('.').unwrap_or(("", method.class_name()));
        let name = method.name()?;
        let name = if name == "<init>" { class } else { &name };
        // JarScan takes any anonymous class for the marker that javac gives a bridge constructor.
        let is_marker =
            |ty: &String| ty.rsplit_once('$').is_some_and(|(_, last)| last.parse::<u32>().is_ok());
        let parameters = method
            .parameters()?
            .into_iter()
            .filter(|ty| !is_marker(ty))
            .collect::<Vec<_>>()
            .join(",");
        let full = format!("{}.{name}({parameters})", method.class_name());
        Ok(Self { full, parts: [package.into(), class.into(), name.into(), parameters] })
    }

    fn row(self, size: u64) -> Row {
        self.parts.map(Cell::Text).into_iter().chain([Cell::Number(size)]).collect()
    }
}

/// JarScan's measure: up to the first byte of the last instruction. Static initialisers have none.
fn size(method: &Method) -> Result<Option<u64>, Damage> {
    let is_measured = method.name()? != "<clinit>";
    Ok(method.instructions.last().filter(|_| is_measured).map(|last| u64::from(last.offset) + 1))
}

/// The methods of at least `limit` bytes, largest first.
pub struct MaxMethodSize {
    /// The smallest size that is listed. As in JarScan, the last instruction counts as one byte.
    pub limit: u64,
}

impl Mode for MaxMethodSize {
    type Key = (Reverse<u64>, MethodName);
    const COLUMNS: &[&str] = METHOD_COLUMNS;

    fn visit(&self, method: &Method, count: &mut impl FnMut(Self::Key)) -> Result<(), Damage> {
        if let Some(size) = size(method)?.filter(|size| *size >= self.limit) {
            count((Reverse(size), MethodName::of(method)?));
        }
        Ok(())
    }

    fn rows(&self, counts: Vec<(Self::Key, u64)>) -> Vec<Row> {
        listed(counts, |(Reverse(size), name)| name.row(size))
    }
}

/// The methods of exactly `length` bytes.
pub struct MethodLength {
    /// The size that is listed. As in JarScan, the last instruction counts as one byte.
    pub length: u64,
}

impl Mode for MethodLength {
    type Key = MethodName;
    const COLUMNS: &[&str] = METHOD_COLUMNS;

    fn visit(&self, method: &Method, count: &mut impl FnMut(MethodName)) -> Result<(), Damage> {
        if size(method)? == Some(self.length) {
            count(MethodName::of(method)?);
        }
        Ok(())
    }

    fn rows(&self, counts: Vec<(MethodName, u64)>) -> Vec<Row> {
        listed(counts, |name| name.row(self.length))
    }
}

/// How many methods have each size.
pub struct MethodSizeHisto;

impl Mode for MethodSizeHisto {
    type Key = u64;
    const COLUMNS: &[&str] = &["size", "count"];

    fn visit(&self, method: &Method, count: &mut impl FnMut(u64)) -> Result<(), Damage> {
        size(method)?.into_iter().for_each(count);
        Ok(())
    }

    fn rows(&self, counts: Vec<(u64, u64)>) -> Vec<Row> {
        ranked(counts, 0, |_| ())
            .into_iter()
            .map(|(size, count)| vec![Cell::Number(size), Cell::Number(count)])
            .collect()
    }
}
