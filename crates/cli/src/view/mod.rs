//! The server behind `navmesh view`.
//!
//! The page, in `viewer/page`, only draws and asks. A [`Session`] keeps the level and the last good
//! mesh and bakes in the background; [`api`] answers the page's requests from it.

mod api;
mod bake_config;
mod binary_response;
mod displayed_mesh;
mod download;
mod http;
mod loaded_files;
mod page;
mod queries;
mod session;
mod viewer_crowd;

use std::net::TcpListener;
use std::sync::Mutex;
use std::thread;

use anyhow::Result;

use http::{Request, Response};
pub(crate) use loaded_files::Inputs;
use session::Session;
use viewer_crowd::ViewerCrowd;

/// All that the page can see and change.
pub(crate) struct Viewer {
    session: Session,
    crowd: Mutex<ViewerCrowd>,
}

impl Viewer {
    /// Reads the files. A level that does not bake is no failure, since the page helps to see why.
    pub(crate) fn open(inputs: Inputs) -> Result<Self> {
        Ok(Self { session: Session::open(inputs)?, crowd: Mutex::default() })
    }

    /// Runs until the process is interrupted.
    pub(crate) fn serve(&self, listener: &TcpListener) {
        thread::scope(|scope| {
            scope.spawn(|| self.session.bake_loop());
            scope.spawn(|| self.session.watch_loop());
            http::serve(listener, |request| self.answer(request));
        });
    }

    fn answer(&self, request: &Request) -> Response {
        match (request.method.as_str(), request.path.strip_prefix("/api/")) {
            // Only a POST, since browsers say where each of those comes from.
            ("POST", Some(name)) => match api::answer(self, name, &request.body) {
                Ok(Some(response)) => {
                    Response::new("application/octet-stream", response.into_bytes())
                }
                Ok(None) => Response::not_found(),
                Err(error) => Response::error("400 Bad Request", format!("{error:#}")),
            },
            ("GET", None) => page::file(&request.path).unwrap_or_else(Response::not_found),
            _ => Response::error("405 Method Not Allowed", "GET the page, or POST to /api/"),
        }
    }
}
