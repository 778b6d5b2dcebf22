//! Thread groups: the top of the tree, and each group's attributes and children.

use crate::support::actor::{Actor, Pose, check_members, new_lock, threads_of};
use crate::threads::AWKWARD_NAME;
use jvm_conform_case::agent::{Primitive, ThreadGroupInfo};
use jvm_conform_case::prelude::*;

fn new_group(vm: &Vm, parent: &Object) -> Outcome<Object> {
    Ok(vm.call("group", (parent, AWKWARD_NAME))?)
}

fn member(vm: &Vm, group: &Object) -> Outcome<Actor> {
    Actor::prepare(vm, Pose::Park, &new_lock()?, |task| vm.call("thread", (group, task)))
}

/// The only top group is the one without a parent. A group's information is what Java code sees
/// and sets.
#[jvm_test(guest = "groups.Groups", covers = ["GetTopThreadGroups", "GetThreadGroupInfo"])]
fn tree_and_attributes_match_java(vm: &Vm) -> Outcome {
    let (root, current): (Object, Object) = (vm.call("root", ())?, vm.call("current", ())?);
    observe_err!(vm, vm.get_thread_group_info(None), INVALID_THREAD_GROUP, "null group");
    let parent = new_group(vm, &current)?;
    let child = new_group(vm, &parent)?;
    check_eq!(vm.get_top_thread_groups()?, std::slice::from_ref(&root));
    check_eq!(
        vm.get_thread_group_info(&root)?,
        ThreadGroupInfo {
            parent: None,
            name: Some(root.call("getName", ())?),
            max_priority: root.call("getMaxPriority", ())?,
            is_daemon: root.call("isDaemon", ())?,
        }
    );
    for (max_priority, is_daemon) in [(10, false), (7, true), (1, false)] {
        child.call::<()>("setMaxPriority", max_priority)?;
        child.call::<()>("setDaemon", is_daemon)?;
        let (parent, name) = (Some(parent.clone()), Some(AWKWARD_NAME.into()));
        check_eq!(
            vm.get_thread_group_info(&child)?,
            ThreadGroupInfo { parent, name, max_priority, is_daemon }
        );
    }
    Ok(())
}

/// A group's children are its own live threads and its direct subgroups.
#[jvm_test(guest = "groups.Groups", covers = ["GetThreadGroupChildren"])]
fn children_are_direct_and_alive(vm: &Vm) -> Outcome {
    let group = new_group(vm, &vm.call("current", ())?)?;
    observe_err!(vm, vm.get_thread_group_children(None), INVALID_THREAD_GROUP, "null group");
    let empty = vm.get_thread_group_children(&group)?;
    check_eq!((empty.threads.len(), empty.groups.len()), (0, 0), "an empty group's counts");

    let subgroups: Vec<Object> = (0..5).map(|_| new_group(vm, &group)).collect::<Outcome<_>>()?;
    let grandchild = new_group(vm, &subgroups[0])?;
    let deeper = member(vm, &subgroups[0])?.start()?;
    let _new = member(vm, &group)?;
    let mut members: Vec<Actor> =
        (0..8).map(|_| member(vm, &group)?.start()).collect::<Outcome<_>>()?;
    members.remove(2).finish()?;

    let children = vm.get_thread_group_children(&group)?;
    check_members(&children.threads, &threads_of(&members), "threads")?;
    check_members(&children.groups, &subgroups, "subgroups")?;
    let children = vm.get_thread_group_children(&subgroups[0])?;
    check_eq!(children.threads, [deeper.thread]);
    check_eq!(children.groups, [grandchild]);
    Ok(())
}

/// An agent thread is in no group, for Java code and for JVMTI.
#[jvm_test(guest = "groups.Groups", covers = ["GetThreadGroupChildren", "RunAgentThread"])]
fn agent_thread_is_no_child(vm: &Vm) -> Outcome {
    let group = new_group(vm, &vm.call("current", ())?)?;
    let gate = Recorder::new("permissions to end");
    let permission = gate.clone();
    vm.run_agent_thread(&member(vm, &group)?.thread, 5, move |_| permission.wait_for(1).map(drop))?;
    let counted: i32 = group.call("activeCount", ())?;
    let listed = vm.get_thread_group_children(&group)?.threads.len();
    gate.push(());
    check_eq!(counted, 0, "the number of threads that Java code counts in the group");
    check_eq!(listed, 0, "the number of agent threads among the children");
    Ok(())
}

/// A JVM need not notice that an object of another class is no thread group. It still describes a
/// real one afterwards.
#[jvm_test(guest = "groups.Groups", covers = ["GetThreadGroupInfo"])]
fn other_object_is_no_group(vm: &Vm) -> Outcome {
    // A JVM that does not check finds harmless zeros where it expects the group's fields.
    let zeros = i64::new_array(&[0; 64])?;
    // SAFETY: the JVM only reads the zeros, and the case starts over should it crash.
    let info = || unsafe { agent::with_unchecked_arguments(|| vm.get_thread_group_info(&zeros)) };
    observe_err!(vm, info(), INVALID_THREAD_GROUP, "an array as group");
    let group = new_group(vm, &vm.call("current", ())?)?;
    check_eq!(vm.get_thread_group_info(&group)?.name.as_deref(), Some(AWKWARD_NAME));
    Ok(())
}
