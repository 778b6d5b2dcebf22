//! The features of which a scenario has a few.

/// The kinds of work of `Puppet.java` and `Library.java`, and the poses.
pub const PUPPET_WORK: &[&str] =
    &["calls", "exceptions", "fields", "monitors", "allocation", "natives", "overflow"];
pub const LIBRARY_WORK: &[&str] = &[
    "waits",
    "parks",
    "yields",
    "threads",
    "loading",
    "handles",
    "reflection",
    "intrinsics",
    "futures",
    "traces",
    "failures",
    "pinning",
];
pub const POSES: &[&str] =
    &["blocked", "waiting", "owning", "parked", "sleeping", "unstarted", "ended"];

/// The steps that are no function, and that compare several answers.
pub const COMPARE_THREAD: &str = "CompareThread";
pub const COMPARE_EVENT: &str = "CompareEvent";

/// Functions that go together, with the events and the work that they bear on. Each is a list of
/// words.
#[derive(Clone, Copy)]
pub struct Topic {
    pub functions: &'static str,
    pub events: &'static str,
    pub work: &'static str,
}

/// The functions that are missing would end the scenario or change the rules for the rest of it,
/// or come only as part of a step, as suspension and disposal do.
pub const TOPICS: &[Topic] = &[
    Topic {
        functions: "GetStackTrace GetAllStackTraces GetThreadListStackTraces GetFrameCount \
                    GetFrameLocation CompareThread CompareEvent",
        events: "SingleStep MethodEntry MethodExit ThreadStart VirtualThreadEnd",
        work: "yields handles threads",
    },
    Topic {
        functions: "GetLocalObject GetLocalInstance GetLocalInt GetLocalLong GetLocalFloat \
                    GetLocalDouble SetLocalObject SetLocalInt SetLocalLong SetLocalFloat SetLocalDouble \
                    CompareThread",
        events: "SingleStep MethodExit Exception",
        // The code of a method handle has no table of local variables.
        work: "calls yields handles",
    },
    Topic {
        functions: "SetBreakpoint ClearBreakpoint SetBreakpoint ClearBreakpoint",
        events: "Breakpoint SingleStep Exception ExceptionCatch MethodEntry",
        work: "calls exceptions failures",
    },
    Topic {
        functions: "SetFieldAccessWatch ClearFieldAccessWatch SetFieldModificationWatch \
                    ClearFieldModificationWatch CompareEvent",
        events: "FieldAccess FieldModification",
        work: "fields natives",
    },
    Topic {
        functions: "NotifyFramePop ClearAllFramePops PopFrame CompareEvent",
        events: "FramePop MethodEntry MethodExit ExceptionCatch",
        work: "calls exceptions yields",
    },
    Topic {
        functions: "ForceEarlyReturnObject ForceEarlyReturnInt ForceEarlyReturnLong \
                    ForceEarlyReturnFloat ForceEarlyReturnDouble ForceEarlyReturnVoid PopFrame",
        events: "SingleStep MethodExit Exception",
        work: "calls monitors",
    },
    Topic {
        functions: "StopThread InterruptThread GetThreadState GetThreadInfo GetAllThreads \
                    GetCurrentThread SetThreadLocalStorage GetThreadLocalStorage GetThreadCpuTime \
                    GetCurrentThreadCpuTime GetThreadGroupChildren GetThreadGroupInfo GetTopThreadGroups",
        events: "ThreadStart ThreadEnd VirtualThreadStart VirtualThreadEnd",
        work: "threads calls parks pinning",
    },
    Topic {
        functions: "GetOwnedMonitorInfo GetOwnedMonitorStackDepthInfo GetCurrentContendedMonitor \
                    GetObjectMonitorUsage GetObjectHashCode CompareThread",
        events: "MonitorWait MonitorWaited MonitorContendedEnter MonitorContendedEntered",
        work: "monitors monitors waits pinning",
    },
    Topic {
        functions: "FollowReferences IterateThroughHeap SetTag GetTag GetObjectsWithTags \
                    ForceGarbageCollection IterateOverObjectsReachableFromObject \
                    IterateOverReachableObjects IterateOverHeap IterateOverInstancesOfClass \
                    GetObjectSize SetHeapSamplingInterval CompareEvent",
        events: "VMObjectAlloc SampledObjectAlloc ObjectFree GarbageCollectionStart GarbageCollectionFinish",
        work: "allocation reflection",
    },
    Topic {
        functions: "RedefineClasses RetransformClasses GetConstantPool GetBytecodes IsMethodObsolete \
                    GenerateEvents ForceGarbageCollection",
        events: "ClassFileLoadHook CompiledMethodLoad CompiledMethodUnload DynamicCodeGenerated",
        work: "calls traces",
    },
    Topic {
        functions: "GetLoadedClasses GetClassLoaderClasses GetClassSignature GetClassStatus \
                    GetSourceFileName GetClassModifiers GetClassMethods GetClassFields \
                    GetImplementedInterfaces GetClassVersionNumbers GetConstantPool IsInterface \
                    IsArrayClass IsModifiableClass GetClassLoader GetSourceDebugExtension \
                    GetFieldName GetFieldDeclaringClass GetFieldModifiers IsFieldSynthetic \
                    GetAllModules GetNamedModule CompareEvent",
        events: "ClassLoad ClassPrepare ClassFileLoadHook",
        work: "loading handles failures",
    },
    Topic {
        functions: "GetMethodName GetMethodDeclaringClass GetMethodModifiers GetMaxLocals \
                    GetArgumentsSize GetLineNumberTable GetMethodLocation GetLocalVariableTable \
                    GetBytecodes IsMethodNative IsMethodSynthetic Allocate GetErrorName \
                    GetSystemProperty GetTime",
        events: "MethodEntry NativeMethodBind CompiledMethodLoad ResourceExhausted",
        work: "handles intrinsics natives",
    },
    Topic {
        functions: "AddModuleReads AddModuleExports AddModuleOpens AddModuleUses AddModuleProvides \
                    IsModifiableModule GetAllModules SetNativeMethodPrefix RawMonitorWait \
                    RawMonitorWait RawMonitorNotify RawMonitorNotifyAll InterruptThread",
        events: "ClassPrepare NativeMethodBind MonitorWaited ThreadEnd VirtualThreadEnd",
        work: "loading natives pinning waits",
    },
    Topic {
        functions: "SetEventNotificationMode SetExtensionEventCallback GetStackTrace GetThreadState",
        events: "SingleStep MethodExit VirtualThreadMount VirtualThreadUnmount ClassUnload",
        work: "yields loading parks",
    },
    Topic {
        functions: "SetEventNotificationMode SetEventNotificationMode SetEventNotificationMode",
        events: "SingleStep MethodEntry MethodExit FramePop FieldAccess",
        work: "yields yields threads",
    },
];

pub fn is_generated(function: &str) -> bool {
    TOPICS.iter().any(|topic| topic.functions.split_whitespace().any(|it| it == function))
}

/// Whether the function changes what a thread goes on to do. It is sound only in `Puppet`, and while
/// the thread stands still.
pub fn redirects(function: &str) -> bool {
    ["SetLocal", "ForceEarlyReturn", "PopFrame", "StopThread"]
        .iter()
        .any(|it| function.starts_with(it))
}
