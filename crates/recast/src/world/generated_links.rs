//! The generated links of a world. One whose arc an edit blocks leaves the mesh, and returns when
//! the arc is clear again. The mesh itself sees to ends that lose their ground.

use std::sync::Arc;

use detour::{Link, LinkId, NavMesh, Vec3};
use serde::{Deserialize, Serialize};

use super::contents::Contents;
use super::index::Index;
use crate::level::bounds_of;
use crate::link::ArcTester;
use crate::{GeneratedLinkSettings, Result};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GeneratedLink {
    /// Its start and end when it was found. The game may move the link.
    found: [Vec3; 2],
    link: Link,
    /// `None` while it is blocked. The id is stale if the game has removed the link.
    id: Option<LinkId>,
}

#[derive(Clone, Default)]
pub(super) struct GeneratedLinks {
    settings: GeneratedLinkSettings,
    pub entries: Arc<Vec<GeneratedLink>>,
    /// Each entry's place, under the column of its start.
    starts: Index,
    /// The longest link, and the agent's radius beyond it.
    reach: f32,
}

impl GeneratedLinks {
    /// Takes links over, and puts those that are clear into the mesh.
    pub(super) fn new(
        links: Vec<Link>,
        settings: GeneratedLinkSettings,
        contents: &Contents,
        mesh: &mut NavMesh,
    ) -> Result<Self> {
        let entry = |link: Link| GeneratedLink { found: [link.start, link.end], link, id: None };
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
        for (place, &GeneratedLink { found: [start, end], link, .. }) in (0..).zip(&entries) {
            link.validate().and(Link::new(start, end).validate())?;
            starts.insert(mesh.settings().column_at(start), place);
            reach = reach.max(start.distance(end) + mesh.settings().agent_radius);
        }
        Ok(Self { settings, entries: Arc::new(entries), starts, reach })
    }

    /// Every link that the game has not removed, as the mesh has it if it is there.
    pub(super) fn links<'a>(&'a self, mesh: &'a NavMesh) -> impl Iterator<Item = Link> {
        let present =
            |entry: &'a GeneratedLink| entry.id.map_or(Some(&entry.link), |id| mesh.link(id));
        self.entries.iter().filter_map(present).copied()
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = LinkId> {
        self.entries.iter().filter_map(|entry| entry.id)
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
            let GeneratedLink { link, id, .. } = self.entries[place as usize];
            let arcs = ArcTester::new(
                contents,
                bounds_of([link.start, link.end]),
                mesh.settings(),
                &self.settings,
            );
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
