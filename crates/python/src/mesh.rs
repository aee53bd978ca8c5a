//! A mesh, its files and its edits. Queries run on snapshots, so they hold no lock.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use detour::{
    AreaFilter, Conversion, Link, LinkId, MeshBuilder, MeshSettings, NavMesh, Override, OverrideId,
    Polygon, Position, PreparedFilter, ReferenceSize, Vec3,
};
use pyo3::prelude::*;
use recast::debug::Colouring;

use crate::convert::{Array, Data, Key, Points, join, keys, polygon_id, polygon_number, split};
use crate::drawing::{Arrays, arrays};
use crate::error::{Error, Result};
use crate::threads::{lock, released};

/// Whatever holds a mesh: the mesh itself, or a world.
pub(crate) trait Owner: Send {
    fn mesh(&mut self) -> &mut NavMesh;
}

impl Owner for NavMesh {
    fn mesh(&mut self) -> &mut NavMesh {
        self
    }
}

#[pyclass(frozen, module = "navmesh._native")]
pub(crate) struct Mesh(pub(crate) Arc<Mutex<dyn Owner>>);

impl From<NavMesh> for Mesh {
    fn from(mesh: NavMesh) -> Self {
        Self(Arc::new(Mutex::new(mesh)))
    }
}

impl Mesh {
    pub(crate) fn snapshot(&self, py: Python) -> NavMesh {
        match self.0.try_lock() {
            Ok(mut owner) => owner.mesh().clone(),
            Err(busy) => {
                drop(busy);
                py.detach(|| lock(&self.0).mesh().clone())
            }
        }
    }

    fn read<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&NavMesh) -> Result<T> + Send,
    ) -> Result<T> {
        let mesh = self.snapshot(py);
        released(py, || work(&mesh))
    }

    pub(crate) fn edit<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut NavMesh) -> Result<T> + Send,
    ) -> Result<T> {
        released(py, || work(lock(&self.0).mesh()))
    }
}

/// Writes a file whole or not at all.
#[pyfunction]
pub(crate) fn replace_file(py: Python, path: PathBuf, bytes: &[u8]) -> Result {
    let written = released(py, || Ok(detour::replace_file(&path, bytes)?));
    written.map_err(|error| error.in_file(path))
}

/// A filter with search tables of its own, for one mesh.
#[pyclass(frozen, module = "navmesh._native")]
pub(crate) struct Filter(pub(crate) PreparedFilter);

#[pymethods]
impl Filter {
    /// `costs` replace those that the mesh was baked with.
    #[new]
    fn new(
        py: Python,
        mesh: &Mesh,
        include: u32,
        exclude: u32,
        costs: Vec<(u8, f32)>,
    ) -> Result<Self> {
        let mut filter: AreaFilter = mesh.snapshot(py).filter().clone();
        (filter.include, filter.exclude) = (include, exclude);
        costs.into_iter().try_for_each(|(area, cost)| filter.set_cost(area, cost))?;
        Ok(Self(PreparedFilter::new(filter)))
    }
}

/// A snapshot, and the filter that a query sees it through.
pub(crate) struct Ground {
    pub(crate) mesh: NavMesh,
    pub(crate) filter: Option<Py<Filter>>,
}

impl Ground {
    pub(crate) fn new(py: Python, mesh: &Mesh, filter: Option<Py<Filter>>) -> Self {
        Self { mesh: mesh.snapshot(py), filter }
    }

    pub(crate) fn filter(&self) -> &dyn detour::Filter {
        match &self.filter {
            Some(filter) => &filter.get().0,
            None => self.mesh.filter(),
        }
    }

    pub(crate) fn snap(&self, point: impl Into<Vec3>) -> Option<Position> {
        self.mesh.nearest_within(point, self.mesh.snap_reach(), self.filter())
    }
}

/// Its id, area, flags, island, size and corners.
pub(crate) type PolygonRow = (u128, u8, u32, Option<u32>, f32, Points);

pub(crate) fn polygon_row(mesh: &NavMesh, polygon: Polygon) -> PolygonRow {
    let island = mesh.islands().of(polygon).map(|island| island.to_bits());
    let (id, corners) = (polygon_number(polygon.id()), Points::of(polygon.corners()));
    (id, polygon.area(), polygon.flags(), island, polygon.plan_area(), corners)
}

#[pymethods]
impl Mesh {
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> Result<Self> {
        released(py, || Ok(NavMesh::load(path)?.into()))
    }

    #[staticmethod]
    fn from_bytes(py: Python, bytes: &[u8]) -> Result<Self> {
        released(py, || Ok(NavMesh::from_bytes(bytes)?.into()))
    }

    #[staticmethod]
    fn from_faces(
        py: Python,
        vertices: Points,
        faces: Vec<Array<u32>>,
        agent: [f32; 3],
        conversion: Data<Conversion>,
    ) -> Result<Self> {
        let mut settings = MeshSettings::default();
        [settings.agent_radius, settings.agent_height, settings.max_climb] = agent;
        settings.conversion = conversion.0;
        released(py, || {
            let mut builder = MeshBuilder::new(settings);
            for vertex in vertices.iter() {
                builder.add_vertex(vertex);
            }
            for corners in &faces {
                builder.add_face(&corners.0, 0, 1);
            }
            Ok(builder.build()?.into())
        })
    }

    fn copy(&self, py: Python) -> Self {
        self.snapshot(py).into()
    }

    fn for_radius(&self, py: Python, radius: f32) -> Result<Self> {
        self.read(py, |mesh| Ok(mesh.for_radius(radius)?.into_owned().into()))
    }

    /// The bytes in a format, and what that cannot hold.
    fn encode(&self, py: Python, format: &str) -> Result<(Vec<u8>, Vec<String>)> {
        self.read(py, |mesh| {
            let for_detour = |size| {
                let set = mesh.to_detour_set(size)?;
                Ok::<_, Error>((set.bytes, set.warnings.iter().map(ToString::to_string).collect()))
            };
            Ok(match format {
                "nav" => (mesh.to_bytes(), Vec::new()),
                "snapshot" => (mesh.to_snapshot(), Vec::new()),
                "obj" => (mesh.to_obj().into(), Vec::new()),
                "gltf" => (mesh.to_gltf().into(), Vec::new()),
                "glb" => (mesh.to_glb()?, Vec::new()),
                "detour" => for_detour(ReferenceSize::Bits32)?,
                "detour64" => for_detour(ReferenceSize::Bits64)?,
                _ => {
                    let formats = "nav, snapshot, obj, gltf, glb, detour, detour64";
                    return Err(Error::invalid(format!("format must be one of: {formats}")));
                }
            })
        })
    }

    fn to_triangles(&self, py: Python) -> Result<(Points, Array<u32>, Array<u8>)> {
        self.read(py, |mesh| {
            let surface = mesh.to_triangles();
            let triangles = Array(surface.triangles.into_flattened());
            Ok((Points::of(surface.vertices), triangles, Array(surface.areas)))
        })
    }

    fn drawing(&self, py: Python, colouring: &str) -> Result<Arrays> {
        let colouring = match colouring {
            "area" => Colouring::Area,
            "island" => Colouring::Island,
            "tile" => Colouring::Tile,
            _ => return Err(Error::invalid("colouring must be one of: area, island, tile")),
        };
        self.read(py, |mesh| Ok(arrays(&recast::debug::mesh(mesh, colouring).drawing)))
    }

    fn conversion(&self, py: Python) -> Data<Conversion> {
        Data(self.snapshot(py).settings().conversion)
    }

    /// The agent's radius, height and climb.
    fn agent(&self, py: Python) -> [f32; 3] {
        let mesh = self.snapshot(py);
        [mesh.settings().agent_radius, mesh.settings().agent_height, mesh.settings().max_climb]
    }

    fn areas(&self, py: Python) -> Data<Vec<detour::AreaKind>> {
        Data(self.snapshot(py).settings().areas.clone())
    }

    fn bounds(&self, py: Python) -> Option<Points> {
        self.snapshot(py).bounds().map(Points::of)
    }

    fn revision(&self, py: Python) -> [u64; 2] {
        self.snapshot(py).revision().to_bits()
    }

    fn tiles(&self, py: Python) -> Vec<Key> {
        keys(self.snapshot(py).tiles().map(detour::Tile::key))
    }

    fn polygon_count(&self, py: Python) -> usize {
        self.snapshot(py).polygon_count()
    }

    fn plan_area(&self, py: Python) -> f64 {
        self.snapshot(py).plan_area()
    }

    fn island_areas(&self, py: Python) -> Result<Array<f64>> {
        self.read(py, |mesh| {
            let mut areas = vec![0.0; mesh.islands().count()];
            for polygon in mesh.polygons() {
                if let Some(island) = mesh.islands().of(polygon) {
                    areas[island.index()] += f64::from(polygon.plan_area());
                }
            }
            Ok(Array(areas))
        })
    }

    fn polygons(&self, py: Python) -> Result<Vec<PolygonRow>> {
        self.read(py, |mesh| Ok(mesh.polygons().map(|each| polygon_row(mesh, each)).collect()))
    }

    fn build_tables(&self, py: Python, shortest: bool) -> Result {
        let build = if shortest { NavMesh::build_shortest_tables } else { NavMesh::build_tables };
        self.edit(py, |mesh| {
            build(mesh);
            Ok(())
        })
    }

    fn has_tables(&self, py: Python) -> bool {
        self.snapshot(py).has_tables()
    }

    fn set_radii(&self, py: Python, radii: Vec<f32>) -> Result {
        self.edit(py, |mesh| Ok(mesh.set_radii(&radii)?))
    }

    fn set_flags(&self, py: Python, polygon: u128, flags: u32) -> Result {
        self.edit(py, |mesh| Ok(mesh.set_flags(polygon_id(polygon), flags)?))
    }

    fn set_area(&self, py: Python, polygon: u128, area: u8) -> Result {
        self.edit(py, |mesh| Ok(mesh.set_area(polygon_id(polygon), area)?))
    }

    fn add_link(&self, py: Python, link: Data<Link>) -> Result<u64> {
        self.edit(py, |mesh| Ok(join(mesh.add_link(link.0)?.to_bits())))
    }

    fn set_link(&self, py: Python, id: u64, link: Data<Link>) -> Result {
        self.edit(py, |mesh| Ok(mesh.set_link(LinkId::from_bits(split(id)), link.0)?))
    }

    fn remove_link(&self, py: Python, id: u64) -> Result {
        let removed = self.edit(py, |mesh| Ok(mesh.remove_link(LinkId::from_bits(split(id)))))?;
        removed.map(drop).ok_or_else(|| Error::stale("link", id))
    }

    fn links(&self, py: Python) -> Vec<(u64, Data<Link>)> {
        self.snapshot(py).links().map(|(id, link)| (join(id.to_bits()), Data(*link))).collect()
    }

    fn loose_links(&self, py: Python) -> Vec<u64> {
        self.snapshot(py).loose_links().map(|id| join(id.to_bits())).collect()
    }

    fn add_override(&self, py: Python, change: Data<Override>) -> Result<u64> {
        self.edit(py, |mesh| Ok(join(mesh.add_override(change.0)?.to_bits())))
    }

    fn remove_override(&self, py: Python, id: u64) -> Result {
        let removed =
            self.edit(py, |mesh| Ok(mesh.remove_override(OverrideId::from_bits(split(id)))))?;
        removed.map(drop).ok_or_else(|| Error::stale("override", id))
    }

    fn overrides(&self, py: Python) -> Vec<(u64, Data<Override>)> {
        self.snapshot(py).overrides().map(|(id, each)| (join(id.to_bits()), Data(*each))).collect()
    }
}
