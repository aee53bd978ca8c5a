//! Result codes, and each thread's last message and warnings.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ffi::c_char;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::LocalKey;

use navmesh_result::*;

/// How a call ended. After anything but `NAVMESH_OK`, `navmesh_error_message` says more.
/// Later releases may add codes.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum navmesh_result {
    /// It did what was asked.
    NAVMESH_OK = 0,
    /// A setting or an argument is out of range, or a pointer is null.
    NAVMESH_INVALID_VALUE,
    /// The object was destroyed, or never made.
    NAVMESH_STALE_HANDLE,
    /// Another call is using the object, on another thread or round this callback.
    NAVMESH_BUSY,
    /// The buffer holds as many results as fit, and the count says how many there are.
    NAVMESH_SHORT_BUFFER,
    /// No ground is within reach of the point.
    NAVMESH_NO_GROUND,
    /// There is no such wall, goal, link, area or tile.
    NAVMESH_NOT_FOUND,
    /// The polygon's tile was replaced or removed, or is another mesh's.
    NAVMESH_STALE_POLYGON,
    /// The link was removed.
    NAVMESH_STALE_LINK,
    /// The override was removed.
    NAVMESH_STALE_OVERRIDE,
    /// The agent was removed.
    NAVMESH_STALE_AGENT,
    /// The dock was removed.
    NAVMESH_STALE_DOCK,
    /// The volume was removed.
    NAVMESH_STALE_VOLUME,
    /// The geometry was removed.
    NAVMESH_STALE_GEOMETRY,
    /// Reading or writing failed.
    NAVMESH_IO,
    /// Data is damaged, or of an unknown format.
    NAVMESH_MALFORMED,
    /// A line of a text file is wrong.
    NAVMESH_SYNTAX,
    /// A tile makes no sense, or does not fit the mesh's grid.
    NAVMESH_INVALID_TILE,
    /// The format cannot hold the mesh.
    NAVMESH_EXPORT,
    /// Triangles, a shape or a transform make no sense.
    NAVMESH_GEOMETRY,
    /// The input is past a documented limit.
    NAVMESH_LIMIT,
    /// A bake left no ground. The message names the setting to change.
    NAVMESH_NOTHING_WALKABLE,
    /// The progress callback stopped a bake.
    NAVMESH_CANCELLED,
    /// Shards are not exactly one bake.
    NAVMESH_SHARDS,
    /// The mesh was baked for smaller agents.
    NAVMESH_TOO_LARGE,
    /// The filter's id is another crowd's.
    NAVMESH_UNKNOWN_FILTER,
    /// A restored crowd lacks a filter with callbacks: set it again.
    NAVMESH_MISSING_FILTER,
    /// A step was given fewer meshes than the agents use.
    NAVMESH_MISSING_MESH,
    /// The agent is not on a link.
    NAVMESH_NOT_ON_LINK,
    /// The crowd moves this agent, so the game may only teleport it.
    NAVMESH_MOVED_BY_CROWD,
    /// A fault in this library. Destroy what the call was changing; all else stays usable.
    NAVMESH_PANIC,
}

#[derive(Debug)]
pub(crate) struct Error {
    code: navmesh_result,
    message: Cow<'static, str>,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(code: navmesh_result, message: impl Into<Cow<'static, str>>) -> Self {
        Self { code, message: message.into() }
    }

    pub(crate) fn invalid(message: impl Into<Cow<'static, str>>) -> Self {
        Self::new(NAVMESH_INVALID_VALUE, message)
    }

    pub(crate) fn about(self, subject: impl Display) -> Self {
        Self::new(self.code, format!("{subject}: {}", self.message))
    }

    /// The same error, said of one item of an array.
    pub(crate) fn at(self, index: usize) -> Self {
        self.about(format_args!("item {index}"))
    }

    fn of_library(code: &str, message: &dyn Display) -> Self {
        let code = match code {
            "no_ground" => NAVMESH_NO_GROUND,
            "stale_polygon" => NAVMESH_STALE_POLYGON,
            "stale_link" => NAVMESH_STALE_LINK,
            "stale_agent" => NAVMESH_STALE_AGENT,
            "stale_dock" => NAVMESH_STALE_DOCK,
            "stale_volume" => NAVMESH_STALE_VOLUME,
            "stale_geometry" => NAVMESH_STALE_GEOMETRY,
            "io" => NAVMESH_IO,
            "malformed" => NAVMESH_MALFORMED,
            "syntax" => NAVMESH_SYNTAX,
            "invalid_tile" | "duplicate_tile" => NAVMESH_INVALID_TILE,
            "export" => NAVMESH_EXPORT,
            "geometry" | "face" | "overlap" => NAVMESH_GEOMETRY,
            "limit" => NAVMESH_LIMIT,
            "nothing_walkable" => NAVMESH_NOTHING_WALKABLE,
            "cancelled" => NAVMESH_CANCELLED,
            "shards" => NAVMESH_SHARDS,
            "too_large" => NAVMESH_TOO_LARGE,
            "unknown_filter" => NAVMESH_UNKNOWN_FILTER,
            "missing_filter" => NAVMESH_MISSING_FILTER,
            "missing_mesh" => NAVMESH_MISSING_MESH,
            "not_on_link" => NAVMESH_NOT_ON_LINK,
            "moved_by_crowd" => NAVMESH_MOVED_BY_CROWD,
            _ => NAVMESH_INVALID_VALUE,
        };
        Self::new(code, message.to_string())
    }
}

impl From<detour::Error> for Error {
    fn from(error: detour::Error) -> Self {
        Self::of_library(error.code(), &error)
    }
}

impl From<crowd::Error> for Error {
    fn from(error: crowd::Error) -> Self {
        Self::of_library(error.code(), &error)
    }
}

#[cfg(feature = "baker")]
impl From<recast::Error> for Error {
    fn from(error: recast::Error) -> Self {
        Self::of_library(error.code(), &error)
    }
}

thread_local! {
    static MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
    static WARNINGS: RefCell<String> = const { RefCell::new(String::new()) };
}

/// The body of every function that can fail. No panic gets past it.
#[inline]
pub(crate) fn call(work: impl FnOnce() -> Result) -> navmesh_result {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => NAVMESH_OK,
        Ok(Err(error)) => report(&error),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
            report(&Error::new(NAVMESH_PANIC, format!("a fault in navmesh: {text}")))
        }
    }
}

#[cold]
fn report(error: &Error) -> navmesh_result {
    store(&MESSAGE, &error.message);
    error.code
}

pub(crate) fn set_warnings(warnings: impl IntoIterator<Item = impl Display>) {
    store(&WARNINGS, &warnings.into_iter().map(|line| format!("{line}\n")).collect::<String>());
}

fn store(key: &'static LocalKey<RefCell<String>>, text: &str) {
    // The destructors of C++ globals run after the thread's storage has gone.
    let _ = key.try_with(|stored| {
        let mut stored = stored.borrow_mut();
        stored.clear();
        // A name from a file may hold a zero, which would cut the text short.
        stored.extend(text.split('\0').chain(["\0"]));
    });
}

fn stored(key: &'static LocalKey<RefCell<String>>) -> *const c_char {
    let text = key.try_with(|text| (!text.borrow().is_empty()).then(|| text.borrow().as_ptr()));
    text.ok().flatten().map_or(c"".as_ptr(), <*const u8>::cast)
}

/// A sentence on the last call of this thread that failed. It lasts until another fails.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_error_message() -> *const c_char {
    stored(&MESSAGE)
}

/// The warnings of this thread's last call that "gives warnings", a line for each, or "".
/// The text lasts until the next such call.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_warnings() -> *const c_char {
    stored(&WARNINGS)
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
