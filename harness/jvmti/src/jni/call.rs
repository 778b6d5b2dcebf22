//! Calls Java methods and reads fields by name. Members are found through reflection
//! (`conform.Members`), so that a defect in JVMTI cannot mislead a check of JVMTI.

use crate::sys::jvalue;
use crate::{Class, Error, FieldId, FromValue, IntoValue, Jni, MethodId, Object, Result, Value};
use std::ffi::CStr;
use std::sync::OnceLock;

/// A method's arguments: `()`, one value, or a tuple of values.
pub trait Arguments {
    /// The arguments in order, with Java objects made for strings and slices.
    fn into_values(self) -> Result<Vec<Value>>;
}

impl Arguments for () {
    fn into_values(self) -> Result<Vec<Value>> {
        Ok(Vec::new())
    }
}

impl<T: IntoValue> Arguments for T {
    fn into_values(self) -> Result<Vec<Value>> {
        Ok(vec![self.into_value()?])
    }
}

macro_rules! tuples {
    ($(($($ty:ident $index:tt),*))*) => {$(
        impl<$($ty: IntoValue),*> Arguments for ($($ty,)*) {
            fn into_values(self) -> Result<Vec<Value>> {
                Ok(vec![$(self.$index.into_value()?),*])
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));

/// A method that has been looked up. Calling it runs no other Java code, which matters while
/// events are being counted.
#[derive(Clone)]
pub struct JavaMethod {
    name: String,
    id: MethodId,
    class: Class,
    is_static: bool,
    /// The descriptor letter and the class of each parameter.
    parameters: Vec<(u8, Class)>,
    result: u8,
}

/// Calls `Members.HELPER(class, name)`, which returns an `Object[]`.
fn find_member(helper: &CStr, class: &Class, name: &str) -> Result<Vec<Object>> {
    let env = Jni::current()?;
    class.expect_class()?;
    // Kept, since under a frame of the bootstrap loader the class could not be found.
    static MEMBERS: OnceLock<Class> = OnceLock::new();
    let members = match MEMBERS.get() {
        Some(members) => members,
        None => Object::find_class("conform/Members").map(|found| MEMBERS.get_or_init(|| found))?,
    };
    let name = Object::new_string(name)?;
    let descriptor = c"(Ljava/lang/Class;Ljava/lang/String;)[Ljava/lang/Object;";
    let arguments = [jvalue { l: class.raw() }, jvalue { l: name.raw() }];
    // SAFETY: the arguments match the descriptor, and a failed lookup returns before the call.
    let found = unsafe {
        let id = jni!(env, GetStaticMethodID, members.raw(), helper.as_ptr(), descriptor.as_ptr());
        env.check()?;
        env.returned(jni!(env, CallStaticObjectMethodA, members.raw(), id, arguments.as_ptr()))?
    };
    Vec::from_value(Value::Object(Some(found)))
}

impl Object {
    /// A method or constructor (`<init>`) of this class or of a supertype. Where the name is
    /// overloaded, add the parameters' descriptors: `"append(I)"`.
    pub fn method(&self, name: &str) -> Result<JavaMethod> {
        let env = Jni::current()?;
        let mut found = find_member(c"method", self, name)?;
        let parameter_classes = found.split_off(3);
        // The letters are `s` or `i` for static or instance, the result's, then the parameters'.
        let letters = found[2].to_text()?.into_bytes();
        // SAFETY: the first element is a `Method` or a `Constructor`.
        let id = unsafe { jni!(env, FromReflectedMethod, found[0].raw()) };
        env.check()?;
        Ok(JavaMethod {
            name: name.to_owned(),
            id: MethodId::from_raw(id),
            class: found[1].clone(),
            is_static: letters[0] == b's',
            result: letters[1],
            parameters: letters[2..].iter().copied().zip(parameter_classes).collect(),
        })
    }

    /// A field of this class or of a superclass.
    pub fn field_id(&self, name: &str) -> Result<FieldId> {
        let env = Jni::current()?;
        let field = &find_member(c"field", self, name)?[0];
        // SAFETY: the first element is a `Field`.
        let id = unsafe { jni!(env, FromReflectedField, field.raw()) };
        env.check().map(|()| FieldId::from_raw(id))
    }

    /// Calls a method of this object.
    pub fn call<R: FromValue>(&self, name: &str, arguments: impl Arguments) -> Result<R> {
        self.class()?.method(name)?.call_on(self, arguments)
    }

    /// Calls a static method of this class.
    pub fn call_static<R: FromValue>(&self, name: &str, arguments: impl Arguments) -> Result<R> {
        self.method(name)?.call(arguments)
    }

    /// Reads a field of this object.
    pub fn get<R: FromValue>(&self, name: &str) -> Result<R> {
        read_field(&self.class()?, Some(self), name)
    }

    /// Reads a static field of this class.
    pub fn get_static<R: FromValue>(&self, name: &str) -> Result<R> {
        read_field(self, None, name)
    }
}

/// Picks the JNI function for a type letter and wraps its result.
macro_rules! by_type {
    ($env:ident, $letter:expr, $arguments:tt, $object:ident, $($kind:literal $variant:ident $function:ident),*) => {
        match $letter {
            $($kind => Value::$variant(by_type!(@call $env, $function, $arguments)),)*
            _ => {
                let local = by_type!(@call $env, $object, $arguments);
                $env.check()?;
                Value::Object(Object::take_local(local)?)
            }
        }
    };
    (@call $env:ident, $function:ident, ($($argument:expr),*)) => { jni!($env, $function $(, $argument)*) };
}

fn read_field<R: FromValue>(class: &Class, object: Option<&Object>, name: &str) -> Result<R> {
    let env = Jni::current()?;
    let found = find_member(c"field", class, name)?;
    let letters = found[2].to_text()?.into_bytes();
    // SAFETY: the first element is a `Field`; the function matches its type and its staticness.
    let value = unsafe {
        let id = jni!(env, FromReflectedField, found[0].raw());
        env.check()?;
        match (letters[0], object) {
            (b's', None) => by_type!(env, letters[1], (found[1].raw(), id), GetStaticObjectField,
                b'Z' Boolean GetStaticBooleanField, b'B' Byte GetStaticByteField,
                b'C' Char GetStaticCharField, b'S' Short GetStaticShortField,
                b'I' Int GetStaticIntField, b'J' Long GetStaticLongField,
                b'F' Float GetStaticFloatField, b'D' Double GetStaticDoubleField),
            (b'i', Some(object)) => by_type!(env, letters[1], (object.raw(), id), GetObjectField,
                b'Z' Boolean GetBooleanField, b'B' Byte GetByteField,
                b'C' Char GetCharField, b'S' Short GetShortField,
                b'I' Int GetIntField, b'J' Long GetLongField,
                b'F' Float GetFloatField, b'D' Double GetDoubleField),
            _ => return Err(Error::Usage(format!("{name}: static and instance field mixed up"))),
        }
    };
    R::from_value(value)
}

impl JavaMethod {
    /// The same method as JVMTI functions take it.
    pub fn id(&self) -> MethodId {
        self.id
    }

    /// Calls a static method.
    pub fn call<R: FromValue>(&self, arguments: impl Arguments) -> Result<R> {
        self.invoke(None, &arguments.into_values()?).and_then(R::from_value)
    }

    /// Calls an instance method, with virtual dispatch.
    pub fn call_on<R: FromValue>(&self, object: &Object, arguments: impl Arguments) -> Result<R> {
        self.invoke(Some(object), &arguments.into_values()?).and_then(R::from_value)
    }

    fn accepts(&self, receiver: Option<&Object>, arguments: &[Value]) -> Result<bool> {
        let mut accepted = arguments.len() == self.parameters.len()
            && match receiver {
                Some(object) => !self.is_static && object.is_instance_of(&self.class)?,
                None => self.is_static,
            };
        for (argument, (letter, class)) in arguments.iter().zip(&self.parameters) {
            accepted &= argument.to_raw().0 == *letter;
            if accepted && let Value::Object(Some(object)) = argument {
                accepted = object.is_instance_of(class)?;
            }
        }
        Ok(accepted)
    }

    fn invoke(&self, receiver: Option<&Object>, arguments: &[Value]) -> Result<Value> {
        let env = Jni::current()?;
        if !self.accepts(receiver, arguments)? {
            let name = &self.name;
            return Err(Error::Usage(format!(
                "{name} cannot be called on {receiver:?} with {arguments:?}"
            )));
        }
        crate::pacing::before_call();
        let raw: Vec<jvalue> = arguments.iter().map(|argument| argument.to_raw().1).collect();
        let (class, id, raw) = (self.class.raw(), self.id.raw(), raw.as_ptr());
        // SAFETY: receiver and arguments fit the method, and the function matches its result.
        let value = unsafe {
            match (receiver.map(Object::raw), self.result) {
                (None, b'V') => {
                    jni!(env, CallStaticVoidMethodA, class, id, raw);
                    Value::Void
                }
                (Some(object), b'V') => {
                    jni!(env, CallVoidMethodA, object, id, raw);
                    Value::Void
                }
                (None, letter) => by_type!(env, letter, (class, id, raw), CallStaticObjectMethodA,
                    b'Z' Boolean CallStaticBooleanMethodA, b'B' Byte CallStaticByteMethodA,
                    b'C' Char CallStaticCharMethodA, b'S' Short CallStaticShortMethodA,
                    b'I' Int CallStaticIntMethodA, b'J' Long CallStaticLongMethodA,
                    b'F' Float CallStaticFloatMethodA, b'D' Double CallStaticDoubleMethodA),
                (Some(object), letter) => {
                    by_type!(env, letter, (object, id, raw), CallObjectMethodA,
                    b'Z' Boolean CallBooleanMethodA, b'B' Byte CallByteMethodA,
                    b'C' Char CallCharMethodA, b'S' Short CallShortMethodA,
                    b'I' Int CallIntMethodA, b'J' Long CallLongMethodA,
                    b'F' Float CallFloatMethodA, b'D' Double CallDoubleMethodA)
                }
            }
        };
        env.check().map(|()| value)
    }
}
