//! The page's files, embedded in the binary. No request ever names a file on disk.

use super::http::Response;

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../viewer/page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = embed![
    "index.html",
    "icon.svg",
    "style.css",
    "main.js",
    "api.js",
    "boxes.js",
    "display.js",
    "dom.js",
    "editor.js",
    "keys.js",
    "panels/bounds.js",
    "panels/caption.js",
    "panels/downloads.js",
    "panels/fields.js",
    "panels/header.js",
    "panels/labels.js",
    "panels/messages.js",
    "panels/placed.js",
    "panels/settings.js",
    "scene/agents.js",
    "scene/camera.js",
    "scene/layer.js",
    "scene/pins.js",
    "scene/shading.js",
    "scene/shapes.js",
    "scene/drawing.js",
    "scene/viewport.js",
    "tools/crowd.js",
    "tools/place.js",
    "tools/queries.js",
    "tools/query.js",
    "tools/routes.js",
    "tools/toolbox.js",
    "tools/volumes.js",
    "vendor/LICENSE",
    "vendor/three.js",
];

pub(super) fn file(path: &str) -> Option<Response> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let content_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    Some(Response::new(content_type, text.as_bytes()))
}
