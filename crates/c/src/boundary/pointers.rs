//! The caller's strings, arrays and buffers.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::path::PathBuf;
use std::slice;

use super::{Error, NAVMESH_SHORT_BUFFER, Result};

/// Gives a result to a caller who wants it.
pub(crate) fn put<T>(out: Option<&mut MaybeUninit<T>>, value: impl Into<T>) -> Result {
    if let Some(out) = out {
        out.write(value.into());
    }
    Ok(())
}

fn check_extent<T>(items: *const T, count: usize, name: &str) -> Result {
    let problem = if items.is_null() {
        "is null"
    } else if !items.is_aligned() {
        "is not aligned"
    } else if count > isize::MAX as usize / size_of::<T>() {
        "cannot be that long"
    } else {
        return Ok(());
    };
    Err(Error::invalid(format!("`{name}` {problem}")))
}

/// # Safety
///
/// `items` is null, or points to `count` items that stay as they are for `'a`.
pub(crate) unsafe fn array<'a, T>(items: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_extent(items, count, name)?;
    // SAFETY: the pointer is checked as far as it can be, and the caller answers for the rest.
    Ok(unsafe { slice::from_raw_parts(items, count) })
}

/// # Safety
///
/// As [`array`].
pub(crate) unsafe fn byte_array<'a>(bytes: *const c_void, size: usize) -> Result<&'a [u8]> {
    // SAFETY: the caller's.
    unsafe { array(bytes.cast(), size, "bytes") }
}

/// # Safety
///
/// `text` is null, or points to a string that ends in a zero and stays as it is for `'a`.
pub(crate) unsafe fn optional_text<'a>(text: *const c_char, name: &str) -> Result<Option<&'a str>> {
    if text.is_null() {
        return Ok(None);
    }
    // SAFETY: the caller's.
    let text = unsafe { CStr::from_ptr(text) }.to_str();
    text.map(Some).map_err(|_| Error::invalid(format!("`{name}` is not UTF-8")))
}

/// # Safety
///
/// As [`optional_text`].
pub(crate) unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str> {
    // SAFETY: the caller's.
    unsafe { optional_text(text, name) }?.ok_or_else(|| Error::invalid(format!("`{name}` is null")))
}

/// A file's name: any bytes on Unix, as `fopen` takes them, and UTF-8 elsewhere.
///
/// # Safety
///
/// As [`optional_text`].
pub(crate) unsafe fn file_path(path: *const c_char) -> Result<PathBuf> {
    #[cfg(unix)]
    if !path.is_null() {
        use std::os::unix::ffi::OsStrExt;
        // SAFETY: the caller's.
        return Ok(std::ffi::OsStr::from_bytes(unsafe { CStr::from_ptr(path) }.to_bytes()).into());
    }
    // SAFETY: the caller's.
    Ok(unsafe { text(path, "path") }?.into())
}

/// The caller's room for results. It takes what fits, and counts all.
pub(crate) struct Buffer<'a, T> {
    room: &'a mut [MaybeUninit<T>],
    needed: usize,
    count: Option<&'a mut usize>,
}

impl<'a, T> Buffer<'a, T> {
    /// Sets the count to 0, which it stays if the call fails.
    ///
    /// # Safety
    ///
    /// `items` is null, or points to room for `capacity` items that nothing else uses for `'a`.
    pub(crate) unsafe fn new(
        items: *mut T,
        capacity: usize,
        count: Option<&'a mut MaybeUninit<usize>>,
    ) -> Result<Self> {
        let mut buffer = Self { room: &mut [], needed: 0, count: count.map(|out| out.write(0)) };
        if capacity > 0 {
            check_extent(items, capacity, "buffer")?;
            // SAFETY: the pointer is checked as far as it can be, and the caller answers for the rest.
            buffer.room = unsafe { slice::from_raw_parts_mut(items.cast(), capacity) };
        }
        Ok(buffer)
    }

    #[inline]
    pub(crate) fn push(&mut self, item: impl Into<T>) {
        if let Some(place) = self.room.get_mut(self.needed) {
            place.write(item.into());
        }
        self.needed += 1;
    }

    /// Adds the last items.
    #[inline]
    pub(crate) fn fill(mut self, items: impl IntoIterator<Item = impl Into<T>>) -> Result {
        items.into_iter().for_each(|item| self.push(item));
        self.finish()
    }

    pub(crate) fn finish(self) -> Result {
        let (needed, capacity) = (self.needed, self.room.len());
        if let Some(count) = self.count {
            *count = needed;
        }
        if needed <= capacity {
            return Ok(());
        }
        let message = format!("the buffer has room for {capacity}, and needs it for {needed}");
        Err(Error::new(NAVMESH_SHORT_BUFFER, message))
    }
}

#[cfg(feature = "baker")]
impl Buffer<'_, u8> {
    /// Writes a string, which ends in a zero even if it is cut short.
    pub(crate) fn fill_text(mut self, text: &str) -> Result {
        text.bytes().chain([0]).for_each(|byte| self.push(byte));
        if let Some(last) = self.room.iter_mut().take(self.needed).next_back() {
            last.write(0);
        }
        self.finish()
    }
}

/// The pointer that a caller gives with its callbacks, and gets back in them.
#[derive(Clone, Copy)]
pub(crate) struct UserData(*mut c_void);

// SAFETY: the pointer is never read here, and the header says which callbacks run on other threads.
unsafe impl Send for UserData {}
// SAFETY: as for `Send`.
unsafe impl Sync for UserData {}

impl UserData {
    pub(crate) fn new(pointer: *mut c_void) -> Self {
        Self(pointer)
    }

    pub(crate) fn get(&self) -> *mut c_void {
        self.0
    }
}
