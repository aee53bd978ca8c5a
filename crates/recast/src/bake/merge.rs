//! Checks that some shards are exactly one bake, and finishes that bake.

use detour::Tile;
use serde_json::Value;

use super::baker::Source;
use super::report::Tally;
use super::{BAKER_VERSION, Baked, Baker, Shard};
use crate::{Error, Removal, Result, Settings};

/// How many missing shards an error lists.
const LISTED: usize = 20;

impl Shard {
    /// Joins all shards of a bake, given in any order, and then selects generated links and prunes.
    /// The report has the times of the merge alone.
    ///
    /// # Errors
    ///
    /// [`Error::Shards`] names a shard that is missing or repeated, or that comes from another
    /// level, other settings or another version of the baker. The others are those of a bake.
    pub fn merge(shards: impl IntoIterator<Item = Shard>) -> Result<Baked> {
        let mut shards: Vec<Shard> = shards.into_iter().collect();
        shards.sort_by_key(Shard::number);
        let first = check(&shards).map_err(|problem| Error::Shards { problem })?;

        let mut tiles: Vec<Tile> =
            shards.iter().flat_map(|shard| shard.mesh.tiles()).cloned().collect();
        tiles.sort_unstable_by_key(|tile| (tile.key().z, tile.key().x));
        let mut tally = Tally::default();
        for manifest in shards.iter().map(|shard| &shard.manifest) {
            for &reason in Removal::ALL {
                tally
                    .remove(reason, manifest.removed.get(reason.setting()).copied().unwrap_or(0.0));
            }
            tally.coarse_polygons = tally.coarse_polygons.saturating_add(manifest.coarse_polygons);
        }
        let source = Source {
            conversion: first.mesh.settings().conversion,
            triangles: first.manifest.triangles,
            propose_links: &|_| {
                Ok(shards
                    .iter()
                    .flat_map(|shard| &shard.manifest.proposed_links)
                    .copied()
                    .collect())
            },
        };
        Baker::new(&first.manifest.settings)?.finish(source, tiles, tally)
    }

    fn name(&self) -> String {
        let file = self.path.as_ref().map(|path| format!(" ({})", path.display()));
        format!("shard {}/{}{}", self.number(), self.count(), file.unwrap_or_default())
    }

    fn difference(&self, other: &Shard) -> Option<String> {
        let level = |shard: &Shard| {
            (
                shard.manifest.triangles,
                shard.manifest.level_checksum,
                shard.mesh.settings().conversion,
            )
        };
        if self.count() != other.count() {
            Some("splits the bake differently".into())
        } else if level(self) != level(other) {
            Some("was baked from a different level".into())
        } else {
            differing_setting(&self.manifest.settings, &other.manifest.settings)
                .map(|name| format!("was baked with a different {name}"))
        }
    }
}

/// Gives the first of some sorted shards if they are one whole bake.
fn check(shards: &[Shard]) -> Result<&Shard, String> {
    let first = shards.first().ok_or("there are no shards to merge")?;
    for shard in shards {
        if shard.baker_version != BAKER_VERSION {
            let (name, version) = (shard.name(), shard.baker_version);
            return Err(format!(
                "{name} comes from version {version} of the baker, and this is version {BAKER_VERSION}"
            ));
        }
        if let Some(difference) = shard.difference(first) {
            return Err(format!("{} {difference} than {}", shard.name(), first.name()));
        }
    }
    if let Some(pair) = shards.windows(2).find(|pair| pair[0].number() == pair[1].number()) {
        return Err(format!("{} repeats {}", pair[1].name(), pair[0].name()));
    }
    let count = first.count();
    let missing =
        (1..=count).filter(|number| shards.binary_search_by_key(number, Shard::number).is_err());
    let listed: Vec<String> =
        missing.take(LISTED).map(|number| format!("{number}/{count}")).collect();
    match count as usize - shards.len() {
        0 => Ok(first),
        1 => Err(format!("shard {} is missing", listed[0])),
        2..=LISTED => Err(format!("shards {} are missing", listed.join(", "))),
        all => Err(format!("shards {} and {} more are missing", listed.join(", "), all - LISTED)),
    }
}

/// The name of a field in which two settings differ.
fn differing_setting(a: &Settings, b: &Settings) -> Option<String> {
    if a == b {
        return None;
    }
    let [a, b] = [a, b].map(|settings| serde_json::to_value(settings).unwrap_or(Value::Null));
    let field =
        a.as_object().into_iter().flatten().find(|&(name, value)| b.get(name) != Some(value));
    Some(field.map_or("setting".into(), |(name, _)| format!("`{name}`")))
}
