//! A whole class file.

use crate::Member;
use crate::access::{PUBLIC, SUPER};
use crate::bytes::{Reader, replaced, table, words};
use crate::{Attributes, Instruction, MethodCode, Pool};
use cesu8::to_java_cesu8;
use jvm_conform_base::prelude::*;
use std::path::Path;

const MAGIC: [u16; 2] = [0xcafe, 0xbabe];
const DEBUG_EXTENSION: &str = "SourceDebugExtension";

/// Names of classes have slashes.
#[derive(Clone)]
pub struct ClassFile {
    /// The minor version, which is 0 or [`ClassFile::PREVIEW`] in recent class files.
    pub minor: u16,
    /// The major version: 52 for Java 8, and one more for each later release.
    pub major: u16,
    /// The constant pool, to which the bytes of attributes refer by index.
    pub pool: Pool,
    /// The class's `ACC_` flags.
    pub access: u16,
    /// The class's own name, such as `java/lang/String`.
    pub name: String,
    /// `None` for `java/lang/Object` and for a module descriptor.
    pub superclass: Option<String>,
    /// The names of the direct superinterfaces.
    pub interfaces: Vec<String>,
    /// The declared fields, in the order of the file.
    pub fields: Vec<Member>,
    /// The declared methods, with constructors and the static initialiser.
    pub methods: Vec<Member>,
    /// Those of the class itself, not of its members.
    pub attributes: Attributes,
}

impl ClassFile {
    /// The minor version of a class that needs `--enable-preview`.
    pub const PREVIEW: u16 = 0xffff;

    /// A public class for Java 8, with no members.
    pub fn empty(name: &str) -> Self {
        Self {
            minor: 0,
            major: 52,
            pool: Pool::empty(),
            access: PUBLIC | SUPER,
            name: name.to_owned(),
            superclass: Some("java/lang/Object".to_owned()),
            interfaces: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
            attributes: Attributes::default(),
        }
    }

    /// For bytes from the JVM, so that a flaw in them fails the case. It does not look into the
    /// attributes; [`Meaning::of`](crate::Meaning::of) does.
    pub fn parse(bytes: &[u8]) -> Outcome<Self> {
        let mut reader = Reader(bytes);
        check_eq!(reader.words::<2>()?, MAGIC, "the start of a class file");
        let [minor, major, count] = reader.words()?;
        let pool = Pool::read(&mut reader, count.into())?;
        let [access, name, superclass] = reader.words()?;
        let member = |reader: &mut Reader| Member::read(reader.word()?, reader, &pool);
        let file = Self {
            minor,
            major,
            access,
            name: pool.class_name(name)?,
            superclass: (superclass != 0).then(|| pool.class_name(superclass)).transpose()?,
            interfaces: reader.list(|reader| pool.class_name(reader.word()?))?,
            fields: reader.list(member)?,
            methods: reader.list(member)?,
            attributes: Attributes::read(&mut reader, &pool)?,
            pool,
        };
        reader.end().map(|()| file)
    }

    /// For a class file that is no answer of the JVM, so that a flaw in it is an error.
    pub fn parse_input(bytes: &[u8]) -> Outcome<Self> {
        Self::parse(bytes).map_err(|failure| {
            Failure::harness(format_args!("cannot parse a class file: {}", failure.message))
        })
    }

    /// Parses a file on disk, as [`ClassFile::parse_input`] does.
    pub fn read(path: &Path) -> Outcome<Self> {
        Self::parse_input(&std::fs::read(path)?)
    }

    /// A class among the suite's guests.
    pub fn of_guest(jvm: &Jvm, name: &str) -> Outcome<Self> {
        Self::read(&jvm.guest_classes()?.join(format!("{name}.class")))
    }

    /// Writes the class file, with any missing names added to a copy of the pool.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut pool = self.pool.clone();
        let superclass = self.superclass.as_ref().map_or(0, |name| pool.add_class(name));
        let mut body = words(&[self.access, pool.add_class(&self.name), superclass]);
        let interfaces: Vec<_> =
            self.interfaces.iter().map(|name| [pool.add_class(name)]).collect();
        body.extend(table(&interfaces));
        for members in [&self.fields, &self.methods] {
            body.extend(words(&[members.len() as u16]));
            for member in members {
                body.extend(words(&[member.access]));
                body.extend(member.to_bytes(&mut pool));
            }
        }
        body.extend(self.attributes.to_bytes(&mut pool));
        [words(&MAGIC), words(&[self.minor, self.major]), pool.to_bytes(), body].concat()
    }

    /// A copy with a change.
    #[must_use]
    pub fn with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut copy = self.clone();
        change(&mut copy);
        copy
    }

    /// A copy in which a part of each name, descriptor and string is replaced, and of the debug
    /// extension.
    #[must_use]
    pub fn replacing(&self, from: &str, to: &str) -> Self {
        self.with(|file| {
            file.pool.replace(from, to);
            let members = file.fields.iter_mut().chain(&mut file.methods);
            let texts = members.flat_map(|member| [&mut member.name, &mut member.descriptor]);
            for text in texts
                .chain([&mut file.name])
                .chain(&mut file.superclass)
                .chain(&mut file.interfaces)
            {
                *text = text.replace(from, to);
            }
            if let Some(text) = self.attributes.get(DEBUG_EXTENSION) {
                let text = replaced(text, &to_java_cesu8(from), &to_java_cesu8(to));
                file.attributes.set(DEBUG_EXTENSION, text);
            }
        })
    }

    /// The first field of this name, which the caller knows to exist.
    pub fn field(&mut self, name: &str) -> &mut Member {
        self.fields.iter_mut().find(|field| field.name == name).expect("the class has the field")
    }

    /// The first method of this name, which the caller knows to exist.
    pub fn method(&mut self, name: &str) -> &mut Member {
        self.methods.iter_mut().find(|it| it.name == name).expect("the class has the method")
    }

    /// Adds a method whose code needs no stack map.
    pub fn add_method(&mut self, mut method: Member, code: &[Instruction]) -> Outcome {
        method.attributes.set("Code", MethodCode::assemble(code)?.to_bytes(&mut self.pool));
        self.methods.push(method);
        Ok(())
    }

    /// Changes the code of the first method of this name.
    pub fn edit_code(
        &mut self,
        name: &str,
        edit: impl FnOnce(&mut MethodCode) -> Outcome,
    ) -> Outcome {
        let method = self.method(name).clone();
        let Some(mut code) = MethodCode::of(&method, &self.pool)? else {
            return Err(Failure::harness(format_args!("the method {name} has no code")));
        };
        edit(&mut code)?;
        let code = code.to_bytes(&mut self.pool);
        self.method(name).attributes.set("Code", code);
        Ok(())
    }

    /// Changes the code of each method that has some.
    pub fn edit_all_code(&mut self, mut edit: impl FnMut(&mut MethodCode) -> Outcome) -> Outcome {
        for method in &mut self.methods {
            if let Some(mut code) = MethodCode::of(method, &self.pool)? {
                edit(&mut code)?;
                method.attributes.set("Code", code.to_bytes(&mut self.pool));
            }
        }
        Ok(())
    }

    /// `None` if the class is no record.
    pub fn components(&self) -> Outcome<Option<Vec<Member>>> {
        let Some(mut reader) = self.attributes.get("Record").map(Reader) else { return Ok(None) };
        let components = reader.list(|reader| Member::read(0, reader, &self.pool))?;
        reader.end().map(|()| Some(components))
    }

    /// Sets the `Record` attribute, which makes the class a record.
    pub fn set_components(&mut self, components: &[Member]) {
        let mut data = words(&[components.len() as u16]);
        data.extend(components.iter().flat_map(|component| component.to_bytes(&mut self.pool)));
        self.attributes.set("Record", data);
    }

    /// Sets an attribute such as `NestMembers`.
    pub fn set_classes(&mut self, attribute: &str, names: &[&str]) {
        let rows: Vec<_> = names.iter().map(|name| [self.pool.add_class(name)]).collect();
        self.attributes.set(attribute, table(&rows));
    }

    /// Sets an attribute such as `SourceFile`.
    pub fn set_text(&mut self, attribute: &str, text: &str) {
        let index = self.pool.add_text(text);
        self.attributes.set(attribute, words(&[index]));
    }

    /// Sets the `SourceDebugExtension` attribute.
    pub fn set_debug_extension(&mut self, text: &str) {
        self.attributes.set(DEBUG_EXTENSION, to_java_cesu8(text).into_owned());
    }
}
