//! The instructions of the JVM, by their names in its specification.

mod coding;

pub use coding::{Bytecodes, disassemble};

/// Those with a common form are listed by it, with their opcodes.
macro_rules! instructions {
    (
        plain { $($plain:ident $plain_code:literal),* }
        local { $($local:ident $wide:ident $local_code:literal),* }
        constant { $($constant:ident $constant_code:literal),* }
        jump { $($jump:ident $jump_code:literal),* }
    ) => {
        /// A jump names its target by the index of that instruction. `_w` also stands for `wide`.
        #[allow(non_camel_case_types)]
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
            fn form_of(opcode: u8) -> Option<Form> {
                Some(match opcode {
                    $($plain_code => Form::Plain(Self::$plain),)*
                    $($local_code => Form::Local(Self::$local, Self::$wide),)*
                    $($constant_code => Form::Constant(Self::$constant),)*
                    $($jump_code => Form::Jump(Self::$jump),)*
                    _ => return None,
                })
            }

            fn parts(&self) -> Option<(u8, Operand)> {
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
            pub(crate) fn map_constant(&mut self, map: impl FnOnce(u16) -> u16) {
                match self {
                    Self::Ldc(index) => *self = Self::ldc(map((*index).into())),
                    $(Self::$constant(index))|*
                    | Self::Invokeinterface(index, _)
                    | Self::Invokedynamic(index)
                    | Self::Multianewarray(index, _) => *index = map(*index),
                    _ => {}
                }
            }

            pub(crate) fn targets(&mut self) -> Vec<&mut u16> {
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
enum Form {
    Plain(Instruction),
    Local(fn(u8) -> Instruction, fn(u16) -> Instruction),
    Constant(fn(u16) -> Instruction),
    Jump(fn(u16) -> Instruction),
}

enum Operand {
    None,
    Local(u8),
    WideLocal(u16),
    Constant(u16),
    Jump(u16),
}

instructions! {
    plain {
        Nop 0x00, Aconst_null 0x01, Iconst_m1 0x02, Iconst_0 0x03, Iconst_1 0x04, Iconst_2 0x05,
        Iconst_3 0x06, Iconst_4 0x07, Iconst_5 0x08, Lconst_0 0x09, Lconst_1 0x0a, Fconst_0 0x0b,
        Fconst_1 0x0c, Fconst_2 0x0d, Dconst_0 0x0e, Dconst_1 0x0f, Iload_0 0x1a, Iload_1 0x1b,
        Iload_2 0x1c, Iload_3 0x1d, Lload_0 0x1e, Lload_1 0x1f, Lload_2 0x20, Lload_3 0x21,
        Fload_0 0x22, Fload_1 0x23, Fload_2 0x24, Fload_3 0x25, Dload_0 0x26, Dload_1 0x27,
        Dload_2 0x28, Dload_3 0x29, Aload_0 0x2a, Aload_1 0x2b, Aload_2 0x2c, Aload_3 0x2d,
        Iaload 0x2e, Laload 0x2f, Faload 0x30, Daload 0x31, Aaload 0x32, Baload 0x33, Caload 0x34,
        Saload 0x35, Istore_0 0x3b, Istore_1 0x3c, Istore_2 0x3d, Istore_3 0x3e, Lstore_0 0x3f,
        Lstore_1 0x40, Lstore_2 0x41, Lstore_3 0x42, Fstore_0 0x43, Fstore_1 0x44, Fstore_2 0x45,
        Fstore_3 0x46, Dstore_0 0x47, Dstore_1 0x48, Dstore_2 0x49, Dstore_3 0x4a, Astore_0 0x4b,
        Astore_1 0x4c, Astore_2 0x4d, Astore_3 0x4e, Iastore 0x4f, Lastore 0x50, Fastore 0x51,
        Dastore 0x52, Aastore 0x53, Bastore 0x54, Castore 0x55, Sastore 0x56, Pop 0x57, Pop2 0x58,
        Dup 0x59, Dup_x1 0x5a, Dup_x2 0x5b, Dup2 0x5c, Dup2_x1 0x5d, Dup2_x2 0x5e, Swap 0x5f,
        Iadd 0x60, Ladd 0x61, Fadd 0x62, Dadd 0x63, Isub 0x64, Lsub 0x65, Fsub 0x66, Dsub 0x67,
        Imul 0x68, Lmul 0x69, Fmul 0x6a, Dmul 0x6b, Idiv 0x6c, Ldiv 0x6d, Fdiv 0x6e, Ddiv 0x6f,
        Irem 0x70, Lrem 0x71, Frem 0x72, Drem 0x73, Ineg 0x74, Lneg 0x75, Fneg 0x76, Dneg 0x77,
        Ishl 0x78, Lshl 0x79, Ishr 0x7a, Lshr 0x7b, Iushr 0x7c, Lushr 0x7d, Iand 0x7e, Land 0x7f,
        Ior 0x80, Lor 0x81, Ixor 0x82, Lxor 0x83, I2l 0x85, I2f 0x86, I2d 0x87, L2i 0x88, L2f 0x89,
        L2d 0x8a, F2i 0x8b, F2l 0x8c, F2d 0x8d, D2i 0x8e, D2l 0x8f, D2f 0x90, I2b 0x91, I2c 0x92,
        I2s 0x93, Lcmp 0x94, Fcmpl 0x95, Fcmpg 0x96, Dcmpl 0x97, Dcmpg 0x98, Ireturn 0xac,
        Lreturn 0xad, Freturn 0xae, Dreturn 0xaf, Areturn 0xb0, Return 0xb1, Arraylength 0xbe,
        Athrow 0xbf, Monitorenter 0xc2, Monitorexit 0xc3
    }
    local {
        Iload Iload_w 0x15, Lload Lload_w 0x16, Fload Fload_w 0x17, Dload Dload_w 0x18,
        Aload Aload_w 0x19, Istore Istore_w 0x36, Lstore Lstore_w 0x37, Fstore Fstore_w 0x38,
        Dstore Dstore_w 0x39, Astore Astore_w 0x3a, Ret Ret_w 0xa9
    }
    constant {
        Ldc_w 0x13, Ldc2_w 0x14, Getstatic 0xb2, Putstatic 0xb3, Getfield 0xb4, Putfield 0xb5,
        Invokevirtual 0xb6, Invokespecial 0xb7, Invokestatic 0xb8, New 0xbb, Anewarray 0xbd,
        Checkcast 0xc0, Instanceof 0xc1
    }
    jump {
        Ifeq 0x99, Ifne 0x9a, Iflt 0x9b, Ifge 0x9c, Ifgt 0x9d, Ifle 0x9e, If_icmpeq 0x9f,
        If_icmpne 0xa0, If_icmplt 0xa1, If_icmpge 0xa2, If_icmpgt 0xa3, If_icmple 0xa4,
        If_acmpeq 0xa5, If_acmpne 0xa6, Goto 0xa7, Jsr 0xa8, Ifnull 0xc6, Ifnonnull 0xc7
    }
}

impl Instruction {
    /// `ldc` if the index fits, and else `ldc_w`.
    pub fn ldc(index: u16) -> Self {
        u8::try_from(index).map_or(Self::Ldc_w(index), Self::Ldc)
    }

    /// The local variable that an operand names.
    pub(crate) fn slot(&self) -> Option<u16> {
        match (self, self.parts()) {
            (&Self::Iinc(slot, _), _) | (_, Some((_, Operand::Local(slot)))) => Some(slot.into()),
            (&Self::Iinc_w(slot, _), _) | (_, Some((_, Operand::WideLocal(slot)))) => Some(slot),
            _ => None,
        }
    }
}
