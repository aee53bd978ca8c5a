//! Streaming from a file, or through the engine's own reader.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::RwLock;

use detour::{StreamSettings, Streamer};

use super::navmesh_mesh;
use crate::boundary::*;

/// Loads and unloads the tiles of a .nav file as points move.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_streamer {
    pub id: u64,
}
handle!(navmesh_streamer, "streamer", RwLock<Streamer<Box<dyn Source>>>);

pub(crate) trait Source: Read + Seek + Send + Sync {}
impl<T: Read + Seek + Send + Sync> Source for T {}

/// Reads exactly `size` bytes from `offset` in a .nav file, and says whether it could.
pub type navmesh_read_fn = Option<
    unsafe extern "C" fn(user: *mut c_void, offset: u64, bytes: *mut c_void, size: usize) -> bool,
>;

struct CallbackSource {
    read: unsafe extern "C" fn(*mut c_void, u64, *mut c_void, usize) -> bool,
    user: UserData,
    size: u64,
    offset: u64,
}

impl Read for CallbackSource {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let size = self.size.saturating_sub(self.offset).min(bytes.len() as u64) as usize;
        let bytes = bytes.as_mut_ptr().cast();
        // SAFETY: the caller's function, with the caller's pointer and room for `size` bytes.
        if size > 0 && !unsafe { (self.read)(self.user.get(), self.offset, bytes, size) } {
            return Err(io::Error::other("the read callback failed"));
        }
        self.offset += size as u64;
        Ok(size)
    }
}

impl Seek for CallbackSource {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(change) => self.size.checked_add_signed(change),
            SeekFrom::Current(change) => self.offset.checked_add_signed(change),
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}

/// Which tiles a streamer keeps loaded.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_stream_settings {
    /// A tile loads when it is this near to a point. Default 100.
    pub radius: f32,
    /// It unloads when it is this much further from all. Default `NAVMESH_UNSET`: a quarter of the radius.
    pub margin: f32,
    /// The most tiles that one update loads, nearest first. Default: no limit.
    pub max_loads: u32,
    pub reserved: [u32; 9],
}

/// How many tiles an update loaded, unloaded, and held back for `max_loads`.
#[repr(C)]
pub struct navmesh_stream_update {
    pub loaded: usize,
    pub unloaded: usize,
    pub waiting: usize,
}

/// A tile of a streamer's file.
#[repr(C)]
pub struct navmesh_stored_tile {
    pub key: navmesh_tile_key,
    pub bounds: navmesh_box,
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_stream_settings_default() -> navmesh_stream_settings {
    navmesh_stream_settings {
        radius: StreamSettings::default().radius,
        margin: NAVMESH_UNSET,
        max_loads: u32::MAX,
        reserved: reserved(),
    }
}

/// Reads the head of a .nav file, and keeps the file open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_streamer_open(
    path: *const c_char,
    streamer: Option<&mut MaybeUninit<navmesh_streamer>>,
) -> navmesh_result {
    Handle::create(streamer, || {
        // SAFETY: the header's rule for strings.
        let path = unsafe { file_path(path) }?;
        let open = || Streamer::new(Box::new(File::open(&path)?) as Box<dyn Source>);
        open().map_err(|error| Error::from(error).about(path.display()))
    })
}

/// The same for `size` bytes in an archive of yours. `read` is called within this streamer's calls,
/// on their thread, so `user` must outlive the streamer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_streamer_create(
    read: navmesh_read_fn,
    user: *mut c_void,
    size: u64,
    streamer: Option<&mut MaybeUninit<navmesh_streamer>>,
) -> navmesh_result {
    Handle::create(streamer, || {
        let read = read.ok_or(Error::invalid("`read` is null"))?;
        let source = CallbackSource { read, user: UserData::new(user), size, offset: 0 };
        Ok(Streamer::new(Box::new(source) as Box<dyn Source>)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_streamer_destroy(streamer: navmesh_streamer) -> navmesh_result {
    streamer.destroy()
}

/// Makes a mesh to stream into. It has the file's settings, links and overrides, and no tiles.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_streamer_empty_mesh(
    streamer: navmesh_streamer,
    mesh: Option<&mut MaybeUninit<navmesh_mesh>>,
) -> navmesh_result {
    Handle::create(mesh, || Ok(streamer.read()?.empty_mesh()?.into()))
}

/// Every tile of the file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_streamer_tiles(
    streamer: navmesh_streamer,
    tiles: *mut navmesh_stored_tile,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(tiles, capacity, count) }?;
        let streamer = streamer.read()?;
        let tiles = streamer.tiles().map(|(key, bounds)| (key.into(), bounds.into()));
        out.fill(tiles.map(|(key, bounds)| navmesh_stored_tile { key, bounds }))
    })
}

/// Loads the tiles near any of the points, and unloads those far from all. It changes both the
/// streamer and the mesh. If it fails, the mesh is as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_streamer_update(
    streamer: navmesh_streamer,
    mesh: navmesh_mesh,
    points: *const navmesh_vec3,
    count: usize,
    settings: Option<&navmesh_stream_settings>,
    update: Option<&mut MaybeUninit<navmesh_stream_update>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for arrays.
        let points = unsafe { array(points, count, "points") }?.iter().copied();
        let from = settings.copied().unwrap_or_else(|| navmesh_stream_settings_default());
        check_reserved(&from.reserved, "navmesh_stream_settings_default")?;
        let mut to = StreamSettings::new(from.radius);
        to.margin = unless_unset(from.margin).unwrap_or(to.margin);
        to.max_loads = from.max_loads as usize;
        let done = streamer.write()?.update(&mut *mesh.write()?, points, &to)?;
        let (loaded, unloaded) = (done.loaded.len(), done.unloaded.len());
        put(update, navmesh_stream_update { loaded, unloaded, waiting: done.waiting })
    })
}

/// Loads tiles of your own choice. `navmesh_mesh_remove_tile` unloads them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_streamer_load_tiles(
    streamer: navmesh_streamer,
    mesh: navmesh_mesh,
    keys: *const navmesh_tile_key,
    count: usize,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for arrays.
        let keys = converted(unsafe { array(keys, count, "keys") }?);
        Ok(streamer.write()?.load_tiles(&mut *mesh.write()?, &keys)?)
    })
}
