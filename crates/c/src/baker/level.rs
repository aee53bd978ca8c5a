//! The triangles that a mesh is baked from.

use std::sync::RwLock;

use detour::Up;
use detour::glam::Affine3A;
use recast::{Level, LevelSettings, Scene, Selector};

use crate::boundary::*;

/// Triangles to bake, in parts that the baker treats alike. A triangle faces the side from which its
/// corners run anticlockwise, and only one that faces up can be walked on.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_level {
    pub id: u64,
}
handle!(navmesh_level, "level", RwLock<Level>);

/// Where a point's x, y and z axes and its origin go: the columns of a matrix. Null is the identity.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_transform {
    pub x_axis: navmesh_vec3,
    pub y_axis: navmesh_vec3,
    pub z_axis: navmesh_vec3,
    pub translation: navmesh_vec3,
}

pub(super) fn affine(transform: Option<&navmesh_transform>) -> Affine3A {
    transform.map_or(Affine3A::IDENTITY, |from| {
        let columns = [from.x_axis, from.y_axis, from.z_axis, from.translation];
        Affine3A::from_cols_array_2d(&columns.map(|column| [column.x, column.y, column.z]))
    })
}

/// The axis that points up in a level's source.
#[repr(u32)]
#[expect(dead_code, reason = "C passes these as numbers")]
pub enum navmesh_up {
    NAVMESH_UP_Y,
    /// The source's (x, y, z) becomes the mesh's (x, z, -y).
    NAVMESH_UP_Z,
}
const UP_AXES: [Up; 2] = [Up::Y, Up::Z];

/// What is taken from a level's source, and how its axes and units convert. In a pattern, * stands for
/// any text and ? for one character.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_level_settings {
    /// If there are any, only the nodes that match these patterns are taken, with those below them.
    pub only: *const *const c_char,
    pub only_count: usize,
    /// The nodes that match these patterns are left out, with those below them.
    pub exclude: *const *const c_char,
    pub exclude_count: usize,
    /// The name of a node to take alone, without its ancestors' transforms, or null.
    pub root: *const c_char,
    /// The name or index of a glTF file's scene, or null for its default.
    pub scene: *const c_char,
    /// A `navmesh_up`.
    pub up: u32,
    /// World units for one of the source: 0.01 turns centimetres into metres. Default 1.
    pub scale: f32,
    pub reserved: [u32; 16],
}

/// # Safety
///
/// The strings and arrays in it keep the header's rules.
unsafe fn level_settings(from: Option<&navmesh_level_settings>) -> Result<LevelSettings> {
    let mut to = LevelSettings::default();
    let Some(from) = from else { return Ok(to) };
    check_reserved(&from.reserved, "navmesh_level_settings_default")?;
    to.up = choose("up", from.up, &UP_AXES)?;
    to.scale = from.scale;
    // SAFETY: the caller's.
    unsafe {
        let patterns = |items, count, name| -> Result<Vec<String>> {
            array(items, count, name)?.iter().map(|&item| Ok(text(item, name)?.into())).collect()
        };
        to.only = patterns(from.only, from.only_count, "only")?;
        to.exclude = patterns(from.exclude, from.exclude_count, "exclude")?;
        to.root = optional_text(from.root, "root")?.map(Into::into);
        to.scene = optional_text(from.scene, "scene")?.map(Into::into);
    }
    Ok(to)
}

/// Which parts of a level a pattern picks.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum navmesh_selector {
    /// All of them. The pattern is ignored.
    NAVMESH_SELECT_ALL,
    /// Those whose material's name matches.
    NAVMESH_SELECT_MATERIAL,
    /// Those of the nodes whose name matches, and of the nodes below them.
    NAVMESH_SELECT_NODE,
}

/// # Safety
///
/// As [`optional_text`].
unsafe fn parts<'a>(selector: u32, pattern: *const c_char) -> Result<Selector<'a>> {
    use navmesh_selector::*;
    // SAFETY: the caller's.
    let pattern = || unsafe { text(pattern, "pattern") };
    let selectors = [NAVMESH_SELECT_ALL, NAVMESH_SELECT_MATERIAL, NAVMESH_SELECT_NODE];
    Ok(match choose("selector", selector, &selectors)? {
        NAVMESH_SELECT_ALL => Selector::All,
        NAVMESH_SELECT_MATERIAL => Selector::Material(pattern()?),
        NAVMESH_SELECT_NODE => Selector::Node(pattern()?),
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_level_settings_default() -> navmesh_level_settings {
    let LevelSettings { up, scale, .. } = LevelSettings::default();
    navmesh_level_settings {
        only: std::ptr::null(),
        only_count: 0,
        exclude: std::ptr::null(),
        exclude_count: 0,
        root: std::ptr::null(),
        scene: std::ptr::null(),
        up: number_of(up, &UP_AXES),
        scale,
        reserved: reserved(),
    }
}

/// Makes a level of one part, from three floats for each vertex and three indices for each triangle.
/// With none of either it is empty, to append others to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_level_create(
    vertices: *const f32,
    vertex_count: usize,
    triangles: *const u32,
    triangle_count: usize,
    settings: Option<&navmesh_level_settings>,
    level: Option<&mut MaybeUninit<navmesh_level>>,
) -> navmesh_result {
    Handle::create(level, || {
        // SAFETY: the header's rule for arrays.
        let vertices = unsafe { array(vertices.cast::<[f32; 3]>(), vertex_count, "vertices") }?;
        // SAFETY: the same.
        let triangles =
            unsafe { array(triangles.cast::<[u32; 3]>(), triangle_count, "triangles") }?;
        let level = Level::new(vertices.iter().copied(), triangles.iter().copied())?;
        if settings.is_none() {
            return Ok(level);
        }
        let mut scene = Scene::new();
        let (mesh, node) = (scene.add_mesh(level), scene.add_node(None, "", Affine3A::IDENTITY)?);
        scene.attach(node, mesh)?;
        // SAFETY: the header's rules for strings and arrays.
        Ok(scene.flatten(&unsafe { level_settings(settings) }?)?)
    })
}

/// Reads an OBJ, glTF, GLB, PLY or STL file, or outlines in JSON. A height map needs a settings file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_level_load(
    path: *const c_char,
    settings: Option<&navmesh_level_settings>,
    level: Option<&mut MaybeUninit<navmesh_level>>,
) -> navmesh_result {
    Handle::create(level, || {
        // SAFETY: the header's rules for strings and arrays.
        let (path, settings) = unsafe { (file_path(path)?, level_settings(settings)?) };
        Ok(Level::load_all([path], &settings)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_level_destroy(level: navmesh_level) -> navmesh_result {
    level.destroy()
}

/// Adds a copy of another level's parts.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_level_append(
    level: navmesh_level,
    other: navmesh_level,
    transform: Option<&navmesh_transform>,
) -> navmesh_result {
    call(|| {
        let moved = other.read()?.transformed(affine(transform))?;
        Ok(level.write()?.append(&moved)?)
    })
}

/// The box round its triangles, or `NAVMESH_NOT_FOUND` if it has none.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_level_bounds(
    level: navmesh_level,
    bounds: Option<&mut MaybeUninit<navmesh_box>>,
) -> navmesh_result {
    call(|| {
        put(
            bounds,
            level.read()?.bounds().ok_or(Error::new(NAVMESH_NOT_FOUND, "the level is empty"))?,
        )
    })
}

/// Gives an area to the ground on the parts that a `navmesh_selector` picks, and counts those.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_level_set_area(
    level: navmesh_level,
    selector: u32,
    pattern: *const c_char,
    area: u8,
    picked: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    // SAFETY: the header's rule for strings.
    call(|| put(picked, level.write()?.set_area(unsafe { parts(selector, pattern) }?, area)))
}

/// Says whether agents may stand on such parts, or are only blocked by them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_level_set_walkable(
    level: navmesh_level,
    selector: u32,
    pattern: *const c_char,
    walkable: bool,
    picked: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for strings.
        put(picked, level.write()?.set_walkable(unsafe { parts(selector, pattern) }?, walkable))
    })
}

/// Says whether such parts are filled, so that no ground lies inside them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_level_set_solid(
    level: navmesh_level,
    selector: u32,
    pattern: *const c_char,
    solid: bool,
    picked: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    // SAFETY: the header's rule for strings.
    call(|| put(picked, level.write()?.set_solid(unsafe { parts(selector, pattern) }?, solid)))
}
