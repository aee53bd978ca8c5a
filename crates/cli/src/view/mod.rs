//! The server behind `navmesh view`.
//!
//! The page, in `viewer/page`, only draws and asks. A [`Session`] keeps the level and the last good
//! mesh and bakes in the background; [`api`] answers the page's questions from it.

mod api;
mod download;
mod http;
mod opened;
mod page;
mod parcel;
mod probes;
mod recipe;
mod session;
mod shown;
mod throng;

use std::net::TcpListener;
use std::sync::Mutex;
use std::thread;

use anyhow::Result;

use http::{Request, Response};
pub(crate) use opened::Inputs;
use session::Session;
use throng::Throng;

/// All that the page can see and change.
pub(crate) struct Viewer {
    session: Session,
    throng: Mutex<Throng>,
}

impl Viewer {
    /// Reads the files. A level that does not bake is no failure, since the page helps to see why.
    pub(crate) fn open(inputs: Inputs) -> Result<Self> {
        Ok(Self { session: Session::open(inputs)?, throng: Mutex::default() })
    }

    /// Runs until the process is interrupted.
    pub(crate) fn serve(&self, listener: &TcpListener) {
        thread::scope(|scope| {
            scope.spawn(|| self.session.keep_baking());
            scope.spawn(|| self.session.keep_watching());
            http::serve(listener, |request| self.answer(request));
        });
    }

    fn answer(&self, request: &Request) -> Response {
        match (request.method.as_str(), request.path.strip_prefix("/api/")) {
            // Only a POST, since browsers say where each of those comes from.
            ("POST", Some(name)) => match api::answer(self, name, &request.body) {
                Ok(Some(parcel)) => Response::new("application/octet-stream", parcel.into_bytes()),
                Ok(None) => Response::not_found(),
                Err(error) => Response::refusal("400 Bad Request", format!("{error:#}")),
            },
            ("GET", None) => page::file(&request.path).unwrap_or_else(Response::not_found),
            _ => Response::refusal("405 Method Not Allowed", "GET the page, or POST to /api/"),
        }
    }
}
