//! Which ground a query may use, and what it costs.

use std::any::Any;

use crate::{Error, Link, Polygon};

/// Decides where a query may go and what that costs. [`AreaFilter`] serves most needs.
///
/// A filter is never asked about closed ground: polygons that are hidden, and polygons or links
/// whose flags are 0. The one exception is [`cost`](Self::cost), which is asked about the polygon
/// that a query starts in even if that is closed or refused.
#[doc(alias = "passFilter", alias = "getCost")]
pub trait Filter {
    /// Whether a polygon may be entered.
    fn allows(&self, polygon: Polygon<'_>) -> bool;

    /// What one unit of distance across a polygon costs, seen from above. It should be finite and
    /// no less than [`least_cost`](Self::least_cost).
    fn cost(&self, _polygon: Polygon<'_>) -> f32 {
        1.0
    }

    /// A lower bound on [`cost`](Self::cost). If it is too high, searches miss cheap detours; if
    /// too low, they are slower.
    fn least_cost(&self) -> f32 {
        1.0
    }

    /// What taking a link costs, or `None` if it may not be taken. `length` is the distance between
    /// its attached ends. The result should be no less than the link's own cost, or without one,
    /// than `length` at the least cost.
    fn link_cost(&self, link: &Link, length: f32) -> Option<f32> {
        Some(link.cost.unwrap_or(length))
    }

    /// Promises that every polygon with this area and these flags is allowed, at this cost. Tables
    /// need not ask about each polygon of a mesh for which that always holds.
    fn fixed_cost(&self, _area: u8, _flags: u32) -> Option<f32> {
        None
    }

    /// Lets a search recognise this crate's own filters.
    #[doc(hidden)]
    fn library_filter(&self) -> Option<&dyn Any> {
        None
    }
}

/// Any filter as one of known size, for code that is not worth compiling for each type.
pub(crate) struct Borrowed<'a, F: ?Sized>(pub(crate) &'a F);

impl<F: Filter + ?Sized> Filter for Borrowed<'_, F> {
    fn allows(&self, polygon: Polygon<'_>) -> bool {
        self.0.allows(polygon)
    }

    fn cost(&self, polygon: Polygon<'_>) -> f32 {
        self.0.cost(polygon)
    }

    fn least_cost(&self) -> f32 {
        self.0.least_cost()
    }

    fn link_cost(&self, link: &Link, length: f32) -> Option<f32> {
        self.0.link_cost(link, length)
    }

    fn fixed_cost(&self, area: u8, flags: u32) -> Option<f32> {
        self.0.fixed_cost(area, flags)
    }

    fn library_filter(&self) -> Option<&dyn Any> {
        self.0.library_filter()
    }
}

/// Keeps a careless filter's negative, infinite or NaN cost from upsetting a search.
#[inline]
pub(crate) fn clamp_cost(cost: f32) -> f32 {
    const DEAREST: f32 = 1e18;
    if cost < DEAREST { if cost > 0.0 { cost } else { 0.0 } } else { DEAREST }
}

/// Admits ground by its flags and prices it by its area. The default admits all, at cost 1.
///
/// ```
/// const DOOR: u32 = 2;
/// const WATER: u8 = 3;
/// let mut filter = detour::AreaFilter::default().excluding(DOOR);
/// filter.set_cost(WATER, 10.0)?;
/// assert_eq!(filter.area_cost(WATER), 10.0);
/// # Ok::<(), detour::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Saved", into = "Saved")
)]
#[doc(alias = "dtQueryFilter", alias = "query filter")]
pub struct AreaFilter {
    /// Ground must have at least one of these flags.
    pub include: u32,
    /// Ground must have none of these flags.
    pub exclude: u32,
    /// By area; those past the end cost 1.
    costs: Vec<f32>,
    least_cost: f32,
}

impl Default for AreaFilter {
    fn default() -> Self {
        Self::new(u32::MAX, 0)
    }
}

impl AreaFilter {
    /// Admits ground with some flag of `include` and none of `exclude`, at cost 1.
    pub const fn new(include: u32, exclude: u32) -> Self {
        Self { include, exclude, costs: Vec::new(), least_cost: 1.0 }
    }

    /// The same filter, also refusing ground with any of these flags.
    #[must_use]
    pub fn excluding(self, flags: u32) -> Self {
        Self { exclude: self.exclude | flags, ..self }
    }

    /// Sets what a unit of distance costs in an area. It may be below 1.
    ///
    /// # Errors
    /// Unless the cost is finite and above 0.
    #[doc(alias = "setAreaCost")]
    pub fn set_cost(&mut self, area: u8, cost: f32) -> Result<(), Error> {
        Error::require(cost.is_finite() && cost > 0.0, "an area's cost", "finite and above 0")?;
        self.costs.resize(self.costs.len().max(usize::from(area) + 1), 1.0);
        self.costs[usize::from(area)] = cost;
        self.costs
            .truncate(self.costs.iter().rposition(|&cost| cost != 1.0).map_or(0, |last| last + 1));
        self.least_cost = self.costs.iter().copied().fold(1.0, f32::min);
        Ok(())
    }

    /// What a unit of distance costs in an area.
    #[inline]
    pub fn area_cost(&self, area: u8) -> f32 {
        self.costs.get(usize::from(area)).copied().unwrap_or(1.0)
    }

    #[inline]
    fn admits(&self, flags: u32) -> bool {
        flags & self.include != 0 && flags & self.exclude == 0
    }
}

impl Filter for AreaFilter {
    #[inline]
    fn allows(&self, polygon: Polygon<'_>) -> bool {
        self.admits(polygon.flags())
    }

    #[inline]
    fn cost(&self, polygon: Polygon<'_>) -> f32 {
        self.area_cost(polygon.area())
    }

    #[inline]
    fn least_cost(&self) -> f32 {
        self.least_cost
    }

    #[inline]
    fn link_cost(&self, link: &Link, length: f32) -> Option<f32> {
        self.admits(link.flags).then(|| link.cost.unwrap_or(length * self.area_cost(link.area)))
    }

    #[inline]
    fn fixed_cost(&self, area: u8, flags: u32) -> Option<f32> {
        self.admits(flags).then(|| self.area_cost(area))
    }

    #[inline]
    fn library_filter(&self) -> Option<&dyn Any> {
        Some(self)
    }
}

/// The serialised form of an [`AreaFilter`].
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct Saved {
    version: u32,
    include: u32,
    exclude: u32,
    costs: Vec<(u8, f32)>,
}

#[cfg(feature = "serde")]
impl From<AreaFilter> for Saved {
    fn from(filter: AreaFilter) -> Self {
        let costs = (0..=u8::MAX).zip(filter.costs).filter(|&(_, cost)| cost != 1.0).collect();
        Self { version: 1, include: filter.include, exclude: filter.exclude, costs }
    }
}

#[cfg(feature = "serde")]
impl TryFrom<Saved> for AreaFilter {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self, Error> {
        Error::require(saved.version == 1, "the version of a saved filter", "1")?;
        let mut filter = Self::new(saved.include, saved.exclude);
        saved.costs.into_iter().try_for_each(|(area, cost)| filter.set_cost(area, cost))?;
        Ok(filter)
    }
}
