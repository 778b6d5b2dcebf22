//! No snapshot outlives its case.

use jvm_conform_base::SnapshotScope;
use jvm_conform_core::snapshots::file_name;
use std::collections::HashSet;

#[test]
fn each_snapshot_belongs_to_a_case() {
    for suite in jvm_conform::SUITES {
        let mut names = HashSet::new();
        for case in suite.cases() {
            for release in [&0].into_iter().chain(case.declaration.variants) {
                let scopes = [SnapshotScope::Case, SnapshotScope::Function];
                names.extend(scopes.map(|scope| file_name(&case, *release, scope)));
            }
        }
        for file in suite.snapshots {
            assert!(names.contains(file.path), "no case of {} has {}", suite.name, file.path);
        }
    }
}
