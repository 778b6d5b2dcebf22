use std::str::FromStr;

/// An instruction of the JVM. Opcodes order by their number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opcode(u8);

#[rustfmt::skip]
const MNEMONICS: [&str; 202] = [
    "nop", "aconst_null", "iconst_m1", "iconst_0", "iconst_1", "iconst_2", "iconst_3", "iconst_4",
    "iconst_5", "lconst_0", "lconst_1", "fconst_0", "fconst_1", "fconst_2", "dconst_0", "dconst_1",
    "bipush", "sipush", "ldc", "ldc_w", "ldc2_w", "iload", "lload", "fload", "dload", "aload",
    "iload_0", "iload_1", "iload_2", "iload_3", "lload_0", "lload_1", "lload_2", "lload_3",
    "fload_0", "fload_1", "fload_2", "fload_3", "dload_0", "dload_1", "dload_2", "dload_3",
    "aload_0", "aload_1", "aload_2", "aload_3", "iaload", "laload", "faload", "daload", "aaload",
    "baload", "caload", "saload", "istore", "lstore", "fstore", "dstore", "astore", "istore_0",
    "istore_1", "istore_2", "istore_3", "lstore_0", "lstore_1", "lstore_2", "lstore_3", "fstore_0",
    "fstore_1", "fstore_2", "fstore_3", "dstore_0", "dstore_1", "dstore_2", "dstore_3", "astore_0",
    "astore_1", "astore_2", "astore_3", "iastore", "lastore", "fastore", "dastore", "aastore",
    "bastore", "castore", "sastore", "pop", "pop2", "dup", "dup_x1", "dup_x2", "dup2", "dup2_x1",
    "dup2_x2", "swap", "iadd", "ladd", "fadd", "dadd", "isub", "lsub", "fsub", "dsub", "imul",
    "lmul", "fmul", "dmul", "idiv", "ldiv", "fdiv", "ddiv", "irem", "lrem", "frem", "drem", "ineg",
    "lneg", "fneg", "dneg", "ishl", "lshl", "ishr", "lshr", "iushr", "lushr", "iand", "land", "ior",
    "lor", "ixor", "lxor", "iinc", "i2l", "i2f", "i2d", "l2i", "l2f", "l2d", "f2i", "f2l", "f2d",
    "d2i", "d2l", "d2f", "i2b", "i2c", "i2s", "lcmp", "fcmpl", "fcmpg", "dcmpl", "dcmpg", "ifeq",
    "ifne", "iflt", "ifge", "ifgt", "ifle", "if_icmpeq", "if_icmpne", "if_icmplt", "if_icmpge",
    "if_icmpgt", "if_icmple", "if_acmpeq", "if_acmpne", "goto", "jsr", "ret", "tableswitch",
    "lookupswitch", "ireturn", "lreturn", "freturn", "dreturn", "areturn", "return", "getstatic",
    "putstatic", "getfield", "putfield", "invokevirtual", "invokespecial", "invokestatic",
    "invokeinterface", "invokedynamic", "new", "newarray", "anewarray", "arraylength", "athrow",
    "checkcast", "instanceof", "monitorenter", "monitorexit", "wide", "multianewarray", "ifnull",
    "ifnonnull", "goto_w", "jsr_w",
];

impl Opcode {
    pub const IINC: Self = Self(132);
    pub const GOTO: Self = Self(167);
    pub const JSR: Self = Self(168);
    pub const RET: Self = Self(169);
    pub const TABLESWITCH: Self = Self(170);
    pub const LOOKUPSWITCH: Self = Self(171);
    pub const ATHROW: Self = Self(191);
    pub const INVOKEVIRTUAL: Self = Self(182);
    pub const INVOKEDYNAMIC: Self = Self(186);
    pub const NEW: Self = Self(187);
    pub const NEWARRAY: Self = Self(188);
    pub const ANEWARRAY: Self = Self(189);
    pub const WIDE: Self = Self(196);
    pub const MULTIANEWARRAY: Self = Self(197);
    pub const GOTO_W: Self = Self(200);
    pub const JSR_W: Self = Self(201);

    pub fn from_byte(byte: u8) -> Option<Self> {
        (usize::from(byte) < MNEMONICS.len()).then_some(Self(byte))
    }

    pub fn mnemonic(self) -> &'static str {
        MNEMONICS[usize::from(self.0)]
    }

    pub fn is_invoke(self) -> bool {
        (Self::INVOKEVIRTUAL..=Self::INVOKEDYNAMIC).contains(&self)
    }

    /// A return of any type, or `athrow`.
    pub fn leaves_method(self) -> bool {
        matches!(self.0, 172..=177) || self == Self::ATHROW
    }

    /// The loads, stores, `iinc` and `ret`.
    pub(crate) fn can_be_widened(self) -> bool {
        matches!(self.0, 21..=25 | 54..=58) || self == Self::IINC || self == Self::RET
    }

    /// The instruction's length in bytes, for all but the switches and `wide`.
    pub(crate) fn fixed_length(self) -> usize {
        const LENGTHS: [u8; 256] = {
            let (mut lengths, mut opcode) = ([0; 256], 0);
            while opcode < lengths.len() {
                lengths[opcode] = match opcode {
                    16 | 18 | 21..=25 | 54..=58 | 169 | 188 => 2,
                    17
                    | 19
                    | 20
                    | 132
                    | 153..=168
                    | 178..=184
                    | 187
                    | 189
                    | 192
                    | 193
                    | 198
                    | 199 => 3,
                    197 => 4,
                    185 | 186 | 200 | 201 => 5,
                    _ => 1,
                };
                opcode += 1;
            }
            lengths
        };
        LENGTHS[usize::from(self.0)].into()
    }
}

impl FromStr for Opcode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match MNEMONICS
            .iter()
            .position(|known| known.eq_ignore_ascii_case(text.trim()))
            .map(|byte| Self(byte as u8))
        {
            Some(Self::WIDE) => {
                Err("`wide` counts under the instruction that it widens".to_owned())
            }
            found => found.ok_or_else(|| format!("`{text}` is no instruction")),
        }
    }
}
