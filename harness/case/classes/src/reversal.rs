//! Moves each constant of a class, which keeps its meaning.

use crate::bytes::words;
use crate::rows::{self, Cell, Rows};
use crate::{Attributes, ClassFile, MethodCode, Pool};
use jvm_conform_base::prelude::*;

const BOOTSTRAPS: &str = "BootstrapMethods";

impl ClassFile {
    /// Puts the constants and the bootstrap methods in the opposite order. The class must have no
    /// attribute of a module, nor one of another party that names a constant.
    pub fn reverse_constants(&mut self) -> Outcome {
        // Names that were set since the class was read get their constants here.
        let old = Self::parse_input(&self.to_bytes())?;
        let bootstrap_count = self.reverse_bootstraps()?;
        let (pool, moved) = reversed(&old.pool, bootstrap_count);
        self.pool = pool;
        let moved = |index: u16| moved.get(usize::from(index)).copied().unwrap_or(index);
        let follow = |attributes: &mut Attributes| {
            rows::edit(attributes, |_, cell| {
                if let Cell::Constant(index) = cell {
                    *index = moved(*index);
                }
                Ok(())
            })
        };
        for method in &mut self.methods {
            let Some(mut code) = MethodCode::of(method, &old.pool)? else { continue };
            let before = code.decode()?;
            let mut after = before.instructions.clone();
            after.iter_mut().for_each(|instruction| instruction.map_constant(moved));
            code.replace(&before, &after, |index| index)?;
            code.handlers.iter_mut().for_each(|[.., class]| *class = moved(*class));
            follow(&mut code.attributes)?;
            method.attributes.set("Code", code.to_bytes(&mut self.pool));
        }
        if let Some(mut components) = old.components()? {
            components.iter_mut().try_for_each(|component| follow(&mut component.attributes))?;
            self.set_components(&components);
        }
        let members = self.fields.iter_mut().chain(&mut self.methods);
        members
            .map(|member| &mut member.attributes)
            .chain([&mut self.attributes])
            .try_for_each(follow)
    }

    /// Gives their number.
    fn reverse_bootstraps(&mut self) -> Outcome<u16> {
        let table = self.attributes.get(BOOTSTRAPS).map(|data| Rows::parse(BOOTSTRAPS, data));
        let Some(mut table) = table.transpose()?.flatten() else { return Ok(0) };
        table.rows.reverse();
        self.attributes.set(BOOTSTRAPS, table.to_bytes());
        Ok(table.rows.len() as u16)
    }
}

/// The new pool, and for each old index the new one.
fn reversed(old: &Pool, bootstrap_count: u16) -> (Pool, Vec<u16>) {
    let (mut pool, mut moved) = (Pool::empty(), vec![0; old.0.len()]);
    for (constant, moved) in old.0.iter().zip(&mut moved).rev() {
        *moved = constant.clone().map_or(0, |constant| pool.push(constant));
    }
    for constant in pool.0.iter_mut().flatten() {
        if let Some(index) = constant.bootstrap() {
            constant.data[..2].copy_from_slice(&words(&[bootstrap_count - 1 - index]));
        }
        let references = constant.references();
        for index in constant.data[references].as_chunks_mut().0 {
            *index = moved[usize::from(u16::from_be_bytes(*index))].to_be_bytes();
        }
    }
    (pool, moved)
}
