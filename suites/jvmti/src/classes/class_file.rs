//! Reads, edits and writes class files. They are the measure of what JVMTI says about a class,
//! and editing makes the classes that no compiler would.

use super::pool::{Pool, Reader, table, words};
use jvm_conform_case::prelude::*;

const MAGIC: [u16; 2] = [0xcafe, 0xbabe];

pub const PUBLIC: u16 = 0x1;
pub const PRIVATE: u16 = 0x2;
pub const PROTECTED: u16 = 0x4;
pub const STATIC: u16 = 0x8;
pub const FINAL: u16 = 0x10;
pub const SUPER: u16 = 0x20;
pub const SYNCHRONIZED: u16 = 0x20;
pub const VOLATILE: u16 = 0x40;
pub const NATIVE: u16 = 0x100;
pub const INTERFACE: u16 = 0x200;
pub const ABSTRACT: u16 = 0x400;
pub const SYNTHETIC: u16 = 0x1000;

#[derive(Clone, Default)]
pub struct Attributes(pub Vec<(String, Vec<u8>)>);

impl Attributes {
    pub fn read(reader: &mut Reader, pool: &Pool) -> Outcome<Self> {
        let attribute = |reader: &mut Reader| {
            let (name, length) = (pool.text(reader.word()?)?, reader.number(4)?);
            Ok((name, reader.take(length)?.to_vec()))
        };
        reader.list(attribute).map(Self)
    }

    pub fn to_bytes(&self, pool: &mut Pool) -> Vec<u8> {
        let mut bytes = words(&[self.0.len() as u16]);
        for (name, data) in &self.0 {
            bytes.extend(words(&[pool.add_text(name)]));
            bytes.extend((data.len() as u32).to_be_bytes());
            bytes.extend(data);
        }
        bytes
    }

    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, data)| &data[..])
    }

    /// The text that an attribute such as `Signature` points to.
    pub fn text(&self, name: &str, pool: &Pool) -> Outcome<Option<String>> {
        self.get(name).map(|data| pool.text(Reader(data).word()?)).transpose()
    }

    /// The rows of an attribute such as `LineNumberTable`, or none if it is absent.
    pub fn rows<const N: usize>(&self, name: &str) -> Outcome<Vec<[u16; N]>> {
        self.get(name).map_or(Ok(Vec::new()), |data| Reader(data).list(Reader::words))
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(known, _)| known != name);
    }

    pub fn set(&mut self, name: &str, data: Vec<u8>) {
        self.remove(name);
        self.0.push((name.to_owned(), data));
    }
}

/// A field or a method.
#[derive(Clone)]
pub struct Member {
    pub access: u16,
    pub name: String,
    pub descriptor: String,
    pub attributes: Attributes,
}

impl Member {
    pub fn new(access: u16, name: &str, descriptor: &str) -> Self {
        let (name, descriptor) = (name.to_owned(), descriptor.to_owned());
        Self { access, name, descriptor, attributes: Attributes::default() }
    }

    fn read(reader: &mut Reader, pool: &Pool) -> Outcome<Self> {
        let [access, name, descriptor] = reader.words()?;
        let (name, descriptor) = (pool.text(name)?, pool.text(descriptor)?);
        Ok(Self { access, name, descriptor, attributes: Attributes::read(reader, pool)? })
    }

    /// The name and the descriptor, which tell it from the class's other members.
    pub fn key(&self) -> String {
        format!("{} {}", self.name, self.descriptor)
    }

    /// What `GetFieldName` or `GetMethodName` is to say.
    pub fn names(&self, pool: &Pool) -> Outcome<agent::MemberName> {
        let generic = self.attributes.text("Signature", pool)?;
        Ok(agent::MemberName {
            name: self.name.clone(),
            signature: self.descriptor.clone(),
            generic,
        })
    }

    /// Compilers before Java 5 used an attribute instead of the flag.
    pub fn is_synthetic(&self) -> bool {
        self.access & SYNTHETIC != 0 || self.attributes.get("Synthetic").is_some()
    }
}

#[derive(Clone)]
pub struct ClassFile {
    pub minor: u16,
    pub major: u16,
    pub pool: Pool,
    pub access: u16,
    pub name: String,
    pub superclass: Option<String>,
    pub interfaces: Vec<String>,
    pub fields: Vec<Member>,
    pub methods: Vec<Member>,
    pub attributes: Attributes,
}

impl ClassFile {
    /// A public class with no members.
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

    /// The file of a guest's or the JDK's class, such as `java/lang/String`, without loading it.
    pub fn named(name: &str) -> Outcome<Self> {
        Self::parse(&Self::bytes_of(name)?)
    }

    pub fn bytes_of(name: &str) -> Outcome<Vec<u8>> {
        Ok(Object::find_class("classes/Definer")?.call_static("read", name)?)
    }

    pub fn parse(bytes: &[u8]) -> Outcome<Self> {
        let mut reader = Reader(bytes);
        check_eq!(reader.words::<2>()?, MAGIC, "the start of a class file");
        let [minor, major, count] = reader.words()?;
        let pool = Pool::read(&mut reader, count.into())?;
        let [access, name, superclass] = reader.words()?;
        let file = Self {
            minor,
            major,
            access,
            name: pool.class_name(name)?,
            superclass: (superclass != 0).then(|| pool.class_name(superclass)).transpose()?,
            interfaces: reader.list(|reader| pool.class_name(reader.word()?))?,
            fields: reader.list(|reader| Member::read(reader, &pool))?,
            methods: reader.list(|reader| Member::read(reader, &pool))?,
            attributes: Attributes::read(&mut reader, &pool)?,
            pool,
        };
        reader.end().map(|()| file)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut pool = self.pool.clone();
        let superclass = self.superclass.as_ref().map_or(0, |name| pool.add_class(name));
        let mut body = words(&[self.access, pool.add_class(&self.name), superclass]);
        let interfaces: Vec<_> =
            self.interfaces.iter().map(|name| [pool.add_class(name)]).collect();
        body.extend(table(&interfaces));
        for members in [&self.fields, &self.methods] {
            body.extend(words(&[members.len() as u16]));
            for Member { access, name, descriptor, attributes } in members {
                body.extend(words(&[*access, pool.add_text(name), pool.add_text(descriptor)]));
                body.extend(attributes.to_bytes(&mut pool));
            }
        }
        body.extend(self.attributes.to_bytes(&mut pool));
        [words(&MAGIC), words(&[self.minor, self.major]), pool.to_bytes(), body].concat()
    }

    /// A copy with a change.
    pub fn with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut copy = self.clone();
        change(&mut copy);
        copy
    }

    /// A copy in which a part of each name, descriptor and string is replaced.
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
        })
    }

    /// The first method of this name, which the caller knows to exist.
    pub fn method(&mut self, name: &str) -> &mut Member {
        self.methods
            .iter_mut()
            .find(|method| method.name == name)
            .expect("the guest has the method")
    }

    /// Sets an attribute such as `SourceFile`.
    pub fn set_text(&mut self, attribute: &str, text: &str) {
        let index = self.pool.add_text(text);
        self.attributes.set(attribute, words(&[index]));
    }

    pub fn set_debug_extension(&mut self, text: &str) {
        self.attributes.set("SourceDebugExtension", agent::modified_utf8(text).into_bytes());
    }

    /// Defines the class in a loader from [`new_loader`], without initialising it.
    pub fn define_in(&self, loader: &Object) -> Outcome<Class> {
        Ok(loader.call("define", (&*self.name.replace('/', "."), &self.to_bytes()[..]))?)
    }

    /// Defines the class in a loader of its own, and initialises it.
    pub fn load(&self) -> Outcome<Class> {
        let class = self.define_in(&new_loader()?)?;
        initialize(&class)?;
        Ok(class)
    }
}

/// A `classes.Definer`, which delegates to the system class loader.
pub fn new_loader() -> agent::Result<Object> {
    Object::find_class("classes/Definer")?.call_static("create", ())
}

pub fn initialize(class: &Class) -> agent::Result<()> {
    Object::find_class("classes/Definer")?.call_static("initialize", class)
}
