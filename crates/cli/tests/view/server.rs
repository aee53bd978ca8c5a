//! A running viewer in a folder of its own, and just enough of a client.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use detour::Vec3;
use serde_json::{Value, json};
use tempfile::TempDir;

pub(crate) struct Server {
    child: Child,
    pub(crate) folder: TempDir,
    /// Its address and port.
    pub(crate) host: String,
}

/// A floor of `width` by 30.
pub(crate) fn floor(width: u32) -> String {
    format!("usemtl Moss\nv 0 0 0\nv 0 0 30\nv {width} 0 30\nv {width} 0 0\nf 1 2 3 4\n")
}

/// A named rectangle that faces up, from its lowest corner to its highest as x and z.
pub(crate) fn slab(name: &str, [x, z, far_x, far_z]: [f32; 4], y: f32) -> String {
    format!(
        "o {name}\nv {x} {y} {z}\nv {x} {y} {far_z}\nv {far_x} {y} {far_z}\nv {far_x} {y} {z}\nf -4 -3 -2 -1\n"
    )
}

/// A wall 3 high at x = 15, from z = 0 to `end`.
pub(crate) fn wall(end: u32) -> String {
    format!("o wall\nv 15 0 0\nv 15 3 0\nv 15 3 {end}\nv 15 0 {end}\nf -4 -3 -2 -1\n")
}

pub(crate) fn obstacle(x: f32, z: f32) -> Value {
    let cylinder = json!({ "base": [x, 0.0, z], "radius": 1.0, "height": 2.0 });
    json!({ "shape": { "cylinder": cylinder }, "effect": "obstacle", "margin": 0.0 })
}

pub(crate) fn push(list: &mut Value, item: Value) {
    list.as_array_mut().unwrap().push(item);
}

/// A buffer of points.
pub(crate) fn points(bytes: &[u8]) -> Vec<Vec3> {
    let numbers: Vec<_> =
        bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)).collect();
    numbers.chunks(3).map(Vec3::from_slice).collect()
}

#[track_caller]
pub(crate) fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    let close = value.as_f64().is_some_and(|value| (value - expected).abs() <= tolerance);
    assert!(close, "{value} is not within {tolerance} of {expected}");
}

pub(crate) fn navmesh(folder: &TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_navmesh"));
    command.current_dir(folder);
    command
}

impl Server {
    pub(crate) fn on_a_floor() -> Self {
        Self::start(&[("floor.obj", &floor(30))])
    }

    /// The citadel with its settings file, for the profile `human`.
    pub(crate) fn on_the_citadel() -> Self {
        let server = Self::start(&[
            ("citadel.toml", include_str!("../../../../assets/citadel.toml")),
            ("citadel.obj", include_str!("../../../../assets/citadel.obj")),
        ]);
        server.ask("profile", json!({ "name": "human" }));
        server.status();
        server
    }

    /// Writes the files, and opens the first.
    pub(crate) fn start(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        let flags = ["view", "--no-open", "--json", files[0].0];
        let child = navmesh(&folder).args(flags).stdout(Stdio::piped()).spawn().unwrap();
        let mut server = Self { child, folder, host: String::new() };
        let mut line = String::new();
        BufReader::new(server.child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let listening: Value = serde_json::from_str(&line).unwrap();
        server.host = listening["url"].as_str().unwrap().split('/').nth(2).unwrap().to_owned();
        server
    }

    pub(crate) fn save(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join(name), bytes).unwrap();
    }

    /// Sends a request line with headers, and a body. Gives the status and the body.
    pub(crate) fn send(&self, head: &str, body: &str) -> (u16, Vec<u8>) {
        let (mut stream, mut bytes) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        write!(stream, "{head}\r\nConnection: close\r\n\r\n{body}").unwrap();
        stream.read_to_end(&mut bytes).unwrap();
        let body = bytes.windows(4).position(|four| four == b"\r\n\r\n").unwrap() + 4;
        (str::from_utf8(&bytes[9..12]).unwrap().parse().unwrap(), bytes.split_off(body))
    }

    pub(crate) fn get(&self, path: &str) -> (u16, Vec<u8>) {
        self.send(&format!("GET {path} HTTP/1.1\r\nHost: {}", self.host), "")
    }

    /// The value and the buffers of an answer, or the reason for a refusal.
    pub(crate) fn try_ask(&self, name: &str, body: &Value) -> Result<(Value, Vec<u8>), String> {
        let (host, body) = (&self.host, body.to_string());
        let length = body.len();
        let head = format!("POST /api/{name} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {length}");
        let (status, bytes) = self.send(&head, &body);
        if status != 200 {
            return Err(String::from_utf8(bytes).unwrap());
        }
        let end = 4 + u32::from_le_bytes(bytes[..4].try_into().unwrap()) as usize;
        let mut head: Value = serde_json::from_slice(&bytes[4..end]).unwrap();
        let length = head["buffers"]["file"][1].as_u64().map_or(bytes.len() - end, |n| n as usize);
        Ok((head["value"].take(), bytes[end..][..length].to_vec()))
    }

    pub(crate) fn ask(&self, name: &str, body: Value) -> Value {
        self.try_ask(name, &body).unwrap().0
    }

    /// Changes the settings as the page does, and does not wait for the bake.
    pub(crate) fn edit(&self, change: impl FnOnce(&mut Value)) -> Value {
        let from = self.ask("status", json!({}))["recipe"].take();
        let mut to = from.clone();
        change(&mut to["settings"]);
        self.ask("edit", json!({ "from": from, "to": to }))
    }

    /// Takes back what an edit has answered. Undoing this answer is a redo.
    pub(crate) fn undo(&self, edit: &Value) -> Value {
        self.ask(
            "edit",
            json!({ "from": edit["after"], "to": edit["before"], "on_conflict": "keep" }),
        )
    }

    /// A file's name and warnings, and its bytes.
    pub(crate) fn download(&self, extension: &str) -> (Value, Vec<u8>) {
        self.try_ask("download", &json!({ "extension": extension })).unwrap()
    }

    /// The first status without a bake running that `is_wanted`.
    pub(crate) fn status_when(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let mut status = self.ask("status", json!({}));
        while !(status["progress"].is_null() && is_wanted(&status)) {
            let next = self.ask("status", json!({ "seen": status["versions"]["any"] }));
            assert!(next != status || !next["progress"].is_null(), "nothing happens: {next}");
            status = next;
        }
        status
    }

    pub(crate) fn status(&self) -> Value {
        self.status_when(|_| true)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}
