//! Filters, by flags and costs or by callbacks.

use std::any::Any;

use crossbeam_utils::sync::ShardedLock;
use detour::{AreaFilter, Filter, Link, NavMesh, Polygon, PreparedFilter};

use crate::boundary::*;
use crate::mesh::links::navmesh_link;
use crate::mesh::{navmesh_mesh, navmesh_polygon};

/// Decides where a query may go, and what that costs. `NAVMESH_DEFAULT_FILTER`, the null handle,
/// stands for the mesh's own: all open ground, at the costs that it was baked with.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_filter {
    pub id: u64,
}
handle!(navmesh_filter, "filter", ShardedLock<OwnedFilter>);

/// Whether a polygon that passes the flags may be entered.
pub type navmesh_allows_fn =
    Option<unsafe extern "C" fn(user: *mut c_void, polygon: *const navmesh_polygon) -> bool>;

/// What a unit of distance costs on a polygon, given what its area costs.
pub type navmesh_cost_fn = Option<
    unsafe extern "C" fn(user: *mut c_void, polygon: *const navmesh_polygon, cost: f32) -> f32,
>;

/// What a link that passes the flags costs, given what it would cost otherwise, and no less.
/// A negative answer refuses it.
pub type navmesh_link_cost_fn =
    Option<unsafe extern "C" fn(user: *mut c_void, link: *const navmesh_link, cost: f32) -> f32>;

/// How a filter judges ground. Each callback may be null. They run on the thread of the query, and
/// for a crowd on several workers at once. Their answers must not change during a search.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_filter_settings {
    pub allows: navmesh_allows_fn,
    pub cost: navmesh_cost_fn,
    pub link_cost: navmesh_link_cost_fn,
    /// Passed to the callbacks. It must outlive the filter, and any crowd that was given the filter.
    pub user: *mut c_void,
    /// Ground must have one of these flags. Default: all.
    pub include: u32,
    /// Ground must have none of these flags. Default: none.
    pub exclude: u32,
    /// The least that `cost` returns. If it is too high, searches miss cheap detours.
    /// Default `NAVMESH_UNSET`: the cost of the cheapest area.
    pub least_cost: f32,
    /// Gives it search tables of its own, so that it is as fast as the mesh's own filter. Use it on
    /// one mesh and its clones. It cannot have callbacks. Default false.
    pub is_prepared: bool,
    pub reserved: [u32; 12],
}

#[derive(Clone)]
pub(crate) struct OwnedFilter {
    /// It builds no tables unless a search is told of it.
    prepared: PreparedFilter,
    is_prepared: bool,
    callbacks: Option<Callbacks>,
}

#[derive(Clone, Copy)]
struct Callbacks {
    allows: navmesh_allows_fn,
    cost: navmesh_cost_fn,
    link_cost: navmesh_link_cost_fn,
    user: UserData,
    least_cost: Option<f32>,
}

/// Every kind of filter as one type, so that each query is compiled once and calls it directly.
pub(crate) struct AnyFilter<'a> {
    areas: &'a AreaFilter,
    prepared: Option<&'a PreparedFilter>,
    callbacks: Option<&'a Callbacks>,
}

impl OwnedFilter {
    /// The flags and costs, if they are all there is to it.
    pub(crate) fn as_area_filter(&self) -> Option<&AreaFilter> {
        self.callbacks.is_none().then(|| self.prepared.filter())
    }

    fn borrowed(&self) -> AnyFilter<'_> {
        AnyFilter {
            areas: self.prepared.filter(),
            prepared: self.is_prepared.then_some(&self.prepared),
            callbacks: self.callbacks.as_ref(),
        }
    }

    fn change(&mut self, change: impl FnOnce(&mut AreaFilter) -> Result) -> Result {
        let mut areas = self.prepared.filter().clone();
        change(&mut areas)?;
        self.prepared = PreparedFilter::new(areas);
        Ok(())
    }
}

impl Callbacks {
    #[inline(never)]
    fn allows(&self, polygon: Polygon<'_>) -> bool {
        // SAFETY: the caller's function, with the caller's pointer.
        self.allows.is_none_or(|allows| unsafe { allows(self.user.get(), &polygon.into()) })
    }

    #[inline(never)]
    fn cost(&self, polygon: Polygon<'_>, usual: f32) -> f32 {
        // SAFETY: the caller's function, with the caller's pointer.
        self.cost.map_or(usual, |cost| unsafe { cost(self.user.get(), &polygon.into(), usual) })
    }

    #[inline(never)]
    fn link_cost(&self, link: &Link, usual: f32) -> Option<f32> {
        let Some(link_cost) = self.link_cost else { return Some(usual) };
        // SAFETY: the caller's function, with the caller's pointer.
        Some(unsafe { link_cost(self.user.get(), &link.into(), usual) }).filter(|&cost| cost >= 0.0)
    }
}

impl Filter for AnyFilter<'_> {
    #[inline]
    fn allows(&self, polygon: Polygon<'_>) -> bool {
        self.areas.allows(polygon) && self.callbacks.is_none_or(|own| own.allows(polygon))
    }

    #[inline]
    fn cost(&self, polygon: Polygon<'_>) -> f32 {
        let usual = self.areas.cost(polygon);
        self.callbacks.map_or(usual, |own| own.cost(polygon, usual))
    }

    #[inline]
    fn least_cost(&self) -> f32 {
        self.callbacks.and_then(|own| own.least_cost).unwrap_or(self.areas.least_cost())
    }

    #[inline]
    fn link_cost(&self, link: &Link, length: f32) -> Option<f32> {
        let usual = self.areas.link_cost(link, length)?;
        self.callbacks.map_or(Some(usual), |own| own.link_cost(link, usual))
    }

    #[inline]
    fn fixed_cost(&self, area: u8, flags: u32) -> Option<f32> {
        self.areas.fixed_cost(area, flags).filter(|_| self.callbacks.is_none())
    }

    #[inline]
    fn library_filter(&self) -> Option<&dyn Any> {
        match self.prepared {
            Some(prepared) => prepared.library_filter(),
            None => self.areas.library_filter().filter(|_| self.callbacks.is_none()),
        }
    }
}

/// For crowds, which keep a filter with callbacks as their own.
impl Filter for OwnedFilter {
    fn allows(&self, polygon: Polygon<'_>) -> bool {
        self.borrowed().allows(polygon)
    }

    fn cost(&self, polygon: Polygon<'_>) -> f32 {
        self.borrowed().cost(polygon)
    }

    fn least_cost(&self) -> f32 {
        self.borrowed().least_cost()
    }

    fn link_cost(&self, link: &Link, length: f32) -> Option<f32> {
        self.borrowed().link_cost(link, length)
    }
}

/// Reads a mesh and a filter for the length of `work`.
#[inline]
pub(crate) fn with_filter<T>(
    mesh: navmesh_mesh,
    filter: navmesh_filter,
    work: impl FnOnce(&NavMesh, &AnyFilter<'_>) -> Result<T>,
) -> Result<T> {
    let mesh = mesh.read()?;
    let owned = if filter.id == 0 { None } else { Some(filter.read()?) };
    let own = || AnyFilter { areas: mesh.filter(), prepared: None, callbacks: None };
    work(&mesh, &owned.as_ref().map_or_else(own, |owned| owned.borrowed()))
}

/// The body of a function that reads a mesh through a filter.
#[inline]
pub(crate) fn query(
    mesh: navmesh_mesh,
    filter: navmesh_filter,
    work: impl FnOnce(&NavMesh, &AnyFilter<'_>) -> Result,
) -> navmesh_result {
    call(|| with_filter(mesh, filter, work))
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_filter_settings_default() -> navmesh_filter_settings {
    let areas = AreaFilter::default();
    navmesh_filter_settings {
        allows: None,
        cost: None,
        link_cost: None,
        user: std::ptr::null_mut(),
        include: areas.include,
        exclude: areas.exclude,
        least_cost: NAVMESH_UNSET,
        is_prepared: false,
        reserved: reserved(),
    }
}

/// Makes a filter that starts with a mesh's costs for areas, or with 1 for all if the mesh is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_filter_create(
    mesh: navmesh_mesh,
    settings: Option<&navmesh_filter_settings>,
    filter: Option<&mut MaybeUninit<navmesh_filter>>,
) -> navmesh_result {
    Handle::create(filter, || {
        let from = settings.copied().unwrap_or_else(|| navmesh_filter_settings_default());
        check_reserved(&from.reserved, "navmesh_filter_settings_default")?;
        let navmesh_filter_settings { allows, cost, link_cost, is_prepared, .. } = from;
        let has_callbacks = allows.is_some() || cost.is_some() || link_cost.is_some();
        if has_callbacks && is_prepared {
            return Err(Error::invalid("a filter with callbacks cannot have `is_prepared`"));
        }
        let least_cost = unless_unset(from.least_cost);
        if least_cost.is_some_and(|least| !(0.0..f32::INFINITY).contains(&least)) {
            return Err(Error::invalid("`least_cost` must be finite and not negative"));
        }
        let mut areas =
            if mesh.id == 0 { AreaFilter::default() } else { mesh.read()?.filter().clone() };
        (areas.include, areas.exclude) = (from.include, from.exclude);
        let user = UserData::new(from.user);
        let least_cost = least_cost.filter(|_| cost.is_some());
        let callbacks =
            has_callbacks.then_some(Callbacks { allows, cost, link_cost, user, least_cost });
        Ok(OwnedFilter { prepared: PreparedFilter::new(areas), is_prepared, callbacks })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_filter_destroy(filter: navmesh_filter) -> navmesh_result {
    filter.destroy()
}

/// Sets what a unit of distance costs in an area: any finite value above 0.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_filter_set_cost(
    filter: navmesh_filter,
    area: u8,
    cost: f32,
) -> navmesh_result {
    call(|| filter.write()?.change(|areas| Ok(areas.set_cost(area, cost)?)))
}

/// What a unit of distance costs in an area, before any callback.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_filter_area_cost(
    filter: navmesh_filter,
    area: u8,
    cost: Option<&mut MaybeUninit<f32>>,
) -> navmesh_result {
    call(|| put(cost, filter.read()?.prepared.filter().area_cost(area)))
}

/// Ground must have one of the flags of `include`, and none of `exclude`.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_filter_set_flags(
    filter: navmesh_filter,
    include: u32,
    exclude: u32,
) -> navmesh_result {
    call(|| {
        filter.write()?.change(|areas| {
            (areas.include, areas.exclude) = (include, exclude);
            Ok(())
        })
    })
}
