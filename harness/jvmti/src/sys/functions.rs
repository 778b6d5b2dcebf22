//! The JVMTI function table: each function's position, parameters, first release and capabilities.

use super::types::*;
use crate::{Code, Error, Result};
use std::ffi::{c_char, c_void};

/// A JVMTI function, as the specification lists it.
#[derive(Debug)]
pub struct Function {
    /// The name in the specification, such as `GetThreadState`.
    pub name: &'static str,
    /// The position in the function table, counted from 1.
    pub position: usize,
    /// The first release that has the function, or 0 if all do.
    pub since: u32,
    /// The name and the Rust type of each parameter after the environment.
    pub parameters: &'static [(&'static str, &'static str)],
    /// The capabilities that an environment needs to call it.
    pub capabilities: &'static [&'static str],
    /// Whether the callbacks of collections, of heap walks and of `ObjectFree` may call it.
    pub is_safe: bool,
}

impl Function {
    /// The function of this name, if there is one.
    pub fn named(name: &str) -> Option<&'static Self> {
        FUNCTIONS.iter().find(|function| function.name == name)
    }
}

/// A `jvmtiEnv*`, with a method per function that turns error codes into [`Error`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RawEnv {
    pub(crate) pointer: *mut jvmtiEnv,
    /// The major JVMTI version, which bounds the table.
    pub(crate) major: u32,
}

// SAFETY: unlike a JNI environment, a JVMTI environment works across threads.
unsafe impl Send for RawEnv {}
// SAFETY: as above.
unsafe impl Sync for RawEnv {}

impl RawEnv {
    /// Asks the environment for its version.
    ///
    /// # Safety
    ///
    /// The pointer is a JVMTI environment.
    pub unsafe fn from_pointer(pointer: *mut jvmtiEnv) -> Result<Self> {
        let mut version = 0;
        // SAFETY: the caller's promise, and each version has this function.
        unsafe { Self { pointer, major: 0 }.GetVersionNumber(&mut version)? };
        Ok(Self { pointer, major: (version as u32 >> 16) & 0xfff })
    }

    /// The `jvmtiEnv*` itself, for calls that bypass these methods.
    pub fn pointer(self) -> *mut jvmtiEnv {
        self.pointer
    }

    /// The address of a function, unless this JVM's table ends or has a gap there.
    pub fn address(self, name: &'static str, position: usize, since: u32) -> Result<*const c_void> {
        let listed = FUNCTIONS.iter().find(|function| function.position == position);
        // SAFETY: the position and the release are the table's own.
        unsafe { self.entry(name, position, listed.map_or(u32::MAX, |it| it.since.max(since))) }
    }

    /// # Safety
    ///
    /// The table has this position from the release `since` on.
    unsafe fn entry(self, name: &str, position: usize, since: u32) -> Result<*const c_void> {
        let address = (self.major >= since).then(|| {
            // SAFETY: an environment starts with its table, which this version fills to `position`.
            unsafe { *(*self.pointer).add(position - 1) }
        });
        let absent = || Error::Usage(format!("this JVM has no {name}"));
        address.filter(|address| !address.is_null()).ok_or_else(absent)
    }
}

macro_rules! functions {
    ($(
        $position:literal $name:ident($($parameter:ident: $ty:ty),*) $(since $since:literal)?
        $([$safe:ident])? $(needs $($capability:ident)+)?;
    )*) => {
        /// Every function of JVMTI 28.
        pub const FUNCTIONS: &[Function] = &[$(Function {
            name: stringify!($name),
            position: $position,
            since: 0 $(+ $since)?,
            parameters: &[$((stringify!($parameter), stringify!($ty))),*],
            capabilities: &[$($(stringify!($capability)),+)?],
            is_safe: !stringify!($($safe)?).is_empty(),
        }),*];

        impl RawEnv {$(
            /// # Safety
            ///
            /// Each argument is what the specification asks for, or a value for which it
            /// promises an error code.
            pub unsafe fn $name(self, $($parameter: $ty),*) -> Result<()> {
                type Signature = unsafe extern "C" fn(*mut jvmtiEnv, $($ty),*) -> jint;
                crate::pacing::before_call();
                // SAFETY: the entry has this signature, and the caller vouches for the arguments.
                let code = unsafe {
                    let address = self.entry(stringify!($name), $position, 0 $(+ $since)?)?;
                    let function = std::mem::transmute::<*const c_void, Signature>(address);
                    crate::calls::note_call($position, || function(self.pointer, $($parameter),*))
                };
                Code(code).into_result(stringify!($name))
            }
        )*}
    };
}

functions! {
    2 SetEventNotificationMode(mode: jint, event_type: jint, event_thread: jthread);
    3 GetAllModules(module_count_ptr: *mut jint, modules_ptr: *mut *mut jobject) since 9;
    4 GetAllThreads(threads_count_ptr: *mut jint, threads_ptr: *mut *mut jthread);
    5 SuspendThread(thread: jthread) needs can_suspend;
    6 ResumeThread(thread: jthread) needs can_suspend;
    7 StopThread(thread: jthread, exception: jobject) needs can_signal_thread;
    8 InterruptThread(thread: jthread) needs can_signal_thread;
    9 GetThreadInfo(thread: jthread, info_ptr: *mut jvmtiThreadInfo);
    10 GetOwnedMonitorInfo(
        thread: jthread, owned_monitor_count_ptr: *mut jint, owned_monitors_ptr: *mut *mut jobject
    ) needs can_get_owned_monitor_info;
    11 GetCurrentContendedMonitor(thread: jthread, monitor_ptr: *mut jobject)
        needs can_get_current_contended_monitor;
    12 RunAgentThread(
        thread: jthread, proc: jvmtiStartFunction, arg: *const c_void, priority: jint
    );
    13 GetTopThreadGroups(group_count_ptr: *mut jint, groups_ptr: *mut *mut jthreadGroup);
    14 GetThreadGroupInfo(group: jthreadGroup, info_ptr: *mut jvmtiThreadGroupInfo);
    15 GetThreadGroupChildren(
        group: jthreadGroup, thread_count_ptr: *mut jint, threads_ptr: *mut *mut jthread,
        group_count_ptr: *mut jint, groups_ptr: *mut *mut jthreadGroup
    );
    16 GetFrameCount(thread: jthread, count_ptr: *mut jint);
    17 GetThreadState(thread: jthread, thread_state_ptr: *mut jint);
    18 GetCurrentThread(thread_ptr: *mut jthread);
    19 GetFrameLocation(
        thread: jthread, depth: jint, method_ptr: *mut jmethodID, location_ptr: *mut jlocation
    );
    20 NotifyFramePop(thread: jthread, depth: jint) needs can_generate_frame_pop_events;
    21 GetLocalObject(thread: jthread, depth: jint, slot: jint, value_ptr: *mut jobject)
        needs can_access_local_variables;
    22 GetLocalInt(thread: jthread, depth: jint, slot: jint, value_ptr: *mut jint)
        needs can_access_local_variables;
    23 GetLocalLong(thread: jthread, depth: jint, slot: jint, value_ptr: *mut jlong)
        needs can_access_local_variables;
    24 GetLocalFloat(thread: jthread, depth: jint, slot: jint, value_ptr: *mut jfloat)
        needs can_access_local_variables;
    25 GetLocalDouble(thread: jthread, depth: jint, slot: jint, value_ptr: *mut jdouble)
        needs can_access_local_variables;
    26 SetLocalObject(thread: jthread, depth: jint, slot: jint, value: jobject)
        needs can_access_local_variables;
    27 SetLocalInt(thread: jthread, depth: jint, slot: jint, value: jint)
        needs can_access_local_variables;
    28 SetLocalLong(thread: jthread, depth: jint, slot: jint, value: jlong)
        needs can_access_local_variables;
    29 SetLocalFloat(thread: jthread, depth: jint, slot: jint, value: jfloat)
        needs can_access_local_variables;
    30 SetLocalDouble(thread: jthread, depth: jint, slot: jint, value: jdouble)
        needs can_access_local_variables;
    31 CreateRawMonitor(name: *const c_char, monitor_ptr: *mut jrawMonitorID) [safe];
    32 DestroyRawMonitor(monitor: jrawMonitorID) [safe];
    33 RawMonitorEnter(monitor: jrawMonitorID) [safe];
    34 RawMonitorExit(monitor: jrawMonitorID) [safe];
    35 RawMonitorWait(monitor: jrawMonitorID, millis: jlong) [safe];
    36 RawMonitorNotify(monitor: jrawMonitorID) [safe];
    37 RawMonitorNotifyAll(monitor: jrawMonitorID) [safe];
    38 SetBreakpoint(method: jmethodID, location: jlocation) needs can_generate_breakpoint_events;
    39 ClearBreakpoint(method: jmethodID, location: jlocation)
        needs can_generate_breakpoint_events;
    40 GetNamedModule(
        class_loader: jobject, package_name: *const c_char, module_ptr: *mut jobject
    ) since 9;
    41 SetFieldAccessWatch(klass: jclass, field: jfieldID) needs can_generate_field_access_events;
    42 ClearFieldAccessWatch(klass: jclass, field: jfieldID)
        needs can_generate_field_access_events;
    43 SetFieldModificationWatch(klass: jclass, field: jfieldID)
        needs can_generate_field_modification_events;
    44 ClearFieldModificationWatch(klass: jclass, field: jfieldID)
        needs can_generate_field_modification_events;
    45 IsModifiableClass(klass: jclass, is_modifiable_class_ptr: *mut jboolean);
    46 Allocate(size: jlong, mem_ptr: *mut *mut u8) [safe];
    47 Deallocate(mem: *mut u8) [safe];
    48 GetClassSignature(
        klass: jclass, signature_ptr: *mut *mut c_char, generic_ptr: *mut *mut c_char
    );
    49 GetClassStatus(klass: jclass, status_ptr: *mut jint);
    50 GetSourceFileName(klass: jclass, source_name_ptr: *mut *mut c_char)
        needs can_get_source_file_name;
    51 GetClassModifiers(klass: jclass, modifiers_ptr: *mut jint);
    52 GetClassMethods(
        klass: jclass, method_count_ptr: *mut jint, methods_ptr: *mut *mut jmethodID
    );
    53 GetClassFields(klass: jclass, field_count_ptr: *mut jint, fields_ptr: *mut *mut jfieldID);
    54 GetImplementedInterfaces(
        klass: jclass, interface_count_ptr: *mut jint, interfaces_ptr: *mut *mut jclass
    );
    55 IsInterface(klass: jclass, is_interface_ptr: *mut jboolean);
    56 IsArrayClass(klass: jclass, is_array_class_ptr: *mut jboolean);
    57 GetClassLoader(klass: jclass, classloader_ptr: *mut jobject);
    58 GetObjectHashCode(object: jobject, hash_code_ptr: *mut jint);
    59 GetObjectMonitorUsage(object: jobject, info_ptr: *mut jvmtiMonitorUsage)
        needs can_get_monitor_info;
    60 GetFieldName(
        klass: jclass, field: jfieldID, name_ptr: *mut *mut c_char,
        signature_ptr: *mut *mut c_char, generic_ptr: *mut *mut c_char
    );
    61 GetFieldDeclaringClass(klass: jclass, field: jfieldID, declaring_class_ptr: *mut jclass);
    62 GetFieldModifiers(klass: jclass, field: jfieldID, modifiers_ptr: *mut jint);
    63 IsFieldSynthetic(klass: jclass, field: jfieldID, is_synthetic_ptr: *mut jboolean)
        needs can_get_synthetic_attribute;
    64 GetMethodName(
        method: jmethodID, name_ptr: *mut *mut c_char, signature_ptr: *mut *mut c_char,
        generic_ptr: *mut *mut c_char
    );
    65 GetMethodDeclaringClass(method: jmethodID, declaring_class_ptr: *mut jclass);
    66 GetMethodModifiers(method: jmethodID, modifiers_ptr: *mut jint);
    67 ClearAllFramePops(thread: jthread) since 25 needs can_generate_frame_pop_events;
    68 GetMaxLocals(method: jmethodID, max_ptr: *mut jint);
    69 GetArgumentsSize(method: jmethodID, size_ptr: *mut jint);
    70 GetLineNumberTable(
        method: jmethodID, entry_count_ptr: *mut jint, table_ptr: *mut *mut jvmtiLineNumberEntry
    ) needs can_get_line_numbers;
    71 GetMethodLocation(
        method: jmethodID, start_location_ptr: *mut jlocation, end_location_ptr: *mut jlocation
    );
    72 GetLocalVariableTable(
        method: jmethodID, entry_count_ptr: *mut jint,
        table_ptr: *mut *mut jvmtiLocalVariableEntry
    ) needs can_access_local_variables;
    73 SetNativeMethodPrefix(prefix: *const c_char) needs can_set_native_method_prefix;
    74 SetNativeMethodPrefixes(prefix_count: jint, prefixes: *mut *mut c_char)
        needs can_set_native_method_prefix;
    75 GetBytecodes(method: jmethodID, bytecode_count_ptr: *mut jint, bytecodes_ptr: *mut *mut u8)
        needs can_get_bytecodes;
    76 IsMethodNative(method: jmethodID, is_native_ptr: *mut jboolean);
    77 IsMethodSynthetic(method: jmethodID, is_synthetic_ptr: *mut jboolean)
        needs can_get_synthetic_attribute;
    78 GetLoadedClasses(class_count_ptr: *mut jint, classes_ptr: *mut *mut jclass);
    79 GetClassLoaderClasses(
        initiating_loader: jobject, class_count_ptr: *mut jint, classes_ptr: *mut *mut jclass
    );
    80 PopFrame(thread: jthread) needs can_pop_frame;
    81 ForceEarlyReturnObject(thread: jthread, value: jobject) needs can_force_early_return;
    82 ForceEarlyReturnInt(thread: jthread, value: jint) needs can_force_early_return;
    83 ForceEarlyReturnLong(thread: jthread, value: jlong) needs can_force_early_return;
    84 ForceEarlyReturnFloat(thread: jthread, value: jfloat) needs can_force_early_return;
    85 ForceEarlyReturnDouble(thread: jthread, value: jdouble) needs can_force_early_return;
    86 ForceEarlyReturnVoid(thread: jthread) needs can_force_early_return;
    87 RedefineClasses(class_count: jint, class_definitions: *const jvmtiClassDefinition)
        needs can_redefine_classes;
    88 GetVersionNumber(version_ptr: *mut jint);
    89 GetCapabilities(capabilities_ptr: *mut jvmtiCapabilities);
    90 GetSourceDebugExtension(klass: jclass, source_debug_extension_ptr: *mut *mut c_char)
        needs can_get_source_debug_extension;
    91 IsMethodObsolete(method: jmethodID, is_obsolete_ptr: *mut jboolean);
    92 SuspendThreadList(request_count: jint, request_list: *const jthread, results: *mut jint)
        needs can_suspend;
    93 ResumeThreadList(request_count: jint, request_list: *const jthread, results: *mut jint)
        needs can_suspend;
    94 AddModuleReads(module: jobject, to_module: jobject) since 9;
    95 AddModuleExports(module: jobject, pkg_name: *const c_char, to_module: jobject) since 9;
    96 AddModuleOpens(module: jobject, pkg_name: *const c_char, to_module: jobject) since 9;
    97 AddModuleUses(module: jobject, service: jclass) since 9;
    98 AddModuleProvides(module: jobject, service: jclass, impl_class: jclass) since 9;
    99 IsModifiableModule(module: jobject, is_modifiable_module_ptr: *mut jboolean) since 9;
    100 GetAllStackTraces(
        max_frame_count: jint, stack_info_ptr: *mut *mut jvmtiStackInfo,
        thread_count_ptr: *mut jint
    );
    101 GetThreadListStackTraces(
        thread_count: jint, thread_list: *const jthread, max_frame_count: jint,
        stack_info_ptr: *mut *mut jvmtiStackInfo
    );
    102 GetThreadLocalStorage(thread: jthread, data_ptr: *mut *mut c_void);
    103 SetThreadLocalStorage(thread: jthread, data: *const c_void);
    104 GetStackTrace(
        thread: jthread, start_depth: jint, max_frame_count: jint,
        frame_buffer: *mut jvmtiFrameInfo, count_ptr: *mut jint
    );
    106 GetTag(object: jobject, tag_ptr: *mut jlong) needs can_tag_objects;
    107 SetTag(object: jobject, tag: jlong) needs can_tag_objects;
    108 ForceGarbageCollection();
    109 IterateOverObjectsReachableFromObject(
        object: jobject, object_reference_callback: jvmtiObjectReferenceCallback,
        user_data: *const c_void
    ) needs can_tag_objects;
    110 IterateOverReachableObjects(
        heap_root_callback: jvmtiHeapRootCallback, stack_ref_callback: jvmtiStackReferenceCallback,
        object_ref_callback: jvmtiObjectReferenceCallback, user_data: *const c_void
    ) needs can_tag_objects;
    111 IterateOverHeap(
        object_filter: jint, heap_object_callback: jvmtiHeapObjectCallback,
        user_data: *const c_void
    ) needs can_tag_objects;
    112 IterateOverInstancesOfClass(
        klass: jclass, object_filter: jint, heap_object_callback: jvmtiHeapObjectCallback,
        user_data: *const c_void
    ) needs can_tag_objects;
    114 GetObjectsWithTags(
        tag_count: jint, tags: *const jlong, count_ptr: *mut jint,
        object_result_ptr: *mut *mut jobject, tag_result_ptr: *mut *mut jlong
    ) needs can_tag_objects;
    115 FollowReferences(
        heap_filter: jint, klass: jclass, initial_object: jobject,
        callbacks: *const jvmtiHeapCallbacks, user_data: *const c_void
    ) needs can_tag_objects;
    116 IterateThroughHeap(
        heap_filter: jint, klass: jclass, callbacks: *const jvmtiHeapCallbacks,
        user_data: *const c_void
    ) needs can_tag_objects;
    118 SuspendAllVirtualThreads(except_count: jint, except_list: *const jthread) since 19
        needs can_suspend can_support_virtual_threads;
    119 ResumeAllVirtualThreads(except_count: jint, except_list: *const jthread) since 19
        needs can_suspend can_support_virtual_threads;
    120 SetJNIFunctionTable(function_table: *const JNINativeInterface_);
    121 GetJNIFunctionTable(function_table: *mut *mut JNINativeInterface_);
    122 SetEventCallbacks(callbacks: *const jvmtiEventCallbacks, size_of_callbacks: jint);
    123 GenerateEvents(event_type: jint) needs can_generate_compiled_method_load_events;
    124 GetExtensionFunctions(
        extension_count_ptr: *mut jint, extensions: *mut *mut jvmtiExtensionFunctionInfo
    );
    125 GetExtensionEvents(
        extension_count_ptr: *mut jint, extensions: *mut *mut jvmtiExtensionEventInfo
    );
    126 SetExtensionEventCallback(extension_event_index: jint, callback: jvmtiExtensionEvent);
    127 DisposeEnvironment();
    128 GetErrorName(error: jint, name_ptr: *mut *mut c_char);
    129 GetJLocationFormat(format_ptr: *mut jint);
    130 GetSystemProperties(count_ptr: *mut jint, property_ptr: *mut *mut *mut c_char);
    131 GetSystemProperty(property: *const c_char, value_ptr: *mut *mut c_char);
    132 SetSystemProperty(property: *const c_char, value_ptr: *const c_char);
    133 GetPhase(phase_ptr: *mut jint);
    134 GetCurrentThreadCpuTimerInfo(info_ptr: *mut jvmtiTimerInfo) [safe]
        needs can_get_current_thread_cpu_time;
    135 GetCurrentThreadCpuTime(nanos_ptr: *mut jlong) [safe] needs can_get_current_thread_cpu_time;
    136 GetThreadCpuTimerInfo(info_ptr: *mut jvmtiTimerInfo) needs can_get_thread_cpu_time;
    137 GetThreadCpuTime(thread: jthread, nanos_ptr: *mut jlong) needs can_get_thread_cpu_time;
    138 GetTimerInfo(info_ptr: *mut jvmtiTimerInfo) [safe];
    139 GetTime(nanos_ptr: *mut jlong) [safe];
    140 GetPotentialCapabilities(capabilities_ptr: *mut jvmtiCapabilities);
    142 AddCapabilities(capabilities_ptr: *const jvmtiCapabilities);
    143 RelinquishCapabilities(capabilities_ptr: *const jvmtiCapabilities);
    144 GetAvailableProcessors(processor_count_ptr: *mut jint);
    145 GetClassVersionNumbers(
        klass: jclass, minor_version_ptr: *mut jint, major_version_ptr: *mut jint
    );
    146 GetConstantPool(
        klass: jclass, constant_pool_count_ptr: *mut jint, constant_pool_byte_count_ptr: *mut jint,
        constant_pool_bytes_ptr: *mut *mut u8
    ) needs can_get_constant_pool;
    147 GetEnvironmentLocalStorage(data_ptr: *mut *mut c_void) [safe];
    148 SetEnvironmentLocalStorage(data: *const c_void) [safe];
    149 AddToBootstrapClassLoaderSearch(segment: *const c_char);
    150 SetVerboseFlag(flag: jint, value: jboolean);
    151 AddToSystemClassLoaderSearch(segment: *const c_char);
    152 RetransformClasses(class_count: jint, classes: *const jclass)
        needs can_retransform_classes;
    153 GetOwnedMonitorStackDepthInfo(
        thread: jthread, monitor_info_count_ptr: *mut jint,
        monitor_info_ptr: *mut *mut jvmtiMonitorStackDepthInfo
    ) needs can_get_owned_monitor_stack_depth_info;
    154 GetObjectSize(object: jobject, size_ptr: *mut jlong);
    155 GetLocalInstance(thread: jthread, depth: jint, value_ptr: *mut jobject)
        needs can_access_local_variables;
    156 SetHeapSamplingInterval(sampling_interval: jint) since 11
        needs can_generate_sampled_object_alloc_events;
}
