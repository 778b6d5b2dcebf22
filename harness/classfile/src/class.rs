//! A class file's methods, as the modes see them.

use crate::{Damage, Located, Opcode, bytecode, signature};
use noak::reader::attributes::{Code, Signature};
use noak::reader::cpool::{self, ConstantPool, Index, Item};
use std::borrow::Cow;

/// What stands before the code in a Code attribute: two maxima and the code's length.
const CODE_HEADER: usize = 8;

pub(crate) struct Class<'a> {
    parsed: noak::reader::Class<'a>,
    /// With dots.
    pub name: String,
}

/// An unpaired surrogate, which modified UTF-8 allows, becomes U+FFFD.
fn text<'a>(
    pool: &ConstantPool<'a>,
    index: Index<cpool::Utf8<'a>>,
) -> Result<Cow<'a, str>, Damage> {
    let content = pool.get(index)?.content;
    Ok(content.to_str().map_or_else(|| content.chars_lossy().collect(), Cow::Borrowed))
}

fn class_name<'a>(
    pool: &ConstantPool<'a>,
    index: Index<cpool::Class<'a>>,
) -> Result<String, Damage> {
    Ok(text(pool, pool.get(index)?.name)?.replace('/', "."))
}

impl<'a> Class<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Damage> {
        let parsed = noak::reader::Class::new(bytes)?;
        if parsed.buffer_size() != bytes.len() {
            return Err(Damage::new("damaged class: it goes on after its end"));
        }
        Ok(Self { name: class_name(parsed.pool(), parsed.this_class())?, parsed })
    }

    /// Visits each method that has code. `instructions` is only room to work in.
    pub fn methods(
        &self,
        instructions: &mut Vec<Located>,
        mut visit: impl FnMut(&Method<'_, 'a>) -> Result<(), Damage>,
    ) -> Result<(), Damage> {
        let pool = self.parsed.pool();
        for declared in self.parsed.methods() {
            let declared = declared?;
            for attribute in declared.attributes() {
                let attribute = attribute?;
                if pool.get(attribute.name())?.content
                    == <Code as noak::reader::attributes::FromAttribute>::NAME
                {
                    let code = code_in(attribute.content()).ok_or_else(|| {
                        Damage::new("damaged class: a method's code is cut short")
                    })?;
                    bytecode::decode(code, instructions)
                        .map_err(|cause| Damage::new(format_args!("damaged class: {cause}")))?;
                    visit(&Method { class: self, declared: &declared, code, instructions })?;
                }
            }
        }
        Ok(())
    }
}

fn code_in(attribute: &[u8]) -> Option<&[u8]> {
    let (&[.., a, b, c, d], rest) = attribute.split_first_chunk::<CODE_HEADER>()?;
    rest.get(..u32::from_be_bytes([a, b, c, d]) as usize)
}

/// A method with code.
pub struct Method<'m, 'a> {
    class: &'m Class<'a>,
    declared: &'m noak::reader::Method<'a>,
    code: &'a [u8],
    /// Never empty.
    pub instructions: &'m [Located],
}

impl<'a> Method<'_, 'a> {
    fn pool(&self) -> &ConstantPool<'a> {
        self.class.parsed.pool()
    }

    /// The class's name, with dots.
    pub fn class_name(&self) -> &str {
        &self.class.name
    }

    /// The simple name, which is `<init>` for a constructor.
    pub fn name(&self) -> Result<Cow<'a, str>, Damage> {
        text(self.pool(), self.declared.name())
    }

    /// The parameters' types as javap declares them, with type arguments and `...`.
    pub fn parameters(&self) -> Result<Vec<String>, Damage> {
        let generic = self.declared.attributes().find_attribute::<Signature>(self.pool())?;
        let generic =
            generic.map(|attribute| text(self.pool(), attribute.signature())).transpose()?;
        // The JVM does not check generic signatures, and obfuscators leave broken ones.
        let mut types = match generic.and_then(|generic| signature::parameters(&generic)) {
            Some(types) => types,
            None => self.descriptor_parameters(self.declared.descriptor())?,
        };
        if self.declared.access_flags().bits() & crate::access::VARARGS != 0
            && let Some(last) = types.last_mut().filter(|last| last.ends_with("[]"))
        {
            last.replace_range(last.len() - 2.., "...");
        }
        Ok(types)
    }

    fn descriptor_parameters(
        &self,
        descriptor: Index<cpool::Utf8<'a>>,
    ) -> Result<Vec<String>, Damage> {
        let descriptor = text(self.pool(), descriptor)?;
        signature::parameters(&descriptor).ok_or_else(|| {
            Damage::new(format_args!("damaged class: {descriptor:?} is no method descriptor"))
        })
    }

    /// The bytes after the opcode.
    fn operands<const N: usize>(&self, instruction: Located) -> [u8; N] {
        *self.code[usize::from(instruction.offset) + 1..]
            .first_chunk()
            .expect("decoding found the instruction whole")
    }

    fn constant<T>(&self, instruction: Located) -> Result<Index<T>, Damage> {
        Ok(Index::new(u16::from_be_bytes(self.operands(instruction)))?)
    }

    /// The operand of an allocating instruction: `int`, `java.lang.String` or `[Ljava.lang.String;`.
    pub fn allocated_type(&self, instruction: Located) -> Result<Option<String>, Damage> {
        const PRIMITIVES: [&str; 8] =
            ["boolean", "char", "float", "double", "byte", "short", "int", "long"];
        match instruction.opcode {
            Opcode::NEW | Opcode::ANEWARRAY | Opcode::MULTIANEWARRAY => {
                class_name(self.pool(), self.constant(instruction)?).map(Some)
            }
            Opcode::NEWARRAY => {
                let [code] = self.operands(instruction);
                let name = PRIMITIVES.get(usize::from(code).wrapping_sub(4));
                name.map(|name| Some(name.to_string())).ok_or_else(|| {
                    Damage::new(format_args!("damaged class: newarray of type {code}"))
                })
            }
            _ => Ok(None),
        }
    }

    /// What an invoke instruction calls: `java.lang.String.substring(int,int)`. A dynamic call
    /// site has no class.
    pub fn callee(&self, instruction: Located) -> Result<Option<String>, Damage> {
        if !instruction.opcode.is_invoke() {
            return Ok(None);
        }
        let pool = self.pool();
        let (owner, member) = match pool.get::<Item>(self.constant(instruction)?)? {
            Item::MethodRef(method) => {
                (class_name(pool, method.class)? + ".", method.name_and_type)
            }
            Item::InterfaceMethodRef(method) => {
                (class_name(pool, method.class)? + ".", method.name_and_type)
            }
            Item::InvokeDynamic(site) => (String::new(), site.name_and_type),
            _ => return Err(Damage::new("damaged class: an invoke instruction names no method")),
        };
        let member = pool.get(member)?;
        let parameters = self.descriptor_parameters(member.descriptor)?.join(",");
        Ok(Some(format!("{owner}{}({parameters})", text(pool, member.name)?)))
    }

    /// The index of the instruction to which a `goto` or `goto_w` leads.
    pub fn jump_target(&self, instruction: Located) -> Result<Option<usize>, Damage> {
        let distance = match instruction.opcode {
            Opcode::GOTO => i16::from_be_bytes(self.operands(instruction)).into(),
            Opcode::GOTO_W => i64::from(i32::from_be_bytes(self.operands(instruction))),
            _ => return Ok(None),
        };
        let target = i64::from(instruction.offset) + distance;
        (self
            .instructions
            .binary_search_by_key(&target, |candidate| candidate.offset.into())
            .map(Some))
        .map_err(|_| {
            Damage::new(format_args!(
                "damaged class: a jump to offset {target}, where no instruction starts"
            ))
        })
    }
}
