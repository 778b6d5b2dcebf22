//! Thread groups.

use super::arguments::instance_or_null;
use crate::{Jvmti, Nullable, Object, Result, Thread, boolean, output};

const THREAD_GROUP: &str = "java/lang/ThreadGroup";

/// What `GetThreadGroupInfo` gives.
#[derive(Clone, Debug, PartialEq)]
pub struct ThreadGroupInfo {
    /// `None` for a top group.
    pub parent: Option<Object>,
    /// A group may have been created with a null name.
    pub name: Option<String>,
    /// The highest priority that a thread of the group can be given.
    pub max_priority: i32,
    /// The group's daemon flag, which is not that of its threads.
    pub is_daemon: bool,
}

/// The direct members of a thread group.
#[derive(Clone, Debug, PartialEq)]
pub struct ThreadGroupChildren {
    /// Its live platform threads.
    pub threads: Vec<Thread>,
    /// The groups whose parent it is.
    pub groups: Vec<Object>,
}

impl Jvmti {
    /// `GetTopThreadGroups`: the groups that have no parent.
    pub fn get_top_thread_groups(self) -> Result<Vec<Object>> {
        // SAFETY: the result is a fresh array of local references.
        unsafe {
            let (count, groups) =
                output(|(count, groups): &mut (_, _)| self.raw.GetTopThreadGroups(count, groups))?;
            self.take_objects(count, groups)
        }
    }

    /// `GetThreadGroupInfo`: the group's parent, name, highest priority and daemon flag.
    pub fn get_thread_group_info<'a>(self, group: impl Nullable<'a>) -> Result<ThreadGroupInfo> {
        let group = instance_or_null(group, THREAD_GROUP)?;
        // SAFETY: the result holds a fresh string and a fresh local reference.
        unsafe {
            let info = output(|info| self.raw.GetThreadGroupInfo(group, info))?;
            Ok(ThreadGroupInfo {
                parent: Object::take_local(info.parent)?,
                name: self.take_optional_text(info.name)?,
                max_priority: info.max_priority,
                is_daemon: boolean(info.is_daemon)?,
            })
        }
    }

    /// `GetThreadGroupChildren`: the threads and groups directly in this group.
    pub fn get_thread_group_children<'a>(
        self,
        group: impl Nullable<'a>,
    ) -> Result<ThreadGroupChildren> {
        let group = instance_or_null(group, THREAD_GROUP)?;
        // SAFETY: the results are fresh arrays of local references.
        unsafe {
            let (threads, groups) = output(|(threads, groups): &mut ((_, _), (_, _))| {
                self.raw.GetThreadGroupChildren(
                    group,
                    &mut threads.0,
                    &mut threads.1,
                    &mut groups.0,
                    &mut groups.1,
                )
            })?;
            Ok(ThreadGroupChildren {
                threads: self.take_objects(threads.0, threads.1)?,
                groups: self.take_objects(groups.0, groups.1)?,
            })
        }
    }
}
