//! The server behind `navmesh view`.
//!
//! The page, in `viewer/page`, only draws and asks. A [`Session`] keeps the level and the last good
//! mesh, [`baking`] renews them in the background, and [`api`] answers the page's requests.

mod api;
mod baking;
mod binary_response;
mod config;
mod displayed_mesh;
mod download;
mod editing;
mod formation;
mod geometry;
mod http;
mod live_world;
mod loaded_files;
mod page;
mod queries;
mod session;
mod spawning;
mod viewer_crowd;

use std::net::TcpListener;
use std::sync::Mutex;
use std::thread;

use anyhow::Result;

use http::{Request, Response};
pub(crate) use loaded_files::Inputs;
use session::Session;
use viewer_crowd::ViewerCrowd;

use crate::arguments::thread_pool;

/// All that the page can see and change.
pub(crate) struct Viewer {
    session: Session,
    crowd: Mutex<ViewerCrowd>,
    baking_threads: rayon::ThreadPool,
}

impl Viewer {
    /// Reads the files. A level that does not bake is no failure, since the page helps to see why.
    pub(crate) fn open(inputs: Inputs) -> Result<Self> {
        let baking_threads = thread_pool(inputs.source.bake.threads)?;
        Ok(Self { session: Session::open(inputs)?, crowd: Mutex::default(), baking_threads })
    }

    /// Runs until the process is interrupted.
    pub(crate) fn serve(&self, listener: &TcpListener) {
        thread::scope(|scope| {
            scope.spawn(|| self.baking_threads.install(|| baking::bake_loop(&self.session)));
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
