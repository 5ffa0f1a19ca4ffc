//! A run that goes on while a test acts.

use std::fs::{self, File};
use std::process::{Child, Command};

use dayshift_testing::eventually;
use tempfile::NamedTempFile;

/// It is killed when this is dropped.
pub struct Runner {
    child: Child,
    output: NamedTempFile,
}

impl Runner {
    pub fn start(command: &mut Command) -> Self {
        let output = NamedTempFile::new().unwrap();
        let open = || File::options().append(true).open(output.path()).unwrap();
        let child = command.stdout(open()).stderr(open()).spawn().unwrap();
        Self { child, output }
    }

    /// All that it has printed so far.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.output.path()).unwrap()).into_owned()
    }

    #[track_caller]
    pub fn until_it_says(&self, text: &str) {
        eventually(|| self.output().contains(text));
    }

    /// Waits until `count` TODOs' work is finished, and is with the thread that lands it.
    #[track_caller]
    pub fn until_queued(&self, count: usize) {
        eventually(|| self.output().matches(r#""type":"queued""#).count() >= count);
    }

    pub fn signal(&self, name: &str) {
        let line = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }

    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    /// Waits for its end, which must come with `code`, or by a signal if that is none.
    #[track_caller]
    pub fn ends_with(mut self, code: Option<i32>) -> String {
        eventually(|| self.has_ended());
        assert_eq!(self.child.wait().unwrap().code(), code);
        self.output()
    }

    #[track_caller]
    pub fn succeeds(self) -> String {
        self.ends_with(Some(0))
    }

    #[track_caller]
    pub fn fails(self) -> String {
        self.ends_with(Some(1))
    }

    /// Asks it to end at once, and waits for that.
    #[track_caller]
    pub fn terminate(mut self) -> String {
        self.signal("TERM");
        eventually(|| self.has_ended());
        assert!(self.child.wait().unwrap().code().is_some());
        self.output()
    }

    pub fn kill(self) {
        drop(self);
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            let _ = std::io::Write::write_all(&mut std::io::stderr(), self.output().as_bytes());
        }
    }
}
