//! The filters that a crowd keeps for its agents.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use detour::{AreaFilter, Filter, Link, Polygon, PreparedFilter};

type Custom = dyn Filter + Send + Sync;

pub(crate) enum StoredFilter {
    /// With tables for each size of each mesh.
    Area(AreaFilter, Vec<PreparedFilter>),
    Custom(AssertUnwindSafe<Arc<Custom>>),
    /// A custom filter that the game has not handed in since a restore.
    Missing,
}

impl StoredFilter {
    pub(crate) fn area(filter: AreaFilter) -> Self {
        Self::Area(filter, Vec::new())
    }

    pub(crate) fn area_filter(&self) -> Option<&AreaFilter> {
        match self {
            Self::Area(filter, _) => Some(filter),
            _ => None,
        }
    }

    /// Makes room for tables. The first search that needs them builds them.
    pub(crate) fn prepare(&mut self, sizes: usize) {
        if let Self::Area(filter, prepared) = self {
            prepared.resize_with(sizes.max(prepared.len()), || PreparedFilter::new(filter.clone()));
        }
    }

    pub(crate) fn prepared(&self, size: usize) -> Option<&PreparedFilter> {
        match self {
            Self::Area(_, prepared) => prepared.get(size),
            _ => None,
        }
    }

    pub(crate) fn custom(filter: impl Filter + Send + Sync + 'static) -> Self {
        Self::Custom(AssertUnwindSafe(Arc::new(filter)))
    }

    #[inline]
    pub(crate) fn get(&self) -> Option<AgentFilter<'_>> {
        match self {
            Self::Area(filter, _) => Some(AgentFilter::Area(filter)),
            Self::Custom(filter) => Some(AgentFilter::Custom(&*filter.0)),
            Self::Missing => None,
        }
    }
}

impl Clone for StoredFilter {
    fn clone(&self) -> Self {
        match self {
            Self::Area(filter, prepared) => Self::Area(filter.clone(), prepared.clone()),
            Self::Custom(filter) => Self::Custom(AssertUnwindSafe(filter.0.clone())),
            Self::Missing => Self::Missing,
        }
    }
}

impl fmt::Debug for StoredFilter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Area(filter, _) => filter.fmt(formatter),
            Self::Custom(_) => formatter.write_str("Custom"),
            Self::Missing => formatter.write_str("Missing"),
        }
    }
}

/// One agent's filter. The usual kind is called without a virtual call.
#[derive(Clone, Copy)]
pub(crate) enum AgentFilter<'a> {
    Area(&'a AreaFilter),
    Custom(&'a Custom),
}

macro_rules! forward {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        #[inline]
        fn $name(&self, $($argument: $type),*) -> $result {
            match self {
                Self::Area(filter) => filter.$name($($argument),*),
                Self::Custom(filter) => filter.$name($($argument),*),
            }
        }
    )*};
}

impl Filter for AgentFilter<'_> {
    forward! {
        fn allows(polygon: Polygon<'_>) -> bool;
        fn cost(polygon: Polygon<'_>) -> f32;
        fn least_cost() -> f32;
        fn link_cost(link: &Link, length: f32) -> Option<f32>;
        fn fixed_cost(area: u8, flags: u32) -> Option<f32>;
    }
}
