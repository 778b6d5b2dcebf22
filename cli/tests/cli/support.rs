//! What the tests of the command line share, such as a real JDK and a scripted one.

use jvm_conform_jdk::{Cache, Jdk};
use serde_json::Value;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// A declarative case that passes on any JDK.
pub const CASE: &str = "instrumentation::splicing::no_transformer_changes_nothing";

pub static REAL_JDK: LazyLock<PathBuf> =
    LazyLock::new(|| jvm_conform_core::trials::jdk_for_tests().unwrap());

/// A JDK whose `java` is the real one, except that a guest's launch runs the script that
/// `-Dscript=` names. One such JDK serves all tests, so that it is probed once.
static STAND_IN_JDK: LazyLock<PathBuf> = LazyLock::new(|| {
    let name = format!("stand-in {}", REAL_JDK.display().to_string().replace(['/', ':', '='], "-"));
    let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let draft = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    make_stand_in(
        draft.path(),
        r#"case "$1 $*" in -Dscript=*conform.Main*) . "${1#-Dscript=}"; exit;; esac"#,
    );
    // Fails if another test process was first.
    let _ = fs::rename(draft.path(), &home);
    home
});

/// A JDK whose `java` runs `prelude` and then the real one, which it knows as `$real`.
pub fn make_stand_in(home: &Path, prelude: &str) {
    let real = REAL_JDK.join("bin/java");
    let real = shell_words::quote(real.to_str().unwrap());
    write_script(&home.join("bin/java"), &format!("real={real}\n{prelude}\nexec \"$real\" \"$@\""));
    let _ = symlink(REAL_JDK.join("bin/javac"), home.join("bin/javac"));
}

pub fn write_script(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    // Another process writes it, since a fork here would inherit it open and make it busy.
    let written = Command::new("sh")
        .args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" > "$0""#])
        .arg(path)
        .arg(text)
        .status();
    assert!(written.unwrap().success());
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

/// Compiles `libmine.so` in the sandbox.
pub fn build_agent(sandbox: &Sandbox, source: &str) {
    fs::write(sandbox.path("agent.c"), source).unwrap();
    let headers = ["include", "include/linux", "include/darwin"];
    let mut cc = Command::new("cc");
    cc.args(headers.map(|folder| format!("-I{}", REAL_JDK.join(folder).display())));
    cc.args(["-shared", "-fPIC", "-O2", "-g", "agent.c", "-o", "libmine.so"]);
    ran(cc.current_dir(sandbox.path(""))).expect(0, &[]);
}

pub fn real_release() -> u32 {
    Jdk::open(&REAL_JDK, &Cache::at(&shared_cache()).unwrap()).unwrap().version.release()
}

pub fn shared_cache() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache é")
}

pub struct Sandbox(tempfile::TempDir);

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("it's é $(false) ").tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The binary, run in the sandbox with the real JDK as `JAVA_HOME`.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jvm-conform"));
        command
            .args(arguments)
            .current_dir(&self.0)
            .env("JAVA_HOME", &*REAL_JDK)
            .env_remove("CLICOLOR_FORCE");
        command.env("JVM_CONFORM_CACHE", shared_cache());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        ran(&mut self.command(arguments))
    }

    /// `run`, with `script` in place of each guest's JVM. The script has the sandbox as `$box`.
    pub fn stand_in(&self, script: &str, arguments: &[&str]) -> Command {
        let sandbox = shell_words::quote(self.0.path().to_str().unwrap());
        fs::write(self.path("script"), format!("box={sandbox}\n{script}\n")).unwrap();
        let mut command = self.command(&["run", "--json", "results.json", "--jdk"]);
        command
            .arg(&*STAND_IN_JDK)
            .arg(format!("--vm-option=-Dscript={}", self.path("script").display()));
        command.args(arguments);
        command
    }

    pub fn result_file(&self) -> Value {
        serde_json::from_slice(&fs::read(self.path("results.json")).unwrap()).unwrap()
    }

    pub fn first_result(&self) -> Value {
        self.result_file()["results"][0].clone()
    }
}

pub fn ran(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: output.status.code().unwrap(), stdout, stderr }
}

impl Ran {
    #[track_caller]
    pub fn expect(self, code: i32, parts: &[&str]) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.code, code, "{all}");
        parts.iter().for_each(|part| assert!(all.contains(part), "no {part:?} in:\n{all}"));
        self
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !holds() {
        assert!(Instant::now() < deadline, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
