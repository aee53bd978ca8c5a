//! Giving a crowd filters, and changing them.

use detour::{AreaFilter, Filter};

use crate::agent::Review;
use crate::error::{Error, Result};
use crate::filter::StoredFilter;
use crate::{Crowd, FilterId};

impl Crowd {
    /// Adds a filter that agents can name in [`AgentSettings::filter`](crate::AgentSettings::filter). On a mesh with
    /// tables, it gets tables too.
    #[doc(alias = "getFilter", alias = "queryFilterType")]
    pub fn add_filter(&mut self, filter: AreaFilter) -> FilterId {
        self.push_filter(StoredFilter::area(filter))
    }

    /// Adds a filter of your own type. Its answers must not change unless it is set again. A save leaves it out.
    ///
    /// ```
    /// struct Lowland;
    /// impl detour::Filter for Lowland {
    ///     fn allows(&self, polygon: detour::Polygon<'_>) -> bool {
    ///         polygon.centre().point.y < 100.0
    ///     }
    /// }
    ///
    /// let mut crowd = crowd::Crowd::default();
    /// let lowland = crowd.add_custom_filter(Lowland);
    /// let mut restored = crowd::Crowd::from_saved(crowd.to_saved())?;
    /// restored.set_custom_filter(lowland, Lowland)?;
    /// # Ok::<(), crowd::Error>(())
    /// ```
    pub fn add_custom_filter(&mut self, filter: impl Filter + Send + Sync + 'static) -> FilterId {
        self.push_filter(StoredFilter::custom(filter))
    }

    /// Replaces a filter. The agents that use it plan again.
    ///
    /// # Errors
    /// If it is not this crowd's.
    #[doc(alias = "getEditableFilter")]
    pub fn set_filter(&mut self, id: FilterId, filter: AreaFilter) -> Result {
        self.replace_filter(id, StoredFilter::area(filter))
    }

    /// Replaces a filter by one of your own type. The agents that use it plan again, unless this hands in the filter
    /// that a save left out.
    ///
    /// # Errors
    /// If it is not this crowd's.
    pub fn set_custom_filter(
        &mut self,
        id: FilterId,
        filter: impl Filter + Send + Sync + 'static,
    ) -> Result {
        self.replace_filter(id, StoredFilter::custom(filter))
    }

    /// Has an agent check its ground and plan again in the next step.
    pub(super) fn refilter(&mut self, place: usize) {
        self.refiltered.push(self.agents[place].id);
        if let Some(journey) = self.agents[place].journey_mut() {
            journey.ask_for(Review::Now);
        }
        self.planner.forget_progress();
    }

    fn push_filter(&mut self, filter: StoredFilter) -> FilterId {
        self.filters.push(filter);
        FilterId(self.filters.len() as u32 - 1)
    }

    fn replace_filter(&mut self, id: FilterId, filter: StoredFilter) -> Result {
        let stored = self.filters.get_mut(id.0 as usize).ok_or(Error::UnknownFilter(id))?;
        let is_handed_in =
            matches!((&*stored, &filter), (StoredFilter::Missing, StoredFilter::Custom(_)));
        *stored = filter;
        for place in 0..self.agents.len() {
            if !is_handed_in && self.agents[place].settings.filter == Some(id) {
                self.refilter(place);
            }
        }
        Ok(())
    }
}
