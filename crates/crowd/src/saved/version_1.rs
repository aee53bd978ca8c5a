//! Reads the saves of release 0.1.0, and turns them into sections.

use detour::AreaFilter;
use serde::Deserialize;
use serde::de::{self, MapAccess, SeqAccess};

use super::agent::SavedAgent;
use super::{SavedPlanner, SavedSearch, Section};
use crate::{AgentId, CrowdSettings};

/// Declares the fields that follow the version, in their stored order, and the two ways to read them.
macro_rules! fields {
    ($($name:ident: $type:ty,)*) => {
        pub(super) const FIELDS: &[&str] = &["version", $(stringify!($name)),*];

        #[derive(Default)]
        pub(super) struct Version1 {
            $($name: Option<$type>,)*
        }

        impl Version1 {
            pub(super) fn from_seq<'de, A: SeqAccess<'de>>(mut from: A) -> Result<Self, A::Error> {
                Ok(Self { $($name: from.next_element()?,)* })
            }

            /// Reads the next value if `name` is one of the fields, and says whether it is.
            pub(super) fn read_field<'de, A: MapAccess<'de>>(
                &mut self,
                name: &str,
                from: &mut A,
            ) -> Result<bool, A::Error> {
                match name {
                    $(stringify!($name) => self.$name = Some(from.next_value()?),)*
                    _ => return Ok(false),
                }
                Ok(true)
            }

            fn complete<E: de::Error>(self) -> Result<Complete, E> {
                Ok(Complete {
                    $($name: self.$name.ok_or_else(|| E::missing_field(stringify!($name)))?,)*
                })
            }
        }

        struct Complete {
            $($name: $type,)*
        }
    };
}

fields! {
    settings: Settings,
    filters: Vec<AreaFilter>,
    generations: Vec<u32>,
    agents: Vec<SavedAgent>,
    queue: [Vec<AgentId>; 2],
    searches: Vec<Option<SavedSearch>>,
    paths_found: u64,
    mesh_revisions: Vec<[u64; 2]>,
    ticks: u32,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Settings(#[serde(with = "super::settings::SavedCrowdSettings")] CrowdSettings);

impl Version1 {
    pub(super) fn into_sections<E: de::Error>(self) -> Result<Vec<Section>, E> {
        let old = self.complete()?;
        let Complete { queue, searches, paths_found, .. } = old;
        Ok(vec![
            Section::Settings(old.settings.0),
            Section::Filters(old.filters),
            Section::Generations(old.generations),
            Section::Agents(old.agents),
            Section::Planner(SavedPlanner { queue, searches, paths_found }),
            Section::MeshRevisions(old.mesh_revisions),
            Section::Ticks(old.ticks),
        ])
    }
}
