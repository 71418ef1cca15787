//! A folder in which to run the program.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

/// The cube [0, 2]³. Triangles 0 and 1 are at x = 0, and 2 and 3 at x = 2.
pub const CUBE: &str = "v 0 0 0\nv 0 0 2\nv 0 2 0\nv 0 2 2\nv 2 0 0\nv 2 0 2\nv 2 2 0\nv 2 2 2\n\
    f 1 2 4\nf 1 4 3\nf 5 8 6\nf 5 7 8\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n";

/// A temporary folder that holds `cube.obj`.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.write("cube.obj", CUBE);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The program with these arguments, which spaces separate.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lantern"));
        command.current_dir(&self.0).args(line.split_whitespace());
        command
    }

    /// The exit status, standard output and standard error.
    pub fn run(&self, line: &str) -> (i32, String, String) {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        (
            status.code().unwrap(),
            String::from_utf8(stdout).unwrap(),
            String::from_utf8(stderr).unwrap(),
        )
    }

    /// The output of a command that succeeds with no remark.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let (status, output, remarks) = self.run(line);
        assert_eq!((status, &*remarks), (0, ""), "{line}");
        output
    }

    /// Checks that a command fails with this in its message, and changes no file.
    #[track_caller]
    pub fn fails(&self, line: &str, message: &str) {
        let before = self.contents();
        let (status, _, remarks) = self.run(line);
        assert!(status == 2 && remarks.contains(message), "{line} gave {status} and {remarks}");
        assert!(self.contents() == before, "{line} changed a file");
    }

    fn contents(&self) -> Vec<(PathBuf, Option<Vec<u8>>)> {
        let paths = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().path());
        let mut contents: Vec<_> = paths.map(|path| (path.clone(), fs::read(path).ok())).collect();
        contents.sort();
        contents
    }
}
