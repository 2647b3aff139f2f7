//! Runs programs in a temporary folder, and says what they cost.

use std::{
    io,
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use tempfile::TempDir;
use wait4::Wait4;

const CHILD: &str = "LEAFWRIGHT_BENCH_CHILD";

pub struct Cost {
    pub wall_ms: f64,
    /// Of all its threads and children, in the program and in the kernel.
    pub cpu_ms: f64,
    /// A child's peak is at least its parent's, so children make the inputs too.
    pub peak_mib: f64,
}

pub struct Folder(TempDir);

pub fn is_child() -> bool {
    std::env::var_os(CHILD).is_some()
}

pub fn is_installed(program: &str) -> bool {
    Command::new(program).arg("-h").output().is_ok()
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().expect("there is a temporary folder"))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// This program, in one of its other roles.
    pub fn again<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> Command {
        let mut command = self.program(std::env::current_exe().expect("a program has a path"));
        command.args(arguments).env(CHILD, "1");
        command
    }

    pub fn program(&self, name: impl AsRef<Path>) -> Command {
        let mut command = Command::new(name.as_ref());
        command.current_dir(self.path()).stdout(Stdio::null()).stderr(Stdio::piped());
        command
    }
}

pub fn cost(command: &mut Command) -> Cost {
    let began = Instant::now();
    let mut child = command.spawn().expect("it starts");
    let complaints = child.stderr.take().and_then(|pipe| io::read_to_string(pipe).ok());
    let used = child.wait4().expect("it ends");
    assert!(used.status.success(), "{command:?} failed: {}", complaints.unwrap_or_default());
    Cost {
        wall_ms: began.elapsed().as_secs_f64() * 1e3,
        cpu_ms: (used.rusage.utime + used.rusage.stime).as_secs_f64() * 1e3,
        peak_mib: used.rusage.maxrss as f64 / f64::from(1 << 20),
    }
}
