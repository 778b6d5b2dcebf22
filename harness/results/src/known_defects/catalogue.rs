//! Each defect once, with the builds that have it and those that fix it. No JVM is asked.

use super::declared_build::DeclaredBuild;
use super::note_digest;
use super::{Defect, KnownDefects, Measured, Need, VmVariant};
use crate::Mention;
use jvm_conform_base::{Case, Condition, Setup, Suite, Version};
use jvm_conform_jdk::{OLDEST_RELEASE, VmInfo};
use jvm_conform_requires::Requirement;
use std::collections::{BTreeMap, BTreeSet};

/// Whether vendors give a release updates for years. From 17 on, that is each fourth one.
pub fn is_long_term(release: u32) -> bool {
    [8, 11].contains(&release) || release >= 17 && (release - 17).is_multiple_of(4)
}

/// From the gravest to the slightest.
pub struct Catalogue {
    /// Each defect once.
    pub defects: Vec<Catalogued>,
    /// The builds on which their bounds were measured.
    pub measured: Measured,
    /// How many cases the suites have.
    pub cases: usize,
}

/// All entries with one id. Without ids, those with one bug id, or else with one note.
pub struct Catalogued {
    /// What it is, as its gravest entry says.
    pub about: Mention,
    /// What it is in one line: an entry's title, or else its note.
    pub title: String,
    /// What a program must use to meet it.
    pub needs: Vec<Need>,
    /// Whether some entry says what it needs.
    pub has_needs: bool,
    /// How to avoid it without another JDK.
    pub workaround: Option<String>,
    /// As the entries name them.
    pub cases: Vec<String>,
    /// The functions, events and flags that it concerns.
    pub covers: BTreeSet<String>,
    /// The conditions of the first entry, if no entry does without.
    pub under: Vec<String>,
    /// The kind of VM that it needs, if ordinary builds do not have it.
    pub only_on: Option<VmVariant>,
    /// Whether a sweep holds it against the measured builds.
    pub is_swept: bool,
    /// The releases in which some build has it.
    pub releases: Vec<u32>,
    /// The first build without it in each of those that has one, and each release that ends it.
    pub fixes: Vec<Fix>,
    /// A build has it if one of these is possible there.
    ways: Vec<Way>,
    /// The notes of all its entries, by which older result files know it.
    notes: BTreeSet<String>,
    former_notes: BTreeSet<String>,
    searchable: String,
    entry: usize,
    /// The newest release of which anything is known.
    last_release: u32,
}

/// Some cases in which a defect shows.
pub struct Way {
    /// That of the entry, with what the cases and the conditions need.
    builds: Requirement,
    /// Their whole names.
    pub cases: Vec<String>,
    /// The conditions that it needs there.
    pub under: Vec<String>,
    /// Whether it shows there only at times.
    pub is_intermittent: bool,
    /// Whether the entry's name of a case starts with `*`.
    pub is_in_any_suite: bool,
}

/// A build that no longer has a defect.
pub struct Fix {
    /// An update, or a bare release.
    pub build: Version,
    /// Whether this build was seen without the defect.
    pub is_measured: bool,
    /// The measured build before it, if that has the defect. The fix came between the two.
    pub last_seen: Option<Version>,
}

impl Catalogue {
    /// The defects of a list, with the cases of these suites.
    pub fn of_suites(list: &KnownDefects, suites: &[&'static Suite]) -> Self {
        let cases = Vec::from_iter(suites.iter().flat_map(|suite| suite.cases()));
        Self::of(list, &cases, Measured::of(suites))
    }

    /// The defects of a list, with these cases.
    pub fn of(list: &KnownDefects, cases: &[Case], measured: Measured) -> Self {
        let mut defects: Vec<Catalogued> = Vec::new();
        for listed in list.iter() {
            let same = defects.iter().position(|defect| defect.is_that_of(listed));
            let index = same.unwrap_or_else(|| {
                defects.push(Catalogued::new(listed));
                defects.len() - 1
            });
            defects[index].add(listed, cases);
        }
        defects.sort_by_key(Catalogued::rank);
        Self { defects, measured, cases: cases.len() }
    }

    /// Works out each defect's releases and fixes, which is slow, and which `diff` does not need.
    pub fn with_history(mut self) -> Self {
        self.defects.iter_mut().for_each(|defect| defect.trace(&self.measured));
        self.defects.sort_by_key(Catalogued::rank);
        self
    }

    /// The defect that shows in this way.
    pub fn of_way(&self, way: &Defect) -> Option<&Catalogued> {
        self.defects.iter().find(|defect| defect.is_that_of(way))
    }

    /// The defect that a result names, also in a file of an older release.
    pub fn find(&self, mention: &Mention) -> Option<&Catalogued> {
        self.defects.iter().find(|defect| defect.is(mention)).or_else(|| {
            let digest = mention.id.is_none().then(|| note_digest(&mention.note))?;
            self.defects.iter().find(|defect| defect.former_notes.contains(&digest))
        })
    }
}

impl Catalogued {
    fn new(listed: &Defect) -> Self {
        Self {
            about: listed.mention(),
            title: listed.mention().note,
            needs: Vec::new(),
            has_needs: false,
            workaround: None,
            cases: Vec::new(),
            covers: BTreeSet::new(),
            under: listed.under.clone(),
            only_on: None,
            is_swept: false,
            releases: Vec::new(),
            fixes: Vec::new(),
            ways: Vec::new(),
            notes: BTreeSet::new(),
            former_notes: BTreeSet::new(),
            searchable: String::new(),
            entry: listed.entry,
            last_release: OLDEST_RELEASE,
        }
    }

    /// The worst first, and those of other VMs after the others of their harm.
    fn rank(&self) -> impl Ord + use<> {
        (self.about.harm.is_none(), self.about.harm, self.only_on.is_some())
    }

    fn is_that_of(&self, listed: &Defect) -> bool {
        let has_name = listed.id.is_some() || listed.bug.is_some() || listed.note.is_some();
        self.entry == listed.entry || has_name && self.is(&listed.mention())
    }

    fn is(&self, mention: &Mention) -> bool {
        match (&mention.id, &mention.bug) {
            (Some(_), _) => self.about.id == mention.id,
            (None, Some(_)) => self.about.bug == mention.bug,
            (None, None) => self.notes.contains(&mention.note),
        }
    }

    fn add(&mut self, listed: &Defect, cases: &[Case]) {
        let (about, intermittent) = (listed.mention(), self.about.intermittent);
        let words = format!("{about} {} {}", about.breaks.as_deref().unwrap_or(""), listed.symptom);
        self.notes.insert(about.note.clone());
        if let Some(title) = &listed.title {
            self.title.clone_from(title);
        }
        if let Some(needs) = &listed.needs {
            (self.needs, self.has_needs) = (needs.clone(), true);
        }
        self.workaround = self.workaround.take().or(listed.workaround.clone());
        self.former_notes.extend(listed.former_notes.iter().cloned());
        if about.harm.is_some_and(|harm| self.about.harm.is_none_or(|known| harm < known)) {
            self.about = Mention { id: self.about.id.take(), ..about };
        }
        self.about.intermittent = intermittent && listed.intermittent;
        self.under.retain(|_| !listed.under.is_empty());
        self.is_swept |= listed.is_built_in && listed.under.is_empty();
        if !self.cases.contains(&listed.case) {
            self.cases.push(listed.case.clone());
        }
        let named = Vec::from_iter(cases.iter().filter(|case| listed.names(&case.name)));
        // What shows in a whole topic is not about all that the topic covers.
        let is_about = |item: &&String| !listed.case.contains('*') || words.contains(*item);
        self.covers.extend(named.iter().flat_map(|it| &it.setup.covers).filter(is_about).cloned());
        let mut needs: BTreeMap<&[String], Vec<String>> = BTreeMap::new();
        for case in &named {
            needs.entry(&case.setup.requires).or_default().push(case.name.clone());
        }
        // A user's entry may name a case that is gone.
        needs.extend(named.is_empty().then(|| (&[][..], vec![listed.case.clone()])));
        let mut conditions = Setup::default();
        listed
            .under
            .iter()
            .filter_map(|it| Condition::named(it))
            .for_each(|it| it.apply(&mut conditions));
        for (own, cases) in needs {
            let parts = own.iter().chain(&conditions.requires).filter_map(|text| text.parse().ok());
            self.ways.push(Way {
                // The entry's own part rules most builds out, so it is asked first.
                builds: Requirement::All(
                    [listed.builds.clone()].into_iter().chain(parts).collect(),
                ),
                cases,
                under: listed.under.clone(),
                is_intermittent: listed.intermittent,
                is_in_any_suite: listed.case.starts_with('*'),
            });
        }
        self.searchable +=
            &format!("{words} {} {} {} ", listed.identity(), listed.case, listed.under.join(" "));
        let places = listed.frames.0.iter().chain(&listed.without_symbols.0).flatten();
        let needs = listed.needs.iter().flatten().map(Need::to_string);
        self.searchable
            .extend(places.chain(&listed.title).cloned().chain(needs).map(|it| it + " "));
    }

    pub(super) fn may_be_in(&self, version: &Version, variant: Option<VmVariant>) -> bool {
        self.ways.iter().any(|way| DeclaredBuild { version, variant }.may_meet(&way.builds))
    }

    /// Those that are possible on a build. One that does not name its VM is taken for HotSpot.
    pub fn ways_on(&self, version: &Version, vm: Option<&VmInfo>) -> Vec<&Way> {
        let name = vm.map(VmInfo::to_string).unwrap_or_default();
        let build = DeclaredBuild { version: &version.update(), variant: VmVariant::named(&name) };
        self.ways.iter().filter(|way| build.may_meet(&way.builds)).collect()
    }

    /// Between the bounds of its requirements nothing changes, so only those are looked at.
    fn trace(&mut self, measured: &Measured) {
        let bounds = Vec::from_iter(self.ways.iter().flat_map(|way| way.builds.bounds()));
        let newest = bounds.iter().copied().chain(measured.newest()).map(Version::release).max();
        self.last_release = newest.unwrap_or(OLDEST_RELEASE).min(Version::LAST_RELEASE);
        let releases = OLDEST_RELEASE..=self.last_release;
        let mut points = BTreeSet::from_iter(releases.map(|it| Version::of_release(it).update()));
        points.extend(bounds.iter().flat_map(|bound| [bound.update(), bound.successor().update()]));
        points.retain(|point| point.release() >= OLDEST_RELEASE && Some(point.release()) <= newest);
        let has_any = |variant: &Option<VmVariant>| {
            points.iter().any(|point| self.may_be_in(point, *variant))
        };
        let variants =
            [VmVariant::Zero, VmVariant::Debug, VmVariant::OpenJ9, VmVariant::Graal].map(Some);
        self.only_on = [None].into_iter().chain(variants).find(has_any).flatten();
        // Only one build of each has been tried.
        self.is_swept &= matches!(self.only_on, None | Some(VmVariant::Zero));
        let has_it = |version: &Version| self.may_be_in(version, self.only_on);
        let (mut releases, mut fixes, mut had_it) = (Vec::new(), Vec::new(), false);
        for line in Vec::from_iter(points).chunk_by(|a, b| a.release() == b.release()) {
            let (release, last) = (line[0].release(), line.iter().rposition(has_it));
            releases.extend(last.map(|_| release));
            let build = match last {
                Some(last) => line.get(last + 1).cloned(),
                None => had_it.then(|| Version::of_release(release)),
            };
            fixes.extend(build.map(|build| {
                let before = measured.iter().rfind(|it| it.compare_with_bound(&build).is_lt());
                let last_seen = before.filter(|it| self.is_swept && has_it(it)).cloned();
                Fix { is_measured: self.is_swept && measured.has(&build), last_seen, build }
            }));
            had_it = last.is_some();
        }
        (self.releases, self.fixes) = (releases, fixes);
    }

    /// A bare release stands for all its builds.
    pub fn affects(&self, version: &Version) -> bool {
        self.only_on.is_none()
            && (self.may_be_in(&version.update(), None)
                || version.is_bare() && self.releases.contains(&version.release()))
    }

    /// Like [`Self::affects`], for a build of another VM if one is named.
    pub fn affects_variant(&self, version: &Version, variant: Option<VmVariant>) -> bool {
        match variant {
            None => self.affects(version),
            _ => self.may_be_in(&version.update(), variant),
        }
    }

    /// The nearest later build without it.
    pub fn fix_for(&self, version: &Version) -> Option<&Fix> {
        self.fixes.iter().find(|fix| fix.build.update() > version.update())
    }

    /// The oldest later build without it, in the same release or in a long-term one.
    pub fn lasting_fix_for(&self, version: &Version) -> Option<Version> {
        let bounds = self.fixes.iter().map(|fix| fix.build.clone());
        let builds =
            (version.release() + 1..=self.last_release).map(Version::of_release).chain(bounds);
        let is_fit = |build: &Version| {
            build.update() > version.update()
                && (build.release() == version.release() || is_long_term(build.release()))
                && !self.may_be_in(&build.update(), self.only_on)
        };
        builds.filter(is_fit).min_by_key(Version::update)
    }

    /// The last build that has it before this one, or this one itself, or else the first later one.
    pub fn nearest_affected(&self, version: &Version) -> Option<Version> {
        let bounds = self.ways.iter().flat_map(|way| way.builds.bounds());
        let points = (bounds.flat_map(|bound| [bound.update(), bound.successor().update()]))
            .chain(self.releases.iter().map(|it| Version::of_release(*it).update()))
            .chain([version.update()]);
        let points = BTreeSet::from_iter(points.filter(|it| self.may_be_in(it, self.only_on)));
        points.range(..=version.update()).next_back().or(points.first()).cloned()
    }

    /// Whether this way of it is possible on a build.
    pub fn has_way_on(&self, way: &Defect, version: &Version) -> bool {
        DeclaredBuild { version, variant: self.only_on }.may_meet(&way.builds)
    }

    /// Whatever the case of the letters.
    pub fn mentions(&self, word: &str) -> bool {
        let word = word.to_lowercase();
        let harm = self.about.harm.map(|harm| harm.name().to_owned());
        let mut texts = self.covers.iter().chain([&self.searchable]).chain(&harm);
        texts.any(|text| text.to_lowercase().contains(&word))
    }
}
