//! Whom the server answers, and with what.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::server::{Server, navmesh};

#[test]
fn only_the_viewers_own_page_is_answered() {
    let server = Server::on_a_floor();
    assert!(server.host.starts_with("127.0.0.1:"));
    let status = |headers: &str| server.send(&format!("POST /api/about HTTP/1.1{headers}"), "").0;
    let own = format!("\r\nHost: {}", server.host);
    assert_eq!(status(&format!("{own}\r\nOrigin: http://{}", server.host)), 200);
    assert_eq!(status("\r\nHost: localhost:8000\r\nOrigin: http://localhost:8000"), 200);
    for host in ["", "\r\nHost: example.test", "\r\nHost: localhost.example.test:80"] {
        assert_eq!(status(host), 403, "{host}");
    }
    for origin in ["http://example.test", "null", "http://127.0.0.1:1"] {
        assert_eq!(status(&format!("{own}\r\nOrigin: {origin}")), 403, "{origin}");
    }
    assert_eq!(server.get("/api/about").0, 405);
}

#[test]
fn the_whole_page_is_served_and_no_file_on_disk() {
    fn check_folder(server: &Server, folder: &Path, address: &str) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let address = format!("{address}/{}", path.file_name().unwrap().display());
            if path.is_dir() {
                check_folder(server, &path, &address);
            } else if !address.ends_with(".d.ts") {
                let is_served = server.get(&address) == (200, fs::read(&path).unwrap());
                assert!(is_served, "{address} is missing from src/view/page.rs");
            }
        }
    }
    let server = Server::on_a_floor();
    check_folder(&server, &Path::new(env!("CARGO_MANIFEST_DIR")).join("viewer/page"), "");
    for path in ["/floor.obj", "/../package.json", "/vendor/../main.js", "//main.js"] {
        assert_eq!(server.get(path).0, 404, "{path}");
    }
}

#[test]
fn large_and_malformed_requests_are_refused_and_the_server_goes_on() {
    let server = Server::on_a_floor();
    let post = format!("POST /api/recipe HTTP/1.1\r\nHost: {}", server.host);
    let status = |header: &str| server.send(&format!("{post}\r\n{header}"), "").0;
    assert_eq!(status("Content-Length: 4194305"), 413);
    assert_eq!(status("Content-Length: 9000000000000000000"), 413);
    assert_eq!(status("Content-Length: -1"), 400);
    assert_eq!(status("Transfer-Encoding: chunked"), 411);
    assert_eq!(status(&format!("Cookie: {}", "a".repeat(70_000))), 431);
    assert_eq!(server.send("no request", "").0, 400);

    server.status();
    for point in [json!([1e39, 0, 0]), json!([3e38, 3e38, -3e38]), json!("here")] {
        let body = json!({ "point": point, "from": point, "to": [1, 0, 1], "order": "go" });
        for name in ["inspect", "path", "ray", "walls", "crowd", "stage", "recipe"] {
            assert!(server.try_ask(name, &body).is_err(), "{name} took {point}");
        }
    }
    let crowd = json!({ "order": "add", "point": [9, 0, 9], "count": 10_001, "speed": 1 });
    assert!(server.try_ask("crowd", &crowd).unwrap_err().contains("10000 agents at most"));
    assert_eq!(server.status()["mesh"]["islands"], 1);
}

#[test]
fn a_busy_port_or_a_missing_file_is_a_clear_error() {
    let server = Server::on_a_floor();
    let port = server.host.rsplit(':').next().unwrap();
    let cases =
        [("floor.obj", port, format!("port {port} is in use")), ("no.obj", "0", "no.obj".into())];
    for (file, port, message) in cases {
        let output =
            navmesh(&server.folder).args(["view", file, "--no-open", "--port", port]).output();
        let output = output.unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(&message), "{output:?}");
    }
}
