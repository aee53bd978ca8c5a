//! One share of a bake, for a job runner to spread over machines.
//!
//! A share is a run of tiles in row order, so every job works out the same split from the level
//! alone. What needs the level is done in the shard, and what needs the whole mesh in the merge.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use detour::{Link, NavMesh};
use serde::{Deserialize, Serialize};

use super::diagnosis::unwalkable_cells;
use super::links::keys_of;
use super::report::Tally;
use super::{BAKER_VERSION, Baker, Bin, bin_triangles};
use crate::container::{Container, Opened};
use crate::disk::{in_file, read, write};
use crate::{Error, Level, Removal, Result, Settings};

const FILE: Container = Container { name: "shard", mark: b"\x89SHARD\r\n", version: 1 };

/// A share of the tiles of a bake. All shares together [merge](Self::merge) into the very mesh that
/// one bake gives.
///
/// ```
/// use recast::{Baker, Level, Settings, Shard};
///
/// # let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 60.0], [60.0, 0.0, 60.0], [60.0, 0.0, 0.0]];
/// # let level = Level::new(corners, [[0, 1, 2], [0, 2, 3]])?;
/// let settings = Settings::default();
/// let baker = Baker::new(&settings)?;
/// let shards = [baker.bake_shard(&level, 1, 2)?, baker.bake_shard(&level, 2, 2)?];
/// assert_eq!(Shard::merge(shards)?.mesh.to_bytes(), baker.bake(&level)?.mesh.to_bytes());
/// # Ok::<(), recast::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shard {
    pub(super) manifest: Manifest,
    pub(super) baker_version: u32,
    pub(super) mesh: NavMesh,
    pub(super) path: Option<PathBuf>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    pub number: u32,
    pub count: u32,
    #[serde(deserialize_with = "crate::settings::as_baked")]
    pub settings: Settings,
    pub triangles: usize,
    pub level_checksum: u32,
    /// The clear drops and jumps that start in the shard's tiles.
    pub proposed_links: Vec<Link>,
    /// For the report: cells, by the name of the setting that removed them.
    pub removed: BTreeMap<String, f64>,
    pub coarse_polygons: usize,
}

impl Baker<'_> {
    /// Bakes share `number` of `count`, counted from 1. The shares take about equally long, and
    /// some are empty if there are more of them than tiles.
    ///
    /// # Errors
    ///
    /// There is no such share, the bake was cancelled, or the level is past a limit.
    pub fn bake_shard(&self, level: &Level, number: u32, count: u32) -> Result<Shard> {
        if !(1..=count).contains(&number) {
            return Err(Error::setting(
                "shard",
                format!("there is no shard {number} of {count}; they count from 1"),
            ));
        }
        let mut others = bin_triangles(level, &self.rules, &self.settings.volumes)?;
        let own: Vec<Bin> = others.drain(self.share(&others, number, count)).collect();
        let mut tally = Tally::default();
        if number == 1 {
            tally.remove(Removal::Unwalkable, unwalkable_cells(level, &self.rules));
        }
        let tiles = self.bake_tiles(level, &own, &mut tally)?;
        let mesh = NavMesh::from_tiles(self.settings.for_mesh(level.conversion()), tiles)?;
        let manifest = Manifest {
            number,
            count,
            settings: self.settings.clone(),
            triangles: level.triangles().len(),
            level_checksum: level.checksum(),
            proposed_links: self.propose_links(level, &mesh, others)?,
            removed: Removal::ALL
                .iter()
                .map(|&reason| (reason.setting().into(), tally.removed(reason)))
                .collect(),
            coarse_polygons: tally.coarse_polygons,
        };
        Ok(Shard { manifest, baker_version: BAKER_VERSION, mesh, path: None })
    }

    /// The bins whose work begins within a share of the whole.
    fn share(&self, bins: &[Bin], number: u32, count: u32) -> Range<usize> {
        /// Roughly, a triangle takes as long as this many cells.
        const CELLS_PER_TRIANGLE: u128 = 4;
        let work = |bin: &Bin| {
            (self.rules.tile_size as u128).pow(2) + CELLS_PER_TRIANGLE * bin.triangles.len() as u128
        };
        let total: u128 = bins.iter().map(work).sum();
        let starts =
            bins.iter().scan(0, |done, bin| Some(std::mem::replace(done, *done + work(bin))));
        let end_of = |share: u32| {
            starts
                .clone()
                .take_while(|start| start * u128::from(count) < total * u128::from(share))
                .count()
        };
        end_of(number - 1)..end_of(number)
    }

    /// Links may land in the tiles of other shards, so those within reach are baked here as well.
    fn propose_links(
        &self,
        level: &Level,
        own: &NavMesh,
        mut others: Vec<Bin>,
    ) -> Result<Vec<Link>> {
        let Some(links) = self.settings.generated_links else { return Ok(Vec::new()) };
        let keys = keys_of(own);
        let columns: BTreeSet<[i32; 2]> = keys.iter().map(|key| [key.x, key.z]).collect();
        let reach = (links.max_distance / own.settings().tile_width + 1.01) as u32;
        others.retain(|&Bin { column: [x, z], .. }| {
            let band = [x.saturating_sub_unsigned(reach), i32::MIN]
                ..=[x.saturating_add_unsigned(reach), i32::MAX];
            columns.range(band).any(|column| column[1].abs_diff(z) <= reach)
        });
        let mut widened = own.clone();
        widened.update_tiles([], self.bake_tiles(level, &others, &mut Tally::default())?)?;
        self.propose_in(&widened, &keys, level)
    }
}

impl Shard {
    /// Which share this is, counted from 1.
    pub fn number(&self) -> u32 {
        self.manifest.number
    }

    /// How many shares the bake has.
    pub fn count(&self) -> u32 {
        self.manifest.count
    }

    /// Its tiles, with no links and no pruning.
    pub fn mesh(&self) -> &NavMesh {
        &self.mesh
    }

    /// The shard as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        FILE.write(self.baker_version, &self.manifest, [self.mesh.to_bytes_without_coarse_graph()])
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    ///
    /// # Errors
    ///
    /// The bytes are not a shard, are damaged, or need a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Opened::<Manifest> { baker_version, manifest, mut sections } = FILE.open(bytes)?;
        if !(1..=manifest.count).contains(&manifest.number) {
            return Err(FILE.damaged("its number is out of range"));
        }
        let mesh = NavMesh::from_bytes(FILE.next_section(&mut sections)?)?;
        Ok(Self { manifest, baker_version, mesh, path: None })
    }

    /// Writes what [`to_bytes`](Self::to_bytes) gives. If that fails, an earlier file at the path
    /// stays as it was.
    ///
    /// # Errors
    ///
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write(path.as_ref(), &self.to_bytes())
    }

    /// Reads a shard's file. If a merge refuses the shard, its error names the file.
    ///
    /// # Errors
    ///
    /// As [`from_bytes`](Self::from_bytes), or the file cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self {
            path: Some(path.into()),
            ..Self::from_bytes(&read(path)?).map_err(in_file(path))?
        })
    }
}
