//! The instructions of the JVM, by their names in its specification.

use std::str::FromStr;
use std::sync::LazyLock;

/// The specification reserves the numbers from here on.
const COUNT: usize = 202;

/// An instruction without its operands. Opcodes order by their number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opcode(u8);

/// The one table of instructions. They are listed by the form of their operand, each with its
/// constant in [`Opcode`], its number and its variants in [`Instruction`]. The others have a length
/// in place of variants.
macro_rules! instructions {
    (
        plain { $($PLAIN:ident $plain_code:literal $plain:ident),* }
        local { $($LOCAL:ident $local_code:literal $local:ident $wide:ident),* }
        constant { $($CONSTANT:ident $constant_code:literal $constant:ident),* }
        jump { $($JUMP:ident $jump_code:literal $jump:ident),* }
        other { $($OTHER:ident $other_code:literal $length:literal),* }
    ) => {
        #[allow(missing_docs, reason = "each is named as in the JVM specification")]
        impl Opcode {
            $(pub const $PLAIN: Self = Self($plain_code);)*
            $(pub const $LOCAL: Self = Self($local_code);)*
            $(pub const $CONSTANT: Self = Self($constant_code);)*
            $(pub const $JUMP: Self = Self($jump_code);)*
            $(pub const $OTHER: Self = Self($other_code);)*
        }

        /// Each opcode's name and length, by its number.
        static OPCODES: [(&str, u8); COUNT] = {
            let mut all = [("", 0); COUNT];
            $(all[$plain_code] = (stringify!($PLAIN), 1);)*
            $(all[$local_code] = (stringify!($LOCAL), 2);)*
            $(all[$constant_code] = (stringify!($CONSTANT), 3);)*
            $(all[$jump_code] = (stringify!($JUMP), 3);)*
            $(all[$other_code] = (stringify!($OTHER), $length);)*
            all
        };

        /// A jump names its target by the index of that instruction. `_w` also stands for `wide`.
        #[allow(non_camel_case_types, missing_docs, reason = "named as in the specification")]
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum Instruction {
            $($plain,)*
            $($local(u8), $wide(u16),)*
            $($constant(u16),)*
            $($jump(u16),)*
            Bipush(i8),
            Sipush(i16),
            Ldc(u8),
            Iinc(u8, i8),
            Iinc_w(u16, i16),
            Tableswitch { default: u16, low: i32, targets: Vec<u16> },
            Lookupswitch { default: u16, pairs: Vec<(i32, u16)> },
            Invokeinterface(u16, u8),
            Invokedynamic(u16),
            Newarray(u8),
            Multianewarray(u16, u8),
            Goto_w(u16),
            Jsr_w(u16),
        }

        impl Instruction {
            /// Gives none for an instruction with a form of its own.
            pub fn form_of(opcode: Opcode) -> Option<Form> {
                Some(match opcode.0 {
                    $($plain_code => Form::Plain(Self::$plain),)*
                    $($local_code => Form::Local(Self::$local, Self::$wide),)*
                    $($constant_code => Form::Constant(Self::$constant),)*
                    $($jump_code => Form::Jump(Self::$jump),)*
                    _ => return None,
                })
            }

            /// The opcode's number and the operand, unless it has a form of its own.
            pub fn parts(&self) -> Option<(u8, Operand)> {
                Some(match *self {
                    $(Self::$plain => ($plain_code, Operand::None),)*
                    $(Self::$local(slot) => ($local_code, Operand::Local(slot)),)*
                    $(Self::$wide(slot) => ($local_code, Operand::WideLocal(slot)),)*
                    $(Self::$constant(index) => ($constant_code, Operand::Constant(index)),)*
                    $(Self::$jump(target) => ($jump_code, Operand::Jump(target)),)*
                    _ => return None,
                })
            }

            /// An `ldc` becomes an `ldc_w` if its index outgrows it.
            pub fn map_constant(&mut self, map: impl FnOnce(u16) -> u16) {
                match self {
                    Self::Ldc(index) => *self = Self::ldc(map((*index).into())),
                    $(Self::$constant(index))|*
                    | Self::Invokeinterface(index, _)
                    | Self::Invokedynamic(index)
                    | Self::Multianewarray(index, _) => *index = map(*index),
                    _ => {}
                }
            }

            /// The instructions to which it may jump.
            pub fn targets(&mut self) -> Vec<&mut u16> {
                match self {
                    $(Self::$jump(target))|* | Self::Goto_w(target) | Self::Jsr_w(target) => {
                        vec![target]
                    }
                    Self::Tableswitch { default, targets, .. } => {
                        targets.iter_mut().chain([default]).collect()
                    }
                    Self::Lookupswitch { default, pairs } => {
                        pairs.iter_mut().map(|(_, target)| target).chain([default]).collect()
                    }
                    _ => Vec::new(),
                }
            }
        }
    };
}

/// How to make an instruction of a common form from its operand.
pub enum Form {
    /// It has no operand.
    Plain(Instruction),
    /// From the slot of a local variable, without and with `wide`.
    Local(fn(u8) -> Instruction, fn(u16) -> Instruction),
    /// From an index into the constant pool.
    Constant(fn(u16) -> Instruction),
    /// From the target.
    Jump(fn(u16) -> Instruction),
}

/// What follows the opcode of an instruction of a common form.
pub enum Operand {
    /// Nothing.
    None,
    /// The slot of a local variable.
    Local(u8),
    /// Such a slot, after `wide`.
    WideLocal(u16),
    /// An index into the constant pool.
    Constant(u16),
    /// The target of a jump.
    Jump(u16),
}

instructions! {
    plain {
        NOP 0x00 Nop, ACONST_NULL 0x01 Aconst_null, ICONST_M1 0x02 Iconst_m1,
        ICONST_0 0x03 Iconst_0, ICONST_1 0x04 Iconst_1, ICONST_2 0x05 Iconst_2,
        ICONST_3 0x06 Iconst_3, ICONST_4 0x07 Iconst_4, ICONST_5 0x08 Iconst_5,
        LCONST_0 0x09 Lconst_0, LCONST_1 0x0a Lconst_1, FCONST_0 0x0b Fconst_0,
        FCONST_1 0x0c Fconst_1, FCONST_2 0x0d Fconst_2, DCONST_0 0x0e Dconst_0,
        DCONST_1 0x0f Dconst_1, ILOAD_0 0x1a Iload_0, ILOAD_1 0x1b Iload_1, ILOAD_2 0x1c Iload_2,
        ILOAD_3 0x1d Iload_3, LLOAD_0 0x1e Lload_0, LLOAD_1 0x1f Lload_1, LLOAD_2 0x20 Lload_2,
        LLOAD_3 0x21 Lload_3, FLOAD_0 0x22 Fload_0, FLOAD_1 0x23 Fload_1, FLOAD_2 0x24 Fload_2,
        FLOAD_3 0x25 Fload_3, DLOAD_0 0x26 Dload_0, DLOAD_1 0x27 Dload_1, DLOAD_2 0x28 Dload_2,
        DLOAD_3 0x29 Dload_3, ALOAD_0 0x2a Aload_0, ALOAD_1 0x2b Aload_1, ALOAD_2 0x2c Aload_2,
        ALOAD_3 0x2d Aload_3, IALOAD 0x2e Iaload, LALOAD 0x2f Laload, FALOAD 0x30 Faload,
        DALOAD 0x31 Daload, AALOAD 0x32 Aaload, BALOAD 0x33 Baload, CALOAD 0x34 Caload,
        SALOAD 0x35 Saload, ISTORE_0 0x3b Istore_0, ISTORE_1 0x3c Istore_1, ISTORE_2 0x3d Istore_2,
        ISTORE_3 0x3e Istore_3, LSTORE_0 0x3f Lstore_0, LSTORE_1 0x40 Lstore_1,
        LSTORE_2 0x41 Lstore_2, LSTORE_3 0x42 Lstore_3, FSTORE_0 0x43 Fstore_0,
        FSTORE_1 0x44 Fstore_1, FSTORE_2 0x45 Fstore_2, FSTORE_3 0x46 Fstore_3,
        DSTORE_0 0x47 Dstore_0, DSTORE_1 0x48 Dstore_1, DSTORE_2 0x49 Dstore_2,
        DSTORE_3 0x4a Dstore_3, ASTORE_0 0x4b Astore_0, ASTORE_1 0x4c Astore_1,
        ASTORE_2 0x4d Astore_2, ASTORE_3 0x4e Astore_3, IASTORE 0x4f Iastore, LASTORE 0x50 Lastore,
        FASTORE 0x51 Fastore, DASTORE 0x52 Dastore, AASTORE 0x53 Aastore, BASTORE 0x54 Bastore,
        CASTORE 0x55 Castore, SASTORE 0x56 Sastore, POP 0x57 Pop, POP2 0x58 Pop2, DUP 0x59 Dup,
        DUP_X1 0x5a Dup_x1, DUP_X2 0x5b Dup_x2, DUP2 0x5c Dup2, DUP2_X1 0x5d Dup2_x1,
        DUP2_X2 0x5e Dup2_x2, SWAP 0x5f Swap, IADD 0x60 Iadd, LADD 0x61 Ladd, FADD 0x62 Fadd,
        DADD 0x63 Dadd, ISUB 0x64 Isub, LSUB 0x65 Lsub, FSUB 0x66 Fsub, DSUB 0x67 Dsub,
        IMUL 0x68 Imul, LMUL 0x69 Lmul, FMUL 0x6a Fmul, DMUL 0x6b Dmul, IDIV 0x6c Idiv,
        LDIV 0x6d Ldiv, FDIV 0x6e Fdiv, DDIV 0x6f Ddiv, IREM 0x70 Irem, LREM 0x71 Lrem,
        FREM 0x72 Frem, DREM 0x73 Drem, INEG 0x74 Ineg, LNEG 0x75 Lneg, FNEG 0x76 Fneg,
        DNEG 0x77 Dneg, ISHL 0x78 Ishl, LSHL 0x79 Lshl, ISHR 0x7a Ishr, LSHR 0x7b Lshr,
        IUSHR 0x7c Iushr, LUSHR 0x7d Lushr, IAND 0x7e Iand, LAND 0x7f Land, IOR 0x80 Ior,
        LOR 0x81 Lor, IXOR 0x82 Ixor, LXOR 0x83 Lxor, I2L 0x85 I2l, I2F 0x86 I2f, I2D 0x87 I2d,
        L2I 0x88 L2i, L2F 0x89 L2f, L2D 0x8a L2d, F2I 0x8b F2i, F2L 0x8c F2l, F2D 0x8d F2d,
        D2I 0x8e D2i, D2L 0x8f D2l, D2F 0x90 D2f, I2B 0x91 I2b, I2C 0x92 I2c, I2S 0x93 I2s,
        LCMP 0x94 Lcmp, FCMPL 0x95 Fcmpl, FCMPG 0x96 Fcmpg, DCMPL 0x97 Dcmpl, DCMPG 0x98 Dcmpg,
        IRETURN 0xac Ireturn, LRETURN 0xad Lreturn, FRETURN 0xae Freturn, DRETURN 0xaf Dreturn,
        ARETURN 0xb0 Areturn, RETURN 0xb1 Return, ARRAYLENGTH 0xbe Arraylength, ATHROW 0xbf Athrow,
        MONITORENTER 0xc2 Monitorenter, MONITOREXIT 0xc3 Monitorexit
    }
    local {
        ILOAD 0x15 Iload Iload_w, LLOAD 0x16 Lload Lload_w, FLOAD 0x17 Fload Fload_w,
        DLOAD 0x18 Dload Dload_w, ALOAD 0x19 Aload Aload_w, ISTORE 0x36 Istore Istore_w,
        LSTORE 0x37 Lstore Lstore_w, FSTORE 0x38 Fstore Fstore_w, DSTORE 0x39 Dstore Dstore_w,
        ASTORE 0x3a Astore Astore_w, RET 0xa9 Ret Ret_w
    }
    constant {
        LDC_W 0x13 Ldc_w, LDC2_W 0x14 Ldc2_w, GETSTATIC 0xb2 Getstatic, PUTSTATIC 0xb3 Putstatic,
        GETFIELD 0xb4 Getfield, PUTFIELD 0xb5 Putfield, INVOKEVIRTUAL 0xb6 Invokevirtual,
        INVOKESPECIAL 0xb7 Invokespecial, INVOKESTATIC 0xb8 Invokestatic, NEW 0xbb New,
        ANEWARRAY 0xbd Anewarray, CHECKCAST 0xc0 Checkcast, INSTANCEOF 0xc1 Instanceof
    }
    jump {
        IFEQ 0x99 Ifeq, IFNE 0x9a Ifne, IFLT 0x9b Iflt, IFGE 0x9c Ifge, IFGT 0x9d Ifgt,
        IFLE 0x9e Ifle, IF_ICMPEQ 0x9f If_icmpeq, IF_ICMPNE 0xa0 If_icmpne,
        IF_ICMPLT 0xa1 If_icmplt, IF_ICMPGE 0xa2 If_icmpge, IF_ICMPGT 0xa3 If_icmpgt,
        IF_ICMPLE 0xa4 If_icmple, IF_ACMPEQ 0xa5 If_acmpeq, IF_ACMPNE 0xa6 If_acmpne,
        GOTO 0xa7 Goto, JSR 0xa8 Jsr, IFNULL 0xc6 Ifnull, IFNONNULL 0xc7 Ifnonnull
    }
    other {
        BIPUSH 0x10 2, SIPUSH 0x11 3, LDC 0x12 2, IINC 0x84 3, TABLESWITCH 0xaa 1,
        LOOKUPSWITCH 0xab 1, INVOKEINTERFACE 0xb9 5, INVOKEDYNAMIC 0xba 5, NEWARRAY 0xbc 2,
        WIDE 0xc4 1, MULTIANEWARRAY 0xc5 4, GOTO_W 0xc8 5, JSR_W 0xc9 5
    }
}

impl Instruction {
    /// `ldc` if the index fits, and else `ldc_w`.
    pub fn ldc(index: u16) -> Self {
        u8::try_from(index).map_or(Self::Ldc_w(index), Self::Ldc)
    }

    /// The local variable that an operand names.
    pub fn slot(&self) -> Option<u16> {
        match (self, self.parts()) {
            (&Self::Iinc(slot, _), _) | (_, Some((_, Operand::Local(slot)))) => Some(slot.into()),
            (&Self::Iinc_w(slot, _), _) | (_, Some((_, Operand::WideLocal(slot)))) => Some(slot),
            _ => None,
        }
    }
}

impl Opcode {
    /// Gives none for a reserved number.
    pub fn from_byte(byte: u8) -> Option<Self> {
        (usize::from(byte) < COUNT).then_some(Self(byte))
    }

    /// Its number.
    pub const fn byte(self) -> u8 {
        self.0
    }

    /// Its name, as javap writes it.
    pub fn mnemonic(self) -> &'static str {
        static MNEMONICS: LazyLock<[String; COUNT]> =
            LazyLock::new(|| OPCODES.map(|(name, _)| name.to_lowercase()));
        &MNEMONICS[usize::from(self.0)]
    }

    /// Whether it calls a method.
    pub fn is_invoke(self) -> bool {
        (Self::INVOKEVIRTUAL..=Self::INVOKEDYNAMIC).contains(&self)
    }

    /// A return of any type, or `athrow`.
    pub fn leaves_method(self) -> bool {
        (Self::IRETURN..=Self::RETURN).contains(&self) || self == Self::ATHROW
    }

    /// The loads, stores, `iinc` and `ret`.
    pub(crate) fn can_be_widened(self) -> bool {
        self == Self::IINC || matches!(Instruction::form_of(self), Some(Form::Local(..)))
    }

    /// The instruction's length in bytes, for all but the switches and `wide`.
    pub(crate) fn fixed_length(self) -> usize {
        OPCODES[usize::from(self.0)].1.into()
    }
}

impl FromStr for Opcode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match OPCODES
            .iter()
            .position(|(known, _)| known.eq_ignore_ascii_case(text.trim()))
            .map(|byte| Self(byte as u8))
        {
            Some(Self::WIDE) => {
                Err("`wide` counts under the instruction that it widens".to_owned())
            }
            found => found.ok_or_else(|| format!("`{text}` is no instruction")),
        }
    }
}
