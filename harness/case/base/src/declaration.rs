//! What `#[jvm_test]` expands to.

use crate::conditions::threads::make_twin;
use crate::manifest::is_in;
use crate::protocol::TWIN_LABEL;
use crate::{Assumption, Failure, Jvm, Manifest, Outcome, Parameter, Setup, ThreadKind, Vm};

/// Every `#[jvm_test]` function in this program, gathered by the linker.
#[linkme::distributed_slice]
pub static DECLARATIONS: [Declaration];

/// One function marked `#[jvm_test]`.
pub struct Declaration {
    /// The `module_path!()` of the function, which starts with its crate.
    pub module: &'static str,
    /// The function's name, without its module.
    pub function: &'static str,
    /// The doc comment.
    pub rule: &'static str,
    /// The source file, as `file!()` gives it.
    pub file: &'static str,
    /// The line of the declaration in `file`.
    pub line: u32,
    /// The id of the bug that the case is about, if it names one.
    pub bug: Option<&'static str>,
    /// The releases from which a snapshot of their own holds.
    pub variants: &'static [u32],
    /// Hands out one instance per combination of parameters.
    #[doc(hidden)]
    pub expand: fn(&mut dyn FnMut(Instance)),
}

impl Declaration {
    pub(crate) fn crate_name(&self) -> &'static str {
        self.module.split("::").next().unwrap_or_default()
    }

    /// `topic::function`, which is the case's name without suite and parameters.
    pub(crate) fn path(&self) -> String {
        match self.module.split_once("::") {
            Some((_, topic)) => format!("{topic}::{}", self.function),
            None => self.function.to_owned(),
        }
    }

    fn each_instance(&self, mut take: impl FnMut(Instance)) {
        let of_topics = Manifest::of(self.crate_name()).assumptions.iter();
        let assumed = of_topics.filter(|(_, topics)| is_in(topics, &self.path())).map(|it| it.0);
        (self.expand)(&mut |mut instance| {
            instance.setup.assumes.extend(assumed.clone());
            take(instance);
        });
    }

    pub(crate) fn instances(&self) -> Vec<Instance> {
        let mut instances = Vec::new();
        self.each_instance(|instance| instances.push(instance));
        if !is_in(Manifest::of(self.crate_name()).thread_topics, &self.path()) {
            return instances;
        }
        let is_virtual =
            |it: &Instance| it.setup.flags.iter().any(|it| it == ThreadKind::ENOUGH_CARRIERS);
        let has_variants = instances.iter().any(is_virtual);
        for instance in &mut instances {
            // A variant that is named for platform threads keeps them.
            instance.setup.is_about_threads = !has_variants || is_virtual(instance);
        }
        self.each_instance(|mut twin| {
            let bars_twin = |it: &Assumption| {
                matches!(it, Assumption::PlatformCaller | Assumption::PlatformThreads)
            };
            if !has_variants && !twin.setup.assumes.iter().any(bars_twin) {
                make_twin(&mut twin.setup);
                twin.labels.push(TWIN_LABEL.to_owned());
                instances.push(twin);
            }
        });
        instances
    }
}

/// The build script sets this. Each of a suite's two builds generates no code for the bodies that
/// only the other runs.
const IS_AGENT: bool = option_env!("JVM_CONFORM_BUILDING_AGENT").is_some();

fn inside(body: impl Fn(&Vm) -> Outcome + Send + Sync + 'static) -> InsideCheck {
    if IS_AGENT { Box::new(body) } else { Box::new(left_out_inside) }
}

fn left_out_inside(_: &Vm) -> Outcome {
    Err(Failure::harness("only the suite's agent has this body"))
}

fn left_out_outside(_: Jvm) -> Outcome {
    Err(Failure::harness("the suite's agent does not have this body"))
}

pub(crate) type InsideCheck = Box<dyn Fn(&Vm) -> Outcome + Send + Sync>;

/// Where a case's checks run.
#[derive(Default)]
pub enum Body {
    /// Launch the guest and compare its output with the snapshot.
    #[default]
    Empty,
    /// In the harness's process, by a body that launches JVMs itself.
    Outside(Box<dyn Fn(Jvm) -> Outcome + Send + Sync>),
    /// In the JVM under test, through the suite's agent.
    Inside(InsideCheck),
}

/// A declaration with its parameters filled in.
#[derive(Default)]
pub struct Instance {
    /// How this combination of parameters launches its JVM.
    pub setup: Setup,
    pub(crate) body: Body,
    pub(crate) on_load: Option<InsideCheck>,
    labels: Vec<String>,
}

impl Instance {
    /// Adds `name=value` to the case's name, and lets the value change the setup.
    pub fn add_parameter(&mut self, name: &str, value: impl Parameter) {
        self.labels.push(format!("{name}={}", value.label()));
        value.configure(&mut self.setup);
    }

    /// Sets a body that runs in the harness's process and launches JVMs itself.
    pub fn check_from_outside(&mut self, body: impl Fn(Jvm) -> Outcome + Send + Sync + 'static) {
        self.body =
            Body::Outside(if IS_AGENT { Box::new(left_out_outside) } else { Box::new(body) });
    }

    /// Sets a body that runs in the JVM under test, and has the suite's agent loaded for it.
    pub fn check_from_inside(&mut self, body: impl Fn(&Vm) -> Outcome + Send + Sync + 'static) {
        self.setup.load_suite_agent();
        self.setup.checks_inside = true;
        self.body = Body::Inside(inside(body));
    }

    /// Sets a hook that runs as the suite's agent loads, before the JVM has started.
    pub fn run_on_load(&mut self, hook: impl Fn(&Vm) -> Outcome + Send + Sync + 'static) {
        self.setup.load_suite_agent();
        self.setup.assumes.push(Assumption::AgentFromTheStart);
        self.on_load = Some(inside(hook));
    }

    /// `[name=value,...]`, or nothing for a case without parameters.
    pub(crate) fn suffix(&self) -> String {
        if self.labels.is_empty() { String::new() } else { format!("[{}]", self.labels.join(",")) }
    }
}
