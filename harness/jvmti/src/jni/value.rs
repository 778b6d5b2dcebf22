//! Java values and their Rust counterparts.

use crate::sys::jvalue;
use crate::{Error, Nullable, Object, Primitive, Result};

/// A value of any Java type, as an argument, a result or the content of a field.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// The result of a `void` method.
    Void,
    /// A `boolean`, with the descriptor `Z`.
    Boolean(bool),
    /// A `byte`, with the descriptor `B`.
    Byte(i8),
    /// A `char`, which is one UTF-16 code unit.
    Char(u16),
    /// A `short`, with the descriptor `S`.
    Short(i16),
    /// An `int`, with the descriptor `I`.
    Int(i32),
    /// A `long`, with the descriptor `J`.
    Long(i64),
    /// A `float`, with the descriptor `F`.
    Float(f32),
    /// A `double`, with the descriptor `D`.
    Double(f64),
    /// A reference to an object or an array, or `None` for null.
    Object(Option<Object>),
}

impl Value {
    /// Reads a `jvalue` of the type that a descriptor starting with `kind` names.
    ///
    /// # Safety
    ///
    /// The value has that type; a reference in it is null or valid, and stays the caller's.
    pub unsafe fn from_raw(kind: u8, raw: jvalue) -> Result<Self> {
        // SAFETY: the caller's promise.
        Ok(unsafe {
            match kind {
                b'V' => Self::Void,
                b'Z' => Self::Boolean(raw.b != 0),
                b'B' => Self::Byte(raw.b),
                b'C' => Self::Char(raw.c),
                b'S' => Self::Short(raw.s),
                b'I' => Self::Int(raw.i),
                b'J' => Self::Long(raw.j),
                b'F' => Self::Float(raw.f),
                b'D' => Self::Double(raw.d),
                b'L' | b'[' => Self::Object(Object::from_borrowed(raw.l)?),
                _ => return Err(Error::Malformed(format!("the type code {kind}"))),
            }
        })
    }

    /// The letter of its type in a descriptor, with `L` for arrays too.
    pub fn letter(&self) -> char {
        self.to_raw().0.into()
    }

    /// The descriptor letter and the `jvalue`, which borrows any object from `self`.
    pub(crate) fn to_raw(&self) -> (u8, jvalue) {
        match *self {
            Self::Void => (b'V', jvalue { j: 0 }),
            Self::Boolean(z) => (b'Z', jvalue { z }),
            Self::Byte(b) => (b'B', jvalue { b }),
            Self::Char(c) => (b'C', jvalue { c }),
            Self::Short(s) => (b'S', jvalue { s }),
            Self::Int(i) => (b'I', jvalue { i }),
            Self::Long(j) => (b'J', jvalue { j }),
            Self::Float(f) => (b'F', jvalue { f }),
            Self::Double(d) => (b'D', jvalue { d }),
            Self::Object(ref object) => (b'L', jvalue { l: object.as_ref().or_null() }),
        }
    }

    fn is_not<T>(&self) -> Result<T> {
        Err(Error::Usage(format!("{self:?} is no {}", std::any::type_name::<T>())))
    }
}

/// What can be passed to Java.
pub trait IntoValue {
    /// Converts it, which for a string or a slice creates a Java object.
    fn into_value(self) -> Result<Value>;
}

/// What a Java result can be read as.
pub trait FromValue: Sized {
    /// Converts the value. One that does not fit this type is an error.
    fn from_value(value: Value) -> Result<Self>;
}

macro_rules! direct_conversions {
    ($($ty:ty => $variant:ident),*) => {$(
        impl IntoValue for $ty {
            fn into_value(self) -> Result<Value> {
                Ok(Value::$variant(self))
            }
        }

        impl FromValue for $ty {
            fn from_value(value: Value) -> Result<Self> {
                match value {
                    Value::$variant(inner) => Ok(inner),
                    other => other.is_not(),
                }
            }
        }
    )*};
}

direct_conversions! {
    bool => Boolean, i8 => Byte, u16 => Char, i16 => Short, i32 => Int, i64 => Long,
    f32 => Float, f64 => Double, Option<Object> => Object
}

impl IntoValue for Value {
    fn into_value(self) -> Result<Value> {
        Ok(self)
    }
}

impl IntoValue for &Object {
    fn into_value(self) -> Result<Value> {
        Some(self.clone()).into_value()
    }
}

impl IntoValue for &str {
    fn into_value(self) -> Result<Value> {
        Some(Object::new_string(self)?).into_value()
    }
}

impl<T: Primitive> IntoValue for &[T] {
    fn into_value(self) -> Result<Value> {
        Some(T::new_array(self)?).into_value()
    }
}

impl FromValue for Value {
    fn from_value(value: Value) -> Result<Self> {
        Ok(value)
    }
}

/// Discards the result.
impl FromValue for () {
    fn from_value(_: Value) -> Result<Self> {
        Ok(())
    }
}

impl FromValue for Object {
    fn from_value(value: Value) -> Result<Self> {
        match value {
            Value::Object(Some(object)) => Ok(object),
            other => other.is_not(),
        }
    }
}

impl FromValue for String {
    fn from_value(value: Value) -> Result<Self> {
        Object::from_value(value)?.to_text()
    }
}

impl<T: Primitive> FromValue for Vec<T> {
    fn from_value(value: Value) -> Result<Self> {
        T::read_array(&Object::from_value(value)?)
    }
}

impl FromValue for Vec<Object> {
    fn from_value(value: Value) -> Result<Self> {
        Object::from_value(value)?.elements()?.into_iter().map(Object::present).collect()
    }
}

impl FromValue for Vec<String> {
    fn from_value(value: Value) -> Result<Self> {
        Vec::<Object>::from_value(value)?.iter().map(Object::to_text).collect()
    }
}
