//! The generated links of a world. One whose arc an edit blocks leaves the mesh, and returns when
//! the arc is clear again. Of a wide one, each stretch that is clear stays as a link of its own.
//! The mesh itself sees to ends that lose their ground.

use std::collections::BTreeSet;
use std::sync::Arc;

use detour::{Link, LinkId, NavMesh, Vec3};
use serde::{Deserialize, Serialize};

use super::contents::Contents;
use super::index::Index;
use crate::level::bounds_of;
use crate::link::{ArcTester, Selected, link_over};
use crate::{GeneratedLinkSettings, Result};

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GeneratedLink {
    /// Its start and end when it was found. The game may move the link.
    found: [Vec3; 2],
    link: Link,
    /// `None` while it is blocked, or if it is wide. The id is stale if the game has removed the link.
    id: Option<LinkId>,
    /// The arcs of a wide link, from side to side.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    row: Vec<[Vec3; 2]>,
    /// The first and the last arc of each clear stretch of those, and its link.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    stretches: Vec<([usize; 2], LinkId)>,
}

impl GeneratedLink {
    fn ids(&self) -> impl Iterator<Item = LinkId> {
        self.id.into_iter().chain(self.stretches.iter().map(|&(_, id)| id))
    }

    /// The link as the mesh has it, or the first stretch that it has; `None` if the game has removed it.
    fn present(&self, mesh: &NavMesh) -> Option<Link> {
        match self.ids().next() {
            Some(_) => self.ids().find_map(|id| mesh.link(id)).copied(),
            None => Some(self.link),
        }
    }

    /// The stretches of a wide link whose arcs are clear.
    fn clear_stretches(&self, arcs: &ArcTester<'_>) -> Vec<[usize; 2]> {
        let clear = (0..self.row.len())
            .filter(|&index| arcs.is_clear(self.row[index][0], self.row[index][1]));
        let clear: Vec<_> = clear.collect();
        clear.chunk_by(|a, b| a + 1 == *b).map(|run| [run[0], run[run.len() - 1]]).collect()
    }

    /// Gives the mesh a link for each of some stretches. One that it has already keeps its id.
    fn set_stretches(&mut self, clear: Vec<[usize; 2]>, mesh: &mut NavMesh) -> Result<()> {
        // The game may have changed its flags or cost, and they should stay with it.
        let Some(like) = self.present(mesh) else { return Ok(()) };
        self.link = link_over(&like, &self.row, [0, self.row.len() - 1]);
        for (_, id) in self.stretches.extract_if(.., |(arcs, _)| !clear.contains(arcs)) {
            mesh.remove_link(id);
        }
        for (place, arcs) in clear.into_iter().enumerate() {
            if self.stretches.get(place).is_none_or(|stretch| stretch.0 != arcs) {
                self.stretches
                    .insert(place, (arcs, mesh.add_link(link_over(&like, &self.row, arcs))?));
            }
        }
        Ok(())
    }
}

#[derive(Clone, Default)]
pub(super) struct GeneratedLinks {
    settings: GeneratedLinkSettings,
    pub entries: Arc<Vec<GeneratedLink>>,
    /// Each entry's place, under the columns of its starts.
    starts: Index,
    /// The longest link, and the agent's radius beyond it.
    reach: f32,
}

impl GeneratedLinks {
    /// Takes links over, and puts those that are clear into the mesh.
    pub(super) fn new(
        links: Vec<Selected>,
        settings: GeneratedLinkSettings,
        contents: &Contents,
        mesh: &mut NavMesh,
    ) -> Result<Self> {
        let entry = |Selected { link, row }| GeneratedLink {
            found: [link.start, link.end],
            link,
            id: None,
            row,
            stretches: Vec::new(),
        };
        let mut generated = Self::of(links.into_iter().map(entry).collect(), settings, mesh)?;
        generated.check(0..generated.entries.len() as u64, contents, mesh)?;
        Ok(generated)
    }

    /// Takes entries as they are.
    pub(super) fn of(
        entries: Vec<GeneratedLink>,
        settings: GeneratedLinkSettings,
        mesh: &NavMesh,
    ) -> Result<Self> {
        let (mut starts, mut reach) = (Index::default(), 0.0_f32);
        for (place, GeneratedLink { found, link, row, .. }) in (0..).zip(&entries) {
            link.validate()?;
            let mut columns = BTreeSet::new();
            for &[start, end] in row.iter().chain([found]) {
                Link::new(start, end).validate()?;
                columns.insert(mesh.settings().column_at(start));
                reach = reach.max(start.distance(end) + mesh.settings().agent_radius);
            }
            columns.into_iter().for_each(|column| starts.insert(column, place));
        }
        Ok(Self { settings, entries: Arc::new(entries), starts, reach })
    }

    /// Every link that the game has not removed, as the mesh has it if it is there.
    pub(super) fn links<'a>(&'a self, mesh: &'a NavMesh) -> impl Iterator<Item = Selected> {
        self.entries.iter().filter_map(|entry| {
            Some(Selected { link: entry.present(mesh)?, row: entry.row.clone() })
        })
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = LinkId> {
        self.entries.iter().flat_map(GeneratedLink::ids)
    }

    /// The places of the links that may pass through a box.
    pub(super) fn near(&self, [low, high]: [Vec3; 2], contents: &Contents) -> Vec<u64> {
        self.starts.numbers_within(contents.column_range([low - self.reach, high + self.reach]))
    }

    pub(super) fn check(
        &mut self,
        places: impl IntoIterator<Item = u64>,
        contents: &Contents,
        mesh: &mut NavMesh,
    ) -> Result<()> {
        for place in places {
            let entry @ &GeneratedLink { link, id, .. } = &self.entries[place as usize];
            let ends = entry.row.iter().flatten().copied().chain([link.start, link.end]);
            let arcs = ArcTester::new(contents, bounds_of(ends), mesh.settings(), &self.settings);
            if !entry.row.is_empty() {
                let clear = entry.clear_stretches(&arcs);
                if !entry.stretches.iter().map(|stretch| &stretch.0).eq(&clear) {
                    Arc::make_mut(&mut self.entries)[place as usize].set_stretches(clear, mesh)?;
                }
                continue;
            }
            match (arcs.is_clear(link.start, link.end), id) {
                (true, None) => {
                    Arc::make_mut(&mut self.entries)[place as usize].id =
                        Some(mesh.add_link(link)?);
                }
                (false, Some(blocked)) => {
                    // The game may have changed its flags or cost, and they should come back with it.
                    if let Some(removed) = mesh.remove_link(blocked) {
                        let entry = &mut Arc::make_mut(&mut self.entries)[place as usize];
                        (entry.link, entry.id) = (removed, None);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}
