//! What a mesh knows about itself: its grid of tiles, its agent and its areas.

use glam::Vec3;

use super::fingerprint::Fingerprint;
use crate::{Error, TileKey};

/// The axis that points up in a source level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Up {
    /// As in the mesh.
    #[default]
    Y,
    /// The source's (x, y, z) is the mesh's (x, z, -y).
    Z,
}

/// How a source level's coordinates became the mesh's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Conversion {
    /// The source's up axis.
    pub up: Up,
    /// Mesh units for one source unit.
    pub scale: f32,
}

impl Default for Conversion {
    fn default() -> Self {
        Self::new(Up::Y, 1.0)
    }
}

impl Conversion {
    /// A conversion that turns `up` to Y and multiplies by `scale`.
    pub const fn new(up: Up, scale: f32) -> Self {
        Self { up, scale }
    }

    /// A source point in the mesh's coordinates.
    pub fn to_mesh(&self, point: impl Into<Vec3>) -> Vec3 {
        let point = point.into() * self.scale;
        match self.up {
            Up::Y => point,
            Up::Z => Vec3::new(point.x, point.z, 0.0 - point.y),
        }
    }

    /// A mesh point in the source's coordinates.
    pub fn to_source(&self, point: impl Into<Vec3>) -> Vec3 {
        let point = point.into() / self.scale;
        match self.up {
            Up::Y => point,
            Up::Z => Vec3::new(point.x, 0.0 - point.z, point.y),
        }
    }
}

/// A named kind of ground.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct AreaKind {
    /// The area number that its polygons carry; 0 is plain ground.
    pub id: u8,
    /// Its name, such as "water".
    pub name: String,
    /// What a unit of distance costs under [`NavMesh::filter`](crate::NavMesh::filter).
    pub cost: f32,
    /// The flags that its polygons are baked with.
    pub flags: u32,
}

impl Default for AreaKind {
    fn default() -> Self {
        Self::new(0, "ground")
    }
}

impl AreaKind {
    /// A kind with cost 1 and flags 1.
    pub fn new(id: u8, name: impl Into<String>) -> Self {
        Self { id, name: name.into(), cost: 1.0, flags: 1 }
    }
}

/// The fixed facts of a [`NavMesh`](crate::NavMesh), in world units.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
#[doc(alias = "dtNavMeshParams")]
pub struct MeshSettings {
    /// The low corner of the tile at x = 0, z = 0.
    pub origin: Vec3,
    /// A tile's size along x.
    pub tile_width: f32,
    /// A tile's size along z.
    pub tile_depth: f32,
    /// The radius of the agent that the mesh was made for.
    pub agent_radius: f32,
    /// The height of that agent.
    pub agent_height: f32,
    /// The highest step. Tiles join where their borders are no further apart in height.
    pub max_climb: f32,
    /// The width of the voxels that the mesh was baked from, or 0 if it was not baked. Of
    /// another baker's meshes, only those whose agent is under six voxels in size have it.
    pub cell_size: f32,
    /// The height of those voxels, or 0 if the mesh is not from our baker.
    pub cell_height: f32,
    /// How the source level's coordinates were converted.
    pub conversion: Conversion,
    /// The named areas.
    pub areas: Vec<AreaKind>,
}

impl Default for MeshSettings {
    fn default() -> Self {
        Self {
            origin: Vec3::ZERO,
            tile_width: 19.2,
            tile_depth: 19.2,
            agent_radius: 0.6,
            agent_height: 2.0,
            max_climb: 0.9,
            cell_size: 0.0,
            cell_height: 0.0,
            conversion: Conversion::default(),
            areas: Vec::new(),
        }
    }
}

impl MeshSettings {
    /// The least reach of snapping on another baker's mesh, in cells.
    pub(crate) const LEAST_SNAP_CELLS: f32 = 6.0;

    /// The length by which snapping and searches judge what is near. Other bakers may record a
    /// token agent, such as one of two voxels' height, so there the voxels give a lower bound.
    #[inline]
    pub(crate) fn agent_size(&self) -> f32 {
        let foreign_cell = if self.cell_height == 0.0 { self.cell_size } else { 0.0 };
        self.agent_height.max(2.0 * self.agent_radius).max(Self::LEAST_SNAP_CELLS * foreign_cell)
    }

    /// How far apart searches try the crossings of a wide link, and tables those of a portal.
    pub(crate) fn node_spacing(&self) -> f32 {
        let by_tile = self.tile_width.min(self.tile_depth) / 6.0;
        let by_agent = 1.6 * self.agent_size();
        if by_agent > 0.0 { by_tile.min(by_agent) } else { by_tile }
    }

    /// The x and z of the column of tiles over a point.
    #[inline]
    #[doc(alias = "calcTileLoc")]
    pub fn column_at(&self, point: impl Into<Vec3>) -> [i32; 2] {
        let offset = point.into() - self.origin;
        [floor(offset.x / self.tile_width), floor(offset.z / self.tile_depth)]
    }

    /// The low and high corners of a tile's column, at the origin's height.
    pub(crate) fn column_bounds(&self, key: TileKey) -> [Vec3; 2] {
        let size = Vec3::new(self.tile_width, 0.0, self.tile_depth);
        let low = self.origin + Vec3::new(key.x as f32, 0.0, key.z as f32) * size;
        [low, low + size]
    }

    /// Of all that decides how tiles join and what paths cost.
    pub(super) fn fingerprint(&self) -> Fingerprint {
        let grid = Fingerprint::default()
            .with_point(self.origin, self.max_climb.to_bits())
            .with_pair([self.tile_width, self.tile_depth].map(f32::to_bits));
        let costs = self.areas.iter().map(|kind| [kind.id.into(), kind.cost.to_bits()]);
        costs.fold(grid, Fingerprint::with_pair)
    }

    /// The first of the [`areas`](Self::areas) with this name.
    pub fn area_named(&self, name: &str) -> Option<&AreaKind> {
        self.areas.iter().find(|kind| kind.name == name)
    }

    /// What an area is called: its name among the [`areas`](Self::areas), or else `ground` for 0
    /// and a name such as `area_5` for the others.
    pub fn area_name(&self, area: u8) -> String {
        match self.areas.iter().find(|kind| kind.id == area) {
            Some(kind) => kind.name.clone(),
            None if area == 0 => "ground".into(),
            None => format!("area_{area}"),
        }
    }

    /// The lowest area that [`area_name`](Self::area_name) calls by this name.
    ///
    /// ```
    /// let mut settings = detour::MeshSettings::default();
    /// settings.areas.push(detour::AreaKind::new(4, "water"));
    /// let ids = ["water", "ground", "area_9", "lava"].map(|name| settings.area_id(name));
    /// assert_eq!(ids, [Some(4), Some(0), Some(9), None]);
    /// ```
    pub fn area_id(&self, name: &str) -> Option<u8> {
        (0..=u8::MAX).find(|&area| self.area_name(area) == name)
    }

    /// Checks the settings as [`NavMesh::new`](crate::NavMesh::new) does.
    ///
    /// # Errors
    /// Names a setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        Error::require(self.origin.is_finite(), "origin", "finite")?;
        let positive = [
            ("tile_width", self.tile_width),
            ("tile_depth", self.tile_depth),
            ("conversion.scale", self.conversion.scale),
        ];
        let costs = self.areas.iter().map(|kind| ("an area's cost", kind.cost));
        for (name, value) in positive.into_iter().chain(costs) {
            Error::require(value.is_finite() && value > 0.0, name, "finite and above 0")?;
        }
        for (name, value) in [
            ("agent_radius", self.agent_radius),
            ("agent_height", self.agent_height),
            ("max_climb", self.max_climb),
            ("cell_size", self.cell_size),
            ("cell_height", self.cell_height),
        ] {
            Error::require(value.is_finite() && value >= 0.0, name, "finite and not negative")?;
        }
        Ok(())
    }
}

/// `f32::floor` is a library call on baseline x86-64.
#[inline]
fn floor(value: f32) -> i32 {
    let truncated = value as i32;
    truncated.saturating_sub(i32::from(truncated as f32 > value))
}
