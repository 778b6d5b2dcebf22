//! The functions of JNI 1.6, as far as references go in and out of them.

/// The entries before the first function are reserved.
pub const FIRST: usize = 4;
pub const TABLE_LENGTH: usize = 233;

const PRIMITIVES: [&str; 8] =
    ["Boolean", "Byte", "Char", "Short", "Int", "Long", "Float", "Double"];

/// In the order of the table. After a name come a letter for each leading parameter, with `o` for a
/// reference and `m` for a method that is called, and `>o` if the result is a local reference. A
/// `*` in a name stands for each primitive type, a `%` for `Object` too, and a `#` also for `Void`.
const TABLE: &str = "GetVersion DefineClass:.o>o FindClass:>o FromReflectedMethod:o
    FromReflectedField:o ToReflectedMethod:o>o GetSuperclass:o>o IsAssignableFrom:oo
    ToReflectedField:o>o Throw:o ThrowNew:o ExceptionOccurred:>o ExceptionDescribe ExceptionClear
    FatalError PushLocalFrame PopLocalFrame:o>o NewGlobalRef:o DeleteGlobalRef:o DeleteLocalRef:o
    IsSameObject:oo NewLocalRef:o>o EnsureLocalCapacity AllocObject:o>o NewObject:om>o
    GetObjectClass:o>o IsInstanceOf:oo GetMethodID:o Call#Method:om> CallNonvirtual#Method:oom>
    GetFieldID:o Get%Field:o> Set%Field:o.? GetStaticMethodID:o CallStatic#Method:om>
    GetStaticFieldID:o GetStatic%Field:o> SetStatic%Field:o.? NewString:>o GetStringLength:o
    GetStringChars:o ReleaseStringChars:o NewStringUTF:>o GetStringUTFLength:o GetStringUTFChars:o
    ReleaseStringUTFChars:o GetArrayLength:o NewObjectArray:.oo>o GetObjectArrayElement:o>o
    SetObjectArrayElement:o.o New*Array:>o Get*ArrayElements:o Release*ArrayElements:o
    Get*ArrayRegion:o Set*ArrayRegion:o RegisterNatives:o UnregisterNatives:o MonitorEnter:o
    MonitorExit:o GetJavaVM GetStringRegion:o GetStringUTFRegion:o GetPrimitiveArrayCritical:o
    ReleasePrimitiveArrayCritical:o GetStringCritical:o ReleaseStringCritical:o NewWeakGlobalRef:o
    DeleteWeakGlobalRef:o ExceptionCheck NewDirectByteBuffer:>o GetDirectBufferAddress:o
    GetDirectBufferCapacity:o GetObjectRefType:o";

/// Indices count the environment as argument 0.
#[derive(Debug)]
pub struct JniFunction {
    pub name: &'static str,
    pub references: Vec<usize>,
    /// The method that it calls, whose arguments follow in this form.
    pub method: Option<(usize, Form)>,
    pub result: Returned,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// The function that follows it in the table takes a `va_list` instead.
    Variadic,
    VaList,
    Array,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Returned {
    Reference,
    Float,
    Other,
}

/// From [`FIRST`] on. In a family, `?` and a bare `>` stand for the member's own type.
pub fn all() -> Vec<JniFunction> {
    let mut functions = Vec::new();
    for entry in TABLE.split_whitespace() {
        let (pattern, signature) = entry.split_once(':').unwrap_or((entry, ""));
        let (parameters, result) = signature.split_once('>').unwrap_or((signature, "."));
        let types = match pattern.chars().find(|it| !it.is_alphabetic()) {
            Some('*') => PRIMITIVES.to_vec(),
            Some('%') => [&["Object"][..], &PRIMITIVES].concat(),
            Some(_) => [&["Object"][..], &PRIMITIVES, &["Void"]].concat(),
            None => vec![""],
        };
        let method = parameters.find('m').map(|index| index + 1);
        let forms = [("", Form::Variadic), ("V", Form::VaList), ("A", Form::Array)];
        for ty in types {
            let is_reference = |letter| letter == 'o' || letter == '?' && ty == "Object";
            let references = (1..).zip(parameters.chars()).filter(|it| is_reference(it.1));
            for (suffix, form) in &forms[..if method.is_some() { 3 } else { 1 }] {
                functions.push(JniFunction {
                    name: (pattern.replace(['*', '%', '#'], ty) + suffix).leak(),
                    references: references.clone().map(|it| it.0).collect(),
                    method: method.map(|index| (index, *form)),
                    result: match (result, ty) {
                        ("o", _) | ("", "Object") => Returned::Reference,
                        ("", "Float" | "Double") => Returned::Float,
                        _ => Returned::Other,
                    },
                });
            }
        }
    }
    functions
}
