//! What a result file lacks, so that no report of it is green and its exit code is not 0.

use crate::{Grid, HuntRecord, ResultFile, RunRecord, Verdict};

/// The exit code for results that cannot tell.
const INCOMPLETE: u8 = 2;

struct Gap {
    text: String,
    kind: Kind,
}

enum Kind {
    /// A failure that was found counts for more, as after `--fail-fast`.
    Unfinished,
    MissingShard,
    /// With `--deny skip`, that is a failure.
    AllSkipped,
}

impl ResultFile {
    /// What the file lacks: cases that did not run, a shard, or any verdict on one of its JDKs.
    pub fn gaps(&self) -> Vec<String> {
        self.find_gaps().into_iter().map(|gap| gap.text).collect()
    }

    fn find_gaps(&self) -> Vec<Gap> {
        let not_run = (self.not_run > 0).then(|| format!("{} not run", self.not_run));
        let hunts = self.hunts.iter().filter_map(hunt_gap);
        let unfinished = not_run.into_iter().chain(self.emptiness()).chain(hunts);
        // A shard's own reports are not meant to have its siblings.
        let shards = self.missing_shards().into_iter().filter(|_| !self.is_fresh);
        let shards = shards.map(|shard| format!("missing: {shard}"));
        (unfinished.map(|text| Gap { text, kind: Kind::Unfinished }))
            .chain(shards.map(|text| Gap { text, kind: Kind::MissingShard }))
            .chain(self.all_skipped().into_iter().map(|text| Gap { text, kind: Kind::AllSkipped }))
            .collect()
    }

    /// A shard may be dealt no case, and `--rerun-failed` may have nothing to do.
    fn emptiness(&self) -> Option<String> {
        let is_explained = self.not_run > 0
            || !self.hunts.is_empty()
            || !self.shards.is_empty()
            || self.runs.iter().any(RunRecord::is_rerun);
        (self.results.is_empty() && !is_explained).then(|| "there are no results".to_owned())
    }

    fn all_skipped(&self) -> Vec<String> {
        let elsewhere = Vec::from_iter(self.shards.iter().flat_map(|it| &it.checked_elsewhere));
        let mut jdks = Grid::of(self).jdks;
        jdks.retain(|jdk| jdk.results.iter().all(|result| result.verdict == Verdict::Skip));
        jdks.retain(|jdk| elsewhere.iter().all(|home| *home != jdk.home));
        let text = |label| format!("nothing was checked on JDK {label}: each case was skipped");
        jdks.into_iter().map(|jdk| text(jdk.label)).collect()
    }

    /// The highest exit code of any result, or 2 for results that cannot tell.
    pub fn exit_code(&self, denied: &[Verdict]) -> u8 {
        let code = self.results.iter().map(|it| it.verdict.exit_code(denied)).max().unwrap_or(0);
        let counts = |gap: &Gap| match gap.kind {
            Kind::Unfinished => code == 0,
            Kind::MissingShard => true,
            Kind::AllSkipped => !denied.contains(&Verdict::Skip),
        };
        if self.find_gaps().iter().any(counts) { INCOMPLETE } else { code }
    }
}

fn hunt_gap(hunt: &HuntRecord) -> Option<String> {
    let HuntRecord { jdk_version, seconds, trials, .. } = hunt;
    let what = if hunt.is_cut_short {
        format!("was cut short after {seconds:.0} s")
    } else if *trials == 0 {
        "had no trial that came to a verdict; give it more --time".to_owned()
    } else if hunt.is_inconclusive() {
        let (undecided, planned) = hunt.undecided();
        format!("is inconclusive: {undecided} of {planned} trials hung, would hang or did not end")
    } else {
        return None;
    };
    Some(format!("the hunt on JDK {jdk_version} {what}"))
}
