//! The objects behind handles: a table for each type.
//!
//! A slot map hands out the generational ids, and is locked only to create and destroy. The objects
//! lie in slots that never move, so a look-up writes to nothing but the object's own lock. Objects
//! that many threads read at once have a sharded lock, of which each thread touches its own part.
//!
//! Locks are only ever tried. A call that breaks the thread rules gets an error and never waits, so
//! a callback cannot deadlock either.

use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError, RwLock, TryLockError, TryLockResult};

use crossbeam_utils::CachePadded;
use crossbeam_utils::sync::ShardedLock;
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use super::{Error, NAVMESH_BUSY, NAVMESH_STALE_HANDLE, Result, call, navmesh_result};

static OBJECT_COUNT: AtomicUsize = AtomicUsize::new(0);

/// How many objects have been made and not destroyed, to check a program for leaks.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_object_count() -> usize {
    OBJECT_COUNT.load(Ordering::Relaxed)
}

/// A lock round a slot's object. Poison is ignored: the call that panicked has reported it.
pub(crate) trait Lock: Default + 'static {
    type Object;
    fn try_shared(&self) -> Option<impl Deref<Target = Option<Self::Object>>>;
    fn try_exclusive(&self) -> Option<impl DerefMut<Target = Option<Self::Object>>>;
    fn exclusive(&self) -> impl DerefMut<Target = Option<Self::Object>>;
}

macro_rules! impl_lock {
    ($lock:ident) => {
        impl<T: 'static> Lock for $lock<Option<T>> {
            type Object = T;

            fn try_shared(&self) -> Option<impl Deref<Target = Option<T>>> {
                unless_held(self.try_read())
            }

            fn try_exclusive(&self) -> Option<impl DerefMut<Target = Option<T>>> {
                unless_held(self.try_write())
            }

            fn exclusive(&self) -> impl DerefMut<Target = Option<T>> {
                self.write().unwrap_or_else(PoisonError::into_inner)
            }
        }
    };
}
impl_lock!(RwLock);
impl_lock!(ShardedLock);

fn unless_held<G>(attempt: TryLockResult<G>) -> Option<G> {
    match attempt {
        Ok(guard) => Some(guard),
        Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => None,
    }
}

#[derive(Default)]
struct Slot<L> {
    /// The object's id, or 0. It changes only under the exclusive lock.
    id: AtomicU64,
    lock: L,
}

type Page<L> = Box<[CachePadded<Slot<L>>]>;

pub(crate) struct Table<L> {
    name: &'static str,
    ids: LazyLock<Mutex<SlotMap<DefaultKey, ()>>>,
    /// Page `n` holds the slots from 2^n up to the next power of two.
    pages: [OnceLock<Page<L>>; 33],
}

/// The page and the place of an id's slot. The low half of a slot map's key is its index.
fn place_of(id: u64) -> (usize, usize) {
    let number = u64::from(id as u32) + 1;
    (number.ilog2() as usize, (number - (1 << number.ilog2())) as usize)
}

impl<L: Lock> Table<L> {
    pub(crate) const fn new(name: &'static str) -> Self {
        Self { name, ids: LazyLock::new(Mutex::default), pages: [const { OnceLock::new() }; 33] }
    }

    fn insert(&self, object: L::Object) -> u64 {
        let key = self.ids.lock().unwrap_or_else(PoisonError::into_inner).insert(());
        let id = key.data().as_ffi();
        let (page, place) = place_of(id);
        let empty = || (0..1usize << page).map(|_| CachePadded::default()).collect();
        let slot = &self.pages[page].get_or_init(empty)[place];
        let mut guard = slot.lock.exclusive();
        *guard = Some(object);
        slot.id.store(id, Ordering::Release);
        OBJECT_COUNT.fetch_add(1, Ordering::Relaxed);
        id
    }

    fn remove(&self, id: u64) -> Result<L::Object> {
        let (slot, mut guard) = self.lock(id, L::try_exclusive)?;
        let object = guard.take();
        slot.id.store(0, Ordering::Release);
        drop(guard);
        let key = KeyData::from_ffi(id).into();
        self.ids.lock().unwrap_or_else(PoisonError::into_inner).remove(key);
        OBJECT_COUNT.fetch_sub(1, Ordering::Relaxed);
        object.ok_or_else(|| self.stale(id))
    }

    #[inline]
    fn lock<'a, G>(
        &'a self,
        id: u64,
        try_lock: impl FnOnce(&'a L) -> Option<G>,
    ) -> Result<(&'a Slot<L>, G)> {
        let (page, place) = place_of(id);
        let holds = |slot: &Slot<L>| id != 0 && slot.id.load(Ordering::Acquire) == id;
        // Checked before the lock too, so that a stale handle does not disturb the slot's next object.
        let slot = self.pages[page].get().map(|slots| &*slots[place]).filter(|slot| holds(slot));
        let slot = slot.ok_or_else(|| self.stale(id))?;
        let guard = try_lock(&slot.lock).ok_or_else(|| self.busy())?;
        if holds(slot) { Ok((slot, guard)) } else { Err(self.stale(id)) }
    }

    #[cold]
    fn stale(&self, id: u64) -> Error {
        let why = if id == 0 { "is null" } else { "was destroyed, or never made" };
        Error::new(NAVMESH_STALE_HANDLE, format!("the {} {why}", self.name))
    }

    #[cold]
    fn busy(&self) -> Error {
        Error::new(NAVMESH_BUSY, format!("the {} is in use by another call", self.name))
    }
}

/// The lock of a slot that is known to hold an object.
struct Full<G>(G);

impl<T, G: Deref<Target = Option<T>>> Deref for Full<G> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect("a slot with an id has an object")
    }
}

impl<T, G: DerefMut<Target = Option<T>>> DerefMut for Full<G> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("a slot with an id has an object")
    }
}

pub(crate) trait Handle: Copy {
    type Object;
    type Lock: Lock<Object = Self::Object>;

    fn table() -> &'static Table<Self::Lock>;
    fn id(self) -> u64;
    fn from_id(id: u64) -> Self;

    fn new(object: Self::Object) -> Self {
        Self::from_id(Self::table().insert(object))
    }

    #[inline]
    fn read(self) -> Result<impl Deref<Target = Self::Object>> {
        Ok(Full(Self::table().lock(self.id(), Lock::try_shared)?.1))
    }

    #[inline]
    fn write(self) -> Result<impl DerefMut<Target = Self::Object>> {
        Ok(Full(Self::table().lock(self.id(), Lock::try_exclusive)?.1))
    }

    fn take(self) -> Result<Self::Object> {
        Self::table().remove(self.id())
    }

    /// The body of a function that makes an object. If it fails, the handle is null.
    fn create(
        out: Option<&mut MaybeUninit<Self>>,
        make: impl FnOnce() -> Result<Self::Object>,
    ) -> navmesh_result {
        call(|| {
            let out = out.ok_or(Error::invalid("the pointer for the new handle is null"))?;
            let out = out.write(Self::from_id(0));
            *out = Self::new(make()?);
            Ok(())
        })
    }

    /// The body of a function that destroys an object.
    fn destroy(self) -> navmesh_result {
        call(|| if self.id() == 0 { Ok(()) } else { self.take().map(drop) })
    }
}

/// Gives a struct with the one field `id` its table.
macro_rules! handle {
    ($handle:ident, $name:literal, $lock:ident<$object:ty>) => {
        impl Handle for $handle {
            type Object = $object;
            type Lock = $lock<Option<$object>>;

            fn table() -> &'static Table<Self::Lock> {
                static TABLE: Table<$lock<Option<$object>>> = Table::new($name);
                &TABLE
            }

            fn id(self) -> u64 {
                self.id
            }

            fn from_id(id: u64) -> Self {
                Self { id }
            }
        }
    };
}
pub(crate) use handle;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::boundary::{NAVMESH_OK, NAVMESH_PANIC};

    #[derive(Clone, Copy)]
    struct Number {
        id: u64,
    }
    handle!(Number, "number", ShardedLock<u32>);

    /// No input is known to cause a panic, so the tests in C cannot show this.
    #[test]
    fn a_panic_is_an_error_that_leaves_the_object_and_its_slot_usable() {
        let number = Number::new(1);
        let result = call(|| {
            let _held = number.write()?;
            panic!("on purpose")
        });
        assert_eq!(result, NAVMESH_PANIC);
        assert_eq!(*number.read().unwrap(), 1);
        assert_eq!(number.destroy(), NAVMESH_OK);

        let next = Number::new(2);
        assert_eq!(place_of(next.id), place_of(number.id));
        assert_eq!(*next.write().unwrap(), 2);
    }
}
