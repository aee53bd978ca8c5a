//! A running viewer in a folder of its own, and just enough of a client.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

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

pub(crate) fn navmesh(folder: &TempDir) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_navmesh"));
    command.current_dir(folder);
    command
}

impl Server {
    pub(crate) fn on_a_floor() -> Self {
        Self::start(&[("floor.obj", &floor(30))])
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
