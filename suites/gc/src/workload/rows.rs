//! Facts of several fields, which a guest reports with `Workload.row`.

use jvm_conform_case::prelude::*;
use std::collections::VecDeque;

/// What is still unread of a row.
pub struct Fields(VecDeque<String>);

pub trait FromFields: Sized {
    fn from_fields(fields: &mut Fields) -> Outcome<Self>;
}

impl Fields {
    pub fn read<T: FromFields>(&mut self) -> Outcome<T> {
        T::from_fields(self)
    }
}

macro_rules! single_field {
    ($($ty:ty),*) => {$(
        impl FromFields for $ty {
            fn from_fields(fields: &mut Fields) -> Outcome<Self> {
                let field = fields.0.pop_front();
                let value = field.as_ref().and_then(|text| text.parse().ok());
                let ty = stringify!($ty);
                value.ok_or_else(|| Failure::check(format!("the field {field:?} is no {ty}")))
            }
        }
    )*};
}

single_field!(String, bool, i64, u64);

impl<T: FromFields> FromFields for Option<T> {
    fn from_fields(fields: &mut Fields) -> Outcome<Self> {
        match fields.0.pop_front_if(|field| field == "null") {
            Some(_) => Ok(None),
            None => fields.read().map(Some),
        }
    }
}

impl<A: FromFields, B: FromFields> FromFields for (A, B) {
    fn from_fields(fields: &mut Fields) -> Outcome<Self> {
        Ok((fields.read()?, fields.read()?))
    }
}

/// Declares a struct that is read from a row, field by field.
macro_rules! row_struct {
    ($(#[$doc:meta])* $vis:vis struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $ty:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        $vis struct $name { $($(#[$field_doc])* pub $field: $ty,)* }

        impl $crate::workload::FromFields for $name {
            fn from_fields(fields: &mut $crate::workload::Fields) -> Outcome<Self> {
                Ok(Self { $($field: fields.read()?,)* })
            }
        }
    };
}

pub(crate) use row_struct;

fn parse<T: FromFields>(text: &str) -> Outcome<T> {
    Fields(text.split('|').map(str::to_owned).collect()).read()
}

/// Each row under this key.
pub fn rows<T: FromFields>(run: &Run, key: &str) -> Outcome<Vec<T>> {
    run.facts::<String>(key)?.iter().map(|text| parse(text)).collect()
}

/// The one row under this key.
#[track_caller]
pub fn row<T: FromFields>(run: &Run, key: &str) -> Outcome<T> {
    parse(&run.fact::<String>(key)?)
}
