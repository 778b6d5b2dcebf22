//! The corpus is judged in parts, so that a defect in one leaves the verdicts on the others alone.

use super::corpus::UNKNOWN_ATTRIBUTE;
use super::replica::Replica;
use super::value_class::LOADABLE_DESCRIPTORS;
use jvm_conform_case::prelude::*;
use jvm_conform_classes::DECLARATION;

#[derive(Clone, Copy, Debug)]
pub enum Family {
    Declarations,
    Signatures,
    Instructions,
    StackMaps,
    Bootstraps,
    DebugTables,
    Annotations,
    TypeAnnotations,
    Parameters,
    Nesting,
    Records,
    InvisiblyAnnotatedRecords,
    TypeAnnotatedRecords,
    /// A preview: its flags, its attribute and its kind of stack map frame.
    ValueClasses,
}

impl Parameter for Family {
    fn configure(self, setup: &mut Setup) {
        setup.require(format!("jdk >= {}", self.since()));
        if let Self::DebugTables = self {
            // A JVM need not keep `SourceDebugExtension` while nothing could ask for it.
            setup.add_capability("can_get_source_debug_extension");
        }
    }
}

const OF_COMPONENTS: [&str; 7] = [
    "Record",
    "Signature",
    "RuntimeVisibleAnnotations",
    "RuntimeInvisibleAnnotations",
    "RuntimeVisibleTypeAnnotations",
    "RuntimeInvisibleTypeAnnotations",
    UNKNOWN_ATTRIBUTE,
];

impl Family {
    pub const ALL: [Self; 14] = [
        Self::Declarations,
        Self::Signatures,
        Self::Instructions,
        Self::StackMaps,
        Self::Bootstraps,
        Self::DebugTables,
        Self::Annotations,
        Self::TypeAnnotations,
        Self::Parameters,
        Self::Nesting,
        Self::Records,
        Self::InvisiblyAnnotatedRecords,
        Self::TypeAnnotatedRecords,
        Self::ValueClasses,
    ];

    /// The first release that can load its classes.
    pub fn since(self) -> u32 {
        match self {
            Self::Records | Self::InvisiblyAnnotatedRecords | Self::TypeAnnotatedRecords => 16,
            Self::ValueClasses => 28,
            _ => 8,
        }
    }

    /// Top-level classes of the corpus. Each brings its nested classes.
    pub fn classes(self) -> &'static [&'static str] {
        match self {
            Self::Declarations | Self::Signatures | Self::Parameters => &["Members"],
            Self::Instructions => &["Instructions", "Subroutines", "Switches"],
            Self::Bootstraps => &["Lambdas", "Handles", "DynamicConstants"],
            Self::StackMaps | Self::DebugTables => &["Instructions"],
            Self::Annotations => &["Annotated", "Marks"],
            Self::TypeAnnotations => &["Typed"],
            Self::Nesting => &["Nesting", "Sealed"],
            Self::Records => &["Records"],
            Self::InvisiblyAnnotatedRecords => &["InvisiblyAnnotatedRecord"],
            Self::TypeAnnotatedRecords => &["TypedRecord"],
            Self::ValueClasses => &["Value"],
        }
    }

    /// Instructions are judged in each loader both before and after they have run.
    pub fn replicas(self) -> &'static [Replica] {
        match self {
            Self::Instructions => &[
                Replica::APPLICATION_COLD,
                Replica::APPLICATION_WARM,
                Replica::BOOT_COLD,
                Replica::BOOT_WARM,
            ],
            // The boot loader would read malformed bytes unchecked, with no one symptom.
            Self::InvisiblyAnnotatedRecords => &[Replica::APPLICATION_WARM],
            _ => &[Replica::APPLICATION_WARM, Replica::BOOT_COLD],
        }
    }

    pub fn attributes(self) -> &'static [&'static str] {
        match self {
            Self::Declarations => &[
                DECLARATION,
                "ConstantValue",
                "Exceptions",
                "Synthetic",
                "Deprecated",
                UNKNOWN_ATTRIBUTE,
            ],
            Self::Signatures => &["Signature"],
            Self::Instructions => &["Code"],
            Self::Bootstraps => &["Code", "BootstrapMethods"],
            Self::StackMaps => &["StackMapTable"],
            Self::DebugTables => &[
                "SourceFile",
                "SourceDebugExtension",
                "LineNumberTable",
                "LocalVariableTable",
                "LocalVariableTypeTable",
            ],
            Self::Annotations => &[
                "RuntimeVisibleAnnotations",
                "RuntimeInvisibleAnnotations",
                "RuntimeVisibleParameterAnnotations",
                "RuntimeInvisibleParameterAnnotations",
                "AnnotationDefault",
            ],
            Self::TypeAnnotations => {
                &["RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations"]
            }
            Self::Parameters => &["MethodParameters"],
            Self::Nesting => &[
                "InnerClasses",
                "EnclosingMethod",
                "NestHost",
                "NestMembers",
                "PermittedSubclasses",
            ],
            Self::Records | Self::InvisiblyAnnotatedRecords | Self::TypeAnnotatedRecords => {
                &OF_COMPONENTS
            }
            Self::ValueClasses => {
                &[DECLARATION, "Code", "StackMapTable", "InnerClasses", LOADABLE_DESCRIPTORS]
            }
        }
    }
}
