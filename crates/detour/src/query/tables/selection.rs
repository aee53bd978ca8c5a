//! Which tables serve a filter, judged by the kinds of ground and link that the mesh has.

use std::borrow::Cow;

use super::{BY_LENGTH, PreparedFilter};
use crate::hierarchy::Hierarchy;
use crate::mesh::{Carrier, clamp_cost};
use crate::{AreaFilter, Filter, NavMesh};

#[inline]
fn as_area_filter(filter: &dyn Filter) -> Option<&AreaFilter> {
    let known = filter.library_filter()?;
    known.downcast_ref().or_else(|| known.downcast_ref().map(PreparedFilter::filter))
}

/// A lower bound on the cost of a unit on this mesh, links with a fixed cost aside.
#[inline]
pub(in crate::query) fn least_cost(mesh: &NavMesh, filter: &dyn Filter) -> f32 {
    let least = as_area_filter(filter).zip(mesh.kinds.few()).and_then(|(filter, kinds)| {
        let kinds = kinds.filter(|kind| kind.carrier != Carrier::FixedCostLink);
        kinds.filter_map(|kind| filter.fixed_cost(kind.area, kind.flags)).reduce(f32::min)
    });
    clamp_cost(least.unwrap_or_else(|| filter.least_cost()))
}

/// Whether a filter may refuse something that is open.
pub(in crate::query) fn may_refuse(mesh: &NavMesh, filter: &dyn Filter) -> bool {
    let Some((filter, mut kinds)) = as_area_filter(filter).zip(mesh.kinds.few()) else {
        return true;
    };
    kinds.any(|kind| filter.fixed_cost(kind.area, kind.flags).is_none())
}

/// The tables that were made for a filter, or for one that is the same on this mesh.
#[inline]
pub(in crate::query) fn own_tables<'a>(
    mesh: &'a NavMesh,
    filter: &dyn Filter,
) -> Option<Cow<'a, Hierarchy>> {
    let (own, areas) = (mesh.own_hierarchy()?, as_area_filter(filter)?);
    let agrees =
        |area, flags| areas.fixed_cost(area, flags) == mesh.filter().fixed_cost(area, flags);
    let is_same = std::ptr::eq(areas, mesh.filter())
        || areas == mesh.filter()
        || mesh
            .kinds
            .few()
            .is_some_and(|mut kinds| kinds.all(|kind| agrees(kind.area, kind.flags)));
    let tables = match is_same {
        true => Cow::Borrowed(own),
        false => Cow::Owned(
            filter.library_filter()?.downcast_ref::<PreparedFilter>()?.hierarchy(mesh, own),
        ),
    };
    tables.is_usable().then_some(tables)
}

/// Tables for a filter that allows everything, whose costs bound those of another filter.
#[derive(Clone, Copy, Debug)]
pub(in crate::query) struct Guide {
    pub(in crate::query) is_by_length: bool,
    /// No way costs the other filter less than this times what it costs in the tables.
    pub(in crate::query) scale: f32,
}

impl Guide {
    /// The mesh's own tables if their costs are more nearly in proportion to the filter's than
    /// plain lengths are, and otherwise those for lengths.
    pub(in crate::query) fn choose(mesh: &NavMesh, filter: &dyn Filter) -> Self {
        let [own, by_length] = [mesh.filter(), &BY_LENGTH].map(|base| ratios(mesh, filter, base));
        let is_by_length = by_length[1] * own[0] * 1.001 < own[1] * by_length[0];
        let [scale, _] = if is_by_length { by_length } else { own };
        Self { is_by_length, scale: clamp_cost(scale) }
    }

    /// The tables, and the filter that they were made for.
    pub(in crate::query) fn tables(self, mesh: &NavMesh) -> Option<(&Hierarchy, &AreaFilter)> {
        let (tables, filter) = match self.is_by_length {
            true => (mesh.hierarchy_by_length()?, &BY_LENGTH),
            false => (mesh.own_hierarchy()?, mesh.filter()),
        };
        tables.is_usable().then_some((tables, filter))
    }
}

/// The least and greatest ratios of what a filter is known to charge at least to what `base` does.
fn ratios(mesh: &NavMesh, filter: &dyn Filter, base: &AreaFilter) -> [f32; 2] {
    let widen = |[least, most]: [f32; 2], ratio: f32| [least.min(ratio), most.max(ratio)];
    let (areas, least_cost) = (as_area_filter(filter), filter.least_cost());
    let Some(kinds) = mesh.kinds.few() else {
        let costs = (0..=u8::MAX).map(|area| least_cost / base.area_cost(area));
        return costs
            .chain((!mesh.links.priced.is_empty()).then_some(1.0))
            .fold([f32::MAX, 0.0], widen);
    };
    let ratios = kinds.filter_map(|kind| {
        let cost = match (areas, kind.carrier) {
            (Some(areas), _) => areas.fixed_cost(kind.area, kind.flags)?,
            (None, Carrier::Ground) => {
                filter.fixed_cost(kind.area, kind.flags).unwrap_or(least_cost)
            }
            (None, _) => least_cost,
        };
        Some(if kind.carrier == Carrier::FixedCostLink {
            1.0
        } else {
            cost / base.area_cost(kind.area)
        })
    });
    ratios.fold([f32::MAX, 0.0], widen)
}
