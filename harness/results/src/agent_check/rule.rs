//! The rules that an agent can break.

macro_rules! rules {
    ($($name:ident $id:literal $statement:literal;)*) => {
        /// A rule that an agent can break.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
        pub enum Rule { $(#[doc = $statement] #[serde(rename = $id)] $name,)* }

        impl Rule {
            /// Its name in reports, with which the id of each finding starts.
            pub fn id(self) -> &'static str {
                match self { $(Self::$name => $id,)* }
            }

            /// What it demands.
            pub fn statement(self) -> &'static str {
                match self { $(Self::$name => $statement,)* }
            }
        }
    };
}

rules! {
    Ending "program-fails" "A program ends with an agent as it does without it.";
    Output "output-differs" "A program prints the same with an agent as without it.";
    Case "case-differs" "A case has the same result with an agent as without it.";
    Stress "fails-under-stress" "An agent bears what else goes on in a JVM.";
    Forbidden "forbidden-call"
        "The callbacks of collections, of heap walks and of ObjectFree must not use JNI, and may call only JVMTI's functions for raw monitors, memory, timers and environment-local storage.";
    Reference "invalid-reference"
        "A local reference is valid only on its thread, and only until it is deleted or its callback returns. Use NewGlobalRef to keep an object.";
    StaleId "invalid-id"
        "The id of a method or a field must not be used once its class has been unloaded.";
    BadFree "bad-deallocation"
        "Memory from JVMTI is freed exactly once and with Deallocate, and no other memory is.";
    Monitor "raw-monitor" "The thread that enters a raw monitor exits it, exactly once.";
    Jni "jni-misuse" "An agent follows the rules of JNI that -Xcheck:jni checks.";
    Phase "wrong-phase" "A JVMTI function may be called only in the phases that its specification lists.";
    Capability "missing-capability"
        "A function or an event that needs a capability may be used only after AddCapabilities has granted it.";
    Environment "invalid-environment"
        "JVMTI is called with an environment that has not been disposed of, and on a thread that is attached to the JVM.";
    Leak "memory-leak"
        "Memory that JVMTI returns is given back with Deallocate, and so is the memory inside the structures that it returns.";
    InvalidClass "invalid-class" "A class that loads without an agent also loads and verifies with it.";
    Circularity "class-circularity" "A transformer does not need the class that is being loaded.";
    Linkage "linkage-error" "The code that a transformer adds can be linked from the class that it is added to.";
    Throws "transformer-throws"
        "A transformer does not throw. The JVM ignores the exception, and loads the class without that transformer's changes.";
    Retransformation "retransformation"
        "A retransformation succeeds, and gives the same class each time.";
    LoaderLeak "class-loader-leak" "A transformer does not keep a class loader alive.";
}

impl Rule {
    /// Whether it is about a difference between runs without and with the agent.
    pub fn is_a_comparison(self) -> bool {
        matches!(self, Self::Ending | Self::Output | Self::Case)
    }
}
