//! The names of capabilities, and suggestions for misspelt ones.

/// The capabilities that have a fixed name.
pub const CAPABILITIES: &[&str] = &[
    "arch.aarch64",
    "arch.x86_64",
    "compiler.c1",
    "compiler.c2",
    "compiler.graal",
    "compiler.j9",
    "cpu.rtm",
    "gc.balanced",
    "gc.cms",
    "gc.epsilon",
    "gc.g1",
    "gc.gencon",
    "gc.metronome",
    "gc.nogc",
    "gc.optavgpause",
    "gc.optthruput",
    "gc.parallel",
    "gc.reclaims",
    "gc.serial",
    "gc.shenandoah",
    "gc.z",
    "jvmti",
    "os.large_pages",
    "os.linux",
    "os.macos",
    "rtm",
    "rtm.software",
    "truffle",
    "vm.debug",
    "vm.hotspot",
    "vm.openj9",
    "vm.rtm",
    "vm.zero",
];

/// The fields of `jvmtiCapabilities` in bit order. Each is a capability behind `jvmti.`.
pub const JVMTI_CAPABILITIES: &[&str] = &[
    "can_tag_objects",
    "can_generate_field_modification_events",
    "can_generate_field_access_events",
    "can_get_bytecodes",
    "can_get_synthetic_attribute",
    "can_get_owned_monitor_info",
    "can_get_current_contended_monitor",
    "can_get_monitor_info",
    "can_pop_frame",
    "can_redefine_classes",
    "can_signal_thread",
    "can_get_source_file_name",
    "can_get_line_numbers",
    "can_get_source_debug_extension",
    "can_access_local_variables",
    "can_maintain_original_method_order",
    "can_generate_single_step_events",
    "can_generate_exception_events",
    "can_generate_frame_pop_events",
    "can_generate_breakpoint_events",
    "can_suspend",
    "can_redefine_any_class",
    "can_get_current_thread_cpu_time",
    "can_get_thread_cpu_time",
    "can_generate_method_entry_events",
    "can_generate_method_exit_events",
    "can_generate_all_class_hook_events",
    "can_generate_compiled_method_load_events",
    "can_generate_monitor_events",
    "can_generate_vm_object_alloc_events",
    "can_generate_native_method_bind_events",
    "can_generate_garbage_collection_events",
    "can_generate_object_free_events",
    "can_force_early_return",
    "can_get_owned_monitor_stack_depth_info",
    "can_get_constant_pool",
    "can_set_native_method_prefix",
    "can_retransform_classes",
    "can_retransform_any_class",
    "can_generate_resource_exhaustion_heap_events",
    "can_generate_resource_exhaustion_threads_events",
    "can_generate_early_vmstart",
    "can_generate_early_class_hook_events",
    "can_generate_sampled_object_alloc_events",
    "can_support_virtual_threads",
    "can_support_value_objects",
];

/// Families whose members only the JDK under test or the suite knows.
const OPEN_FAMILIES: &[&str] = &["flag.", crate::LIBRARY_FAMILY, "module.", "tool."];

pub(crate) fn check_capability(name: &str) -> Result<(), String> {
    let in_family = |family: &&str| name.strip_prefix(family).is_some_and(|rest| !rest.is_empty());
    let is_jvmti = name.strip_prefix("jvmti.").is_some_and(|can| JVMTI_CAPABILITIES.contains(&can));
    if CAPABILITIES.contains(&name) || is_jvmti || OPEN_FAMILIES.iter().any(in_family) {
        return Ok(());
    }
    let member = name.split_once('.').map_or("NAME", |(_, member)| member);
    let known: Vec<String> = (CAPABILITIES.iter().chain(&["jdk"]).map(ToString::to_string))
        .chain(JVMTI_CAPABILITIES.iter().map(|can| format!("jvmti.{can}")))
        .collect();
    let mut hint = did_you_mean(name, known.iter().map(String::as_str));
    if let Some(qualified) = known.iter().find(|known| known.ends_with(&format!(".{name}"))) {
        hint = format!("; did you mean `{qualified}`?");
    } else if let Some(family) = OPEN_FAMILIES.iter().find(|family| is_near_family(name, family)) {
        hint = format!("; did you mean `{family}{member}`?");
    }
    Err(format!("unknown capability `{name}`{hint}"))
}

fn is_near_family(name: &str, family: &str) -> bool {
    let head = name.split_inclusive('.').next().unwrap_or(name);
    head != family && strsim::damerau_levenshtein(head, family) == 1
}

/// The end of an error message that suggests the nearest candidate, or nothing if none is near.
pub fn did_you_mean<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let typed = typed.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| {
            (strsim::damerau_levenshtein(&typed, &candidate.to_lowercase()), candidate)
        })
        .filter(|(distance, _)| *distance <= typed.len().div_ceil(3))
        .min()
        .map(|(_, nearest)| format!("; did you mean `{nearest}`?"))
        .unwrap_or_default()
}
