use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::folder::Folder;

/// Ends the command even if the test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

/// Waits for a line with these words in it.
fn lines_of(pipe: impl Read + Send + 'static) -> impl Fn(&str) -> String {
    let (sender, lines): (_, Receiver<String>) = channel();
    std::thread::spawn(move || {
        BufReader::new(pipe).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    move |words| loop {
        let line = lines.recv_timeout(Duration::from_secs(60)).expect(words);
        if line.contains(words) {
            return line;
        }
    }
}

#[test]
fn a_save_rebakes_what_changed_and_a_broken_file_changes_nothing() {
    let folder = Folder::new();
    let settings = "output = 'live.nav'\nlevel.files = ['yard.obj']\n";
    folder.write("navmesh.toml", settings);
    let mut command = folder.command("bake --watch");
    let mut watcher =
        Running(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let result = lines_of(watcher.0.stdout.take().unwrap());
    let complaint = lines_of(watcher.0.stderr.take().unwrap());
    let equals_a_fresh_bake = || {
        folder.json("bake -o fresh.nav");
        assert_eq!(folder.read("live.nav"), folder.read("fresh.nav"));
    };
    result("wrote live.nav");
    equals_a_fresh_bake();

    let yard = String::from_utf8(folder.read("yard.obj")).unwrap();
    folder.write("yard.obj", format!("{yard}v 30 4 8\nv 30 4"));
    complaint("error: yard.obj: line");
    assert_eq!(folder.read("live.nav"), folder.read("fresh.nav"));

    folder.write("yard.obj", format!("{yard}v 26 4 5\nv 26 4 13\nv 34 4 5\nf -3 -2 -1\n"));
    assert!(result("wrote").contains(": 1 of "));
    equals_a_fresh_bake();

    folder.write("navmesh.toml", format!("{settings}bake.seeds = [[30, 0, 10]]"));
    result("wrote");
    equals_a_fresh_bake();
}
