//! Turns the builds on which a defect was and was not seen into a requirement.

use jvm_conform_case::Version;

/// Takes builds in the order of their versions. Within a release, a build that was not tried
/// counts as affected if a neighbour is. So does a release that was not tried.
pub fn fitting(seen: &[(Version, bool)]) -> String {
    let (mut ranges, mut start) = (Vec::new(), 0);
    for run in seen.chunk_by(|a, b| a.1 == b.1) {
        let (before, after) = (seen[..start].last(), seen.get(start + run.len()));
        start += run.len();
        let ((first, is_affected), (last, _)) = (&run[0], &run[run.len() - 1]);
        if !is_affected {
            continue;
        }
        let bound = |sound: &Version, affected: &Version| match sound.release() {
            release if release == affected.release() => sound.to_string(),
            release => release.to_string(),
        };
        let lower = before.map(|(sound, _)| format!("jdk > {}", bound(sound, first)));
        let upper = after.map(|(sound, _)| format!("jdk < {}", bound(sound, last)));
        let parts: Vec<String> = lower.into_iter().chain(upper).collect();
        ranges.push(if parts.is_empty() {
            format!("jdk >= {}", first.release())
        } else {
            parts.join(" & ")
        });
    }
    ranges.join(" | ")
}

#[test]
fn a_backport_gives_each_release_its_own_bound() {
    let fit = |builds: &str| {
        let build = |text: &str| (text[1..].parse().unwrap(), text.starts_with('-'));
        fitting(&builds.split(' ').map(build).collect::<Vec<_>>())
    };
    assert_eq!(
        fit("+8.0.472 -11.0.1 -11.0.23 +11.0.25 -17.0.3 +17.0.13 -20.0.2 +21.0.0"),
        "jdk > 8 & jdk < 11.0.25 | jdk > 11 & jdk < 17.0.13 | jdk > 17 & jdk < 21"
    );
    assert_eq!(fit("+8.0.412 -8.0.472 -9.0.7"), "jdk > 8.0.412");
    assert_eq!(fit("-21.0.0 -28.0.0"), "jdk >= 21");
    assert_eq!(fit("+21.0.0"), "");
}
