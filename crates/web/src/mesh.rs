//! A mesh, its files and its edits. Queries run on snapshots, so a panic in one harms nothing.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use detour::{
    Filter, LinkId, MeshSettings, NavMesh, OverrideId, Path, Position, PreparedFilter, Query, Tile,
    Vec3,
};
use wasm_bindgen::prelude::*;

use crate::boundary::{Bits, Error, Fields, Result, ToJs, argument, exclusive, join, list, split};
use crate::settings;

/// How many filters keep their search tables.
const KEPT_FILTERS: usize = 16;

/// Whatever holds a mesh: the mesh itself, or a world.
pub(crate) trait Owner {
    fn mesh(&mut self) -> &mut NavMesh;
}

impl Owner for NavMesh {
    fn mesh(&mut self) -> &mut NavMesh {
        self
    }
}

pub(crate) type Shared = Rc<RefCell<dyn Owner>>;

pub(crate) fn snapshot(owner: &Shared) -> Result<NavMesh> {
    Ok(exclusive(owner)?.mesh().clone())
}

/// What queries keep from one to the next.
#[derive(Default)]
struct Scratch {
    query: Query,
    path: Path,
    /// The latest comes last.
    filters: Vec<PreparedFilter>,
}

/// A snapshot, the filter that a query sees it through, and working memory.
pub(crate) struct Ground<'a> {
    pub(crate) mesh: &'a NavMesh,
    pub(crate) filter: &'a dyn Filter,
    pub(crate) query: &'a mut Query,
    pub(crate) path: &'a mut Path,
}

impl Ground<'_> {
    #[inline(never)]
    pub(crate) fn snap(&self, point: Vec3) -> Option<Position> {
        self.mesh.nearest_within(point, self.mesh.snap_reach(), self.filter)
    }

    /// The ground nearest to an argument.
    pub(crate) fn place(&self, name: &str, point: &JsValue) -> Result<Option<Position>> {
        Ok(self.snap(argument(name, point)?))
    }
}

#[wasm_bindgen]
pub struct Mesh {
    pub(crate) owner: Shared,
    scratch: Cell<Option<Box<Scratch>>>,
}

impl From<NavMesh> for Mesh {
    fn from(mesh: NavMesh) -> Self {
        Self::of(Rc::new(RefCell::new(mesh)))
    }
}

impl Mesh {
    pub(crate) fn of(owner: Shared) -> Self {
        Self { owner, scratch: Cell::default() }
    }

    pub(crate) fn snapshot(&self) -> Result<NavMesh> {
        snapshot(&self.owner)
    }

    /// Runs a query under the filter among its options. It reads the other options itself.
    #[inline(never)]
    pub(crate) fn ask(
        &self,
        options: &JsValue,
        query: &mut dyn FnMut(&mut Ground, &mut Fields) -> Result<JsValue>,
    ) -> Result<JsValue> {
        let (mesh, mut scratch) = (&self.snapshot()?, self.scratch.take().unwrap_or_default());
        let answer = Fields::read(options, |options| {
            let Scratch { query: own, path, filters } = &mut *scratch;
            let filter: &dyn Filter = match settings::filter(options, mesh)? {
                None => mesh.filter(),
                Some(wanted) => {
                    let known = filters.iter().position(|it| *it.filter() == wanted);
                    let known = known.map(|place| filters.remove(place));
                    filters.drain(..filters.len().saturating_sub(KEPT_FILTERS - 1));
                    filters.push(known.unwrap_or_else(|| PreparedFilter::new(wanted)));
                    &filters[filters.len() - 1]
                }
            };
            query(&mut Ground { mesh, filter, query: own, path }, options)
        });
        self.scratch.set(Some(scratch));
        answer
    }

    /// The mesh's settings, to read arguments by. Reading can run the caller's getters, so it must
    /// be over before an edit begins.
    fn settings(&self) -> Result<MeshSettings> {
        Ok(self.snapshot()?.settings().clone())
    }

    pub(crate) fn edit<T>(
        &self,
        edit: impl FnOnce(&mut NavMesh) -> detour::Result<T>,
    ) -> Result<T> {
        Ok(edit(exclusive(&self.owner)?.mesh())?)
    }
}

pub(crate) fn link_id(id: &JsValue) -> Result<LinkId> {
    Ok(LinkId::from_bits(split(argument("link", id)?)))
}

#[derive(Clone, Copy, PartialEq)]
enum Colouring {
    Area,
    Island,
    Tile,
}

choices!(Colouring { "area": Area, "island": Island, "tile": Tile });

#[wasm_bindgen]
impl Mesh {
    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let read =
            if cfg!(feature = "full") { NavMesh::from_bytes } else { NavMesh::from_nav_bytes };
        Ok(read(bytes)?.into())
    }

    pub fn copy(&self) -> Result<Self> {
        Ok(self.snapshot()?.into())
    }

    pub fn summary(&self) -> Result<JsValue> {
        let mesh = self.snapshot()?;
        let settings = mesh.settings();
        Ok(record! {
            "agentRadius": settings.agent_radius, "agentHeight": settings.agent_height,
            "maxClimb": settings.max_climb, "polygonCount": mesh.polygon_count(),
            "planArea": mesh.plan_area(), "bounds": mesh.bounds().map(list),
            "tiles": list(mesh.tiles().map(Tile::key)),
        })
    }

    pub fn revision(&self) -> Result<f64> {
        Ok(self.snapshot()?.revision().count() as f64)
    }

    #[wasm_bindgen(js_name = toTriangles)]
    pub fn to_triangles(&self) -> Result<JsValue> {
        let surface = self.snapshot()?.to_triangles();
        Ok(record! { "positions": surface.vertices, "indices": surface.triangles.into_flattened() })
    }

    pub fn drawing(&self, colouring: &JsValue) -> Result<JsValue> {
        let (mesh, colouring) = (self.snapshot()?, argument("colouring", colouring)?);
        let drawing = detour::debug::mesh_coloured(&mesh, |polygon| {
            let key = polygon.tile_key();
            detour::debug::palette(match colouring {
                _ if !polygon.is_open() => return detour::debug::CLOSED,
                Colouring::Area => polygon.area().into(),
                Colouring::Island => mesh.islands().of(polygon).map_or(0, |it| it.to_bits()),
                Colouring::Tile => (key.x.rem_euclid(7) + 3 * key.z.rem_euclid(7)) as u32 % 7,
            })
        });
        Ok(drawing.to_js())
    }

    #[wasm_bindgen(js_name = buildTables)]
    pub fn build_tables(&self) -> Result {
        exclusive(&self.owner).map(|mut owner| owner.mesh().build_tables())
    }

    #[wasm_bindgen(js_name = setFlags)]
    pub fn set_flags(&self, polygon: &JsValue, flags: &JsValue) -> Result {
        let (polygon, Bits(flags)) = (argument("polygon", polygon)?, argument("flags", flags)?);
        self.edit(|mesh| mesh.set_flags(polygon, flags))
    }

    #[wasm_bindgen(js_name = setArea)]
    pub fn set_area(&self, polygon: &JsValue, area: &JsValue) -> Result {
        let area = settings::area_id(&self.settings()?, area).map_err(|it| it.within("area"))?;
        let polygon = argument("polygon", polygon)?;
        self.edit(|mesh| mesh.set_area(polygon, area))
    }

    #[wasm_bindgen(js_name = addLink)]
    pub fn add_link(&self, link: &JsValue) -> Result<f64> {
        let link = settings::link(link, &self.settings()?)?;
        Ok(join(self.edit(|mesh| mesh.add_link(link))?.to_bits()))
    }

    #[wasm_bindgen(js_name = setLink)]
    pub fn set_link(&self, id: &JsValue, link: &JsValue) -> Result {
        let (id, link) = (link_id(id)?, settings::link(link, &self.settings()?)?);
        self.edit(|mesh| mesh.set_link(id, link))
    }

    #[wasm_bindgen(js_name = removeLink)]
    pub fn remove_link(&self, id: &JsValue) -> Result {
        let id = link_id(id)?;
        self.edit(|mesh| Ok(mesh.remove_link(id)))?.map(drop).ok_or_else(|| Error::stale("link"))
    }

    pub fn links(&self) -> Result<JsValue> {
        let mesh = self.snapshot()?;
        Ok(list(mesh.links().map(|(id, link)| {
            list([join(id.to_bits()).to_js(), settings::link_record(link, mesh.settings())])
        })))
    }

    #[wasm_bindgen(js_name = looseLinks)]
    pub fn loose_links(&self) -> Result<JsValue> {
        Ok(list(self.snapshot()?.loose_links().map(|id| join(id.to_bits()))))
    }

    #[wasm_bindgen(js_name = addOverride)]
    pub fn add_override(&self, change: &JsValue) -> Result<f64> {
        let change = settings::change(change, &self.settings()?)?;
        Ok(join(self.edit(|mesh| mesh.add_override(change))?.to_bits()))
    }

    #[wasm_bindgen(js_name = removeOverride)]
    pub fn remove_override(&self, id: &JsValue) -> Result {
        let id = OverrideId::from_bits(split(argument("override", id)?));
        let removed = self.edit(|mesh| Ok(mesh.remove_override(id)))?;
        removed.map(drop).ok_or_else(|| Error::stale("override"))
    }

    pub fn overrides(&self) -> Result<JsValue> {
        let mesh = self.snapshot()?;
        Ok(list(mesh.overrides().map(|(id, change)| {
            list([join(id.to_bits()).to_js(), settings::change_record(change, mesh.settings())])
        })))
    }
}
