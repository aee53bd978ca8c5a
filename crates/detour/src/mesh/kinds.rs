//! A count of the areas and flags that a mesh has, so that a search can tell what a filter costs
//! on this very mesh without looking at its polygons.

use std::sync::Arc;

use super::tile::PolygonState;
use crate::Link;

/// With more kinds than this, reading them would cost a search more than it saves.
const MOST_KINDS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Carrier {
    Ground,
    /// A link that costs its length.
    Link,
    FixedCostLink,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Kind {
    pub(crate) carrier: Carrier,
    pub(crate) area: u8,
    pub(crate) flags: u32,
}

/// Each kind of open polygon or link with its count, sorted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Kinds(Arc<Vec<(Kind, isize)>>);

impl Kinds {
    /// Every kind, unless there are very many.
    #[inline]
    pub(crate) fn few(&self) -> Option<impl Iterator<Item = Kind> + Clone> {
        self.at_most(MOST_KINDS)
    }

    /// Every kind, unless there are more than some number.
    #[inline]
    pub(crate) fn at_most(&self, most: usize) -> Option<impl Iterator<Item = Kind> + Clone> {
        (self.0.len() <= most).then(|| self.0.iter().map(|&(kind, _)| kind))
    }

    /// Adds polygons with a `sign` of 1, or takes them away with -1.
    pub(super) fn count_polygons(&mut self, states: &[PolygonState], sign: isize) {
        for run in states.chunk_by(|a, b| a.to_bits() == b.to_bits()).filter(|run| run[0].is_open())
        {
            let kind = Kind { carrier: Carrier::Ground, area: run[0].area, flags: run[0].flags };
            self.count(kind, sign * run.len() as isize);
        }
    }

    /// The same for a link.
    pub(super) fn count_link(&mut self, link: &Link, sign: isize) {
        if link.flags != 0 {
            let carrier = if link.cost.is_some() { Carrier::FixedCostLink } else { Carrier::Link };
            self.count(Kind { carrier, area: link.area, flags: link.flags }, sign);
        }
    }

    fn count(&mut self, kind: Kind, change: isize) {
        let counts = Arc::make_mut(&mut self.0);
        match counts.binary_search_by_key(&kind, |&(kind, _)| kind) {
            Ok(place) if counts[place].1 + change == 0 => drop(counts.remove(place)),
            Ok(place) => counts[place].1 += change,
            Err(place) => counts.insert(place, (kind, change)),
        }
    }
}
