//! A scratch folder with a small level in it, and ways to run the command there.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A floor 40 by 20 with a pond at x 15 to 25 and z 0 to 16, and a 6 by 6 deck 4 above its corner.
const YARD: &str = "\
o Lawn
usemtl Grass
v 0 0 0\nv 0 0 20\nv 15 0 20\nv 15 0 0\nf -4 -3 -2 -1
v 25 0 0\nv 25 0 20\nv 40 0 20\nv 40 0 0\nf -4 -3 -2 -1
v 15 0 16\nv 15 0 20\nv 25 0 20\nv 25 0 16\nf -4 -3 -2 -1
o Pond
usemtl Water
v 15 0 0\nv 15 0 16\nv 25 0 16\nv 25 0 0\nf -4 -3 -2 -1
o Deck
usemtl Wood
v 0 4 0\nv 0 4 6\nv 6 4 6\nv 6 4 0\nf -4 -3 -2 -1
";

pub(crate) struct Folder(TempDir);

impl Folder {
    /// A folder that holds `yard.obj`.
    pub(crate) fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("yard.obj", YARD);
        folder
    }

    /// A folder that also holds `yard.nav`.
    pub(crate) fn baked() -> Self {
        let folder = Self::new();
        folder.json("bake yard.obj -o yard.nav");
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in the folder, in order.
    pub(crate) fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_navmesh"));
        command.current_dir(&self.0).args(line.split_whitespace());
        command
    }

    /// Standard output and standard error of a run that must exit with `status`.
    #[track_caller]
    pub(crate) fn run(&self, line: &str, status: i32) -> (String, String) {
        let output = self.command(line).output().unwrap();
        let [out, errors] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "navmesh {line}\n{out}{errors}");
        (out, errors)
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"), 0).0).unwrap()
    }

    /// Requires an exit status, and some words on standard error.
    #[track_caller]
    pub(crate) fn complains(&self, line: &str, status: i32, words: &str) {
        let (_, errors) = self.run(line, status);
        assert!(errors.contains(words), "navmesh {line}\nshould say: {words}\nbut says: {errors}");
    }
}

#[track_caller]
pub(crate) fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    let close = value.as_f64().is_some_and(|value| (value - expected).abs() <= tolerance);
    assert!(close, "{value} is not within {tolerance} of {expected}");
}
