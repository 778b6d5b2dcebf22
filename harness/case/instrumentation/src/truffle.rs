//! The pinned jars of Truffle and Graal.

use jvm_conform_requires::{Artifact, Library};

const fn pinned(group: &'static str, name: &'static str, sha256: &'static str) -> Artifact {
    Artifact { group, name, version: "25.0.4", sha256 }
}

const COLLECTIONS: Artifact = pinned(
    "org.graalvm.sdk",
    "collections",
    "f78840945e4d746ca37aadd3d04a3266c3b7fd644a303d5b85fb03aa012b4fd4",
);
const WORD: Artifact = pinned(
    "org.graalvm.sdk",
    "word",
    "b91cd74e61e6257416f52dac5925e3a9d03b756035d48f4e8c56106fe11d7eff",
);
const COMPILER_API: Artifact = pinned(
    "org.graalvm.truffle",
    "truffle-compiler",
    "3e9973775adb2f6c276fadfff2ef12ac4f20e71f8bbc12c773d36c90c8471c00",
);
/// Graal works only with the JVMCI of its own release.
const HAS_JVMCI: &str = "jdk == 25 & module.jdk.internal.vm.ci & flag.EnableJVMCI & compiler.c2";

/// The released Truffle API with its fallback runtime, for cases that require `truffle`.
pub const TRUFFLE: Library = Library {
    name: "truffle",
    // What its class files and module descriptors ask for. An old GraalVM has a Truffle of its own,
    // which would hide this one.
    requires: "jdk >= 17 & module.java.logging & module.java.sql & module.jdk.management \
               & module.jdk.unsupported & !module.org.graalvm.truffle",
    jars: &[
        pinned(
            "org.graalvm.truffle",
            "truffle-api",
            "c437c6e221c0cae2db96f00a829b6d59df4852e484b0bdd16377a21afa210a9e",
        ),
        pinned(
            "org.graalvm.polyglot",
            "polyglot",
            "2f0de83536f9754a1bb4c0e4405f8332b2b9c2e949023da070379e5b3b656b87",
        ),
        COLLECTIONS,
        pinned(
            "org.graalvm.sdk",
            "nativeimage",
            "a42f260174e9a059ecfbbca2aa5b8243e80e84b9dc3f70096a5213aebbeac450",
        ),
        WORD,
    ],
    processors: &[pinned(
        "org.graalvm.truffle",
        "truffle-dsl-processor",
        "85ed0a7ad28f169339ffb756e49f118488cdd2cdd45ddc25a8b091beb23050ee",
    )],
};

/// Truffle's optimizing runtime, which goes beside [`TRUFFLE`] and needs [`GRAAL`].
pub const TRUFFLE_RUNTIME: Library = Library {
    name: "truffle_runtime",
    requires: HAS_JVMCI,
    jars: &[
        pinned(
            "org.graalvm.truffle",
            "truffle-runtime",
            "611e3bea983366c1b04146870a1ddf765bc899201e0348de8a5ebcfbde3bae64",
        ),
        pinned(
            "org.graalvm.sdk",
            "jniutils",
            "e61bb126ccba8ad37e4439216988bead5428ff64ae9126b9456590f164e1a261",
        ),
        COMPILER_API,
    ],
    processors: &[],
};

/// Graal's compiler, for a setup's `upgrades`.
pub const GRAAL: Library = Library {
    name: "graal",
    requires: HAS_JVMCI,
    jars: &[
        pinned(
            "org.graalvm.compiler",
            "compiler",
            "16efb7edf503b9dbd93666c3f93e03ba76f42f0d1ef410d394ef8abf6e9b6d94",
        ),
        COMPILER_API,
        COLLECTIONS,
        WORD,
    ],
    processors: &[],
};
