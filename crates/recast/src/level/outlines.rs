//! Flat levels from 2D outlines and from grids of blocked cells.
//!
//! The ground is found by clipping polygons and is kept as triangles, so that such a level is
//! binned, edited and saved like any other. Its parts are marked for the tile builder in
//! `crate::outline`.

use glam::{DVec2, Vec2, Vec3};
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::Overlay;
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use serde::Deserialize;

use super::{Level, Scene};
use crate::outline::{Contour, Point, Shapes, difference, spacing_of_floats, triangulate};
use crate::{Error, Result};

const MAX_CORNERS: usize = 1 << 20;
const MAX_CELLS: usize = 1 << 24;

impl Level {
    /// Makes a flat level, at height 0, of all that lies inside a boundary and inside no hole.
    /// Needs the feature `outlines`.
    ///
    /// An outline is a list of x and z. It may be concave and wound either way, and may cross
    /// itself and the others. The level is baked without voxels, so the mesh is exact.
    ///
    /// ```
    /// let room = [[0.0, 0.0], [20.0, 0.0], [20.0, 10.0], [0.0, 10.0]];
    /// let counter = [[9.0, -1.0], [11.0, -1.0], [11.0, 7.0], [9.0, 7.0]];
    /// let level = recast::Level::from_outlines(&[room], &[counter])?;
    /// let mesh = recast::bake(&level, &recast::Settings::default())?;
    /// assert!(mesh.find_path([2.0, 0.0, 2.0], [18.0, 0.0, 2.0]).length() > 19.0);
    /// # Ok::<(), recast::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Names an outline that is not finite or encloses nothing.
    #[doc(alias = "2D", alias = "floor plan")]
    pub fn from_outlines<Outline: AsRef<[[f32; 2]]>>(
        boundaries: &[Outline],
        holes: &[Outline],
    ) -> Result<Self> {
        from_named_outlines(boundaries, &[("hole", holes)])
    }

    /// Makes a flat level of the open cells of a grid, as [`from_outlines`](Self::from_outlines)
    /// does. The first cell's corner is the origin; a row runs along X, and rows follow along Z.
    ///
    /// # Errors
    ///
    /// The cells are not whole rows, or their size is not above 0.
    #[doc(alias = "tile map", alias = "occupancy grid")]
    pub fn from_grid(blocked: &[bool], columns: usize, cell_size: [f32; 2]) -> Result<Self> {
        Error::check_limit("cells in a grid", blocked.len(), MAX_CELLS)?;
        if columns == 0 || !blocked.len().is_multiple_of(columns) {
            let problem = format!("{} cells do not make rows of {columns}", blocked.len());
            return Err(Error::setting("columns", problem));
        } else if !cell_size.iter().all(|&side| side > 0.0 && side.is_finite()) {
            let problem = format!("must be above 0, but is {cell_size:?}");
            return Err(Error::setting("cell_size", problem));
        }
        let mut runs: Vec<Contour> = Vec::new();
        for (z, row) in (0..).zip(blocked.chunks(columns)) {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                let end = x + run.len() as i32;
                let corners = [[x, z], [end, z], [end, z + 1], [x, z + 1]];
                runs.extend((!run[0]).then(|| corners.map(|[x, z]| Point::new(x, z)).to_vec()));
                x = end;
            }
        }
        flat_level(&difference(&runs, &[]), Vec2::from(cell_size).as_dvec2())
    }
}

/// `holes` are lists of them, each with what a message calls its members.
fn from_named_outlines<Outline: AsRef<[[f32; 2]]>>(
    boundaries: &[Outline],
    holes: &[(&str, &[Outline])],
) -> Result<Level> {
    let all = boundaries.iter().chain(holes.iter().flat_map(|(_, list)| *list));
    let numbers = all.flat_map(|outline| outline.as_ref().as_flattened());
    Error::check_limit("corners in outlines", numbers.clone().count() / 2, MAX_CORNERS)?;
    let furthest = numbers.filter(|number| number.is_finite()).fold(0.0, |far, x| x.abs().max(far));
    let step = spacing_of_floats(furthest.into());
    let ground = insides("boundary", boundaries, step)?;
    let holes = holes.iter().map(|(kind, list)| insides(kind, list, step));
    let holes = holes.collect::<Result<Vec<_>>>()?.concat();
    flat_level(&difference(&ground, &holes), DVec2::splat(step))
}

/// What each outline encloses, in units of `step`, and wound so that overlaps never cancel.
fn insides(kind: &str, outlines: &[impl AsRef<[[f32; 2]]>], step: f64) -> Result<Vec<Contour>> {
    let mut contours = Vec::new();
    for (number, outline) in (1..).zip(outlines) {
        let corners = outline.as_ref().iter().map(|&corner| Vec2::from(corner).as_dvec2());
        if !corners.clone().all(DVec2::is_finite) {
            return Err(Error::geometry(format!(
                "{kind} {number} has a corner that is not finite"
            )));
        }
        let snapped = corners.map(|corner| (corner / step).round().as_ivec2());
        let contour: Contour = snapped.map(|corner| Point::new(corner.x, corner.y)).collect();
        let inside =
            Overlay::from_subj(&[contour][..]).overlay(OverlayRule::Subject, FillRule::NonZero);
        if inside.is_empty() {
            return Err(Error::geometry(format!(
                "{kind} {number} encloses nothing: it needs three corners that are not in one \
                 line, and a wall needs a thickness"
            )));
        }
        contours.extend(inside.into_iter().flatten());
    }
    Ok(contours)
}

fn flat_level(ground: &Shapes, step: DVec2) -> Result<Level> {
    let place = |point: Point| {
        let plan = (DVec2::new(point.x.into(), point.y.into()) * step).as_vec2();
        Vec3::new(plan.x, 0.0, plan.y)
    };
    let vertices: Vec<Vec3> = ground.iter().flat_map(triangulate).flatten().map(place).collect();
    let firsts = (0..vertices.len() as u32).step_by(3);
    let mut level = Level::new(vertices, firsts.map(|first| [first, first + 2, first + 1]))?;
    level.parts.iter_mut().for_each(|part| part.from_outlines = true);
    Ok(level)
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object with `boundaries` or a `grid`")]
struct File {
    boundaries: Vec<Vec<[f32; 2]>>,
    holes: Vec<Vec<[f32; 2]>>,
    obstacles: Vec<Vec<[f32; 2]>>,
    grid: Vec<String>,
    cell_size: Option<[f32; 2]>,
}

impl Scene {
    /// Reads the contents of a JSON file of outlines, or of a grid. Needs the feature `outlines`.
    ///
    /// ```
    /// let json = br##"{"grid": ["..#", "..."], "cell_size": [4, 4]}"##;
    /// let level = recast::Scene::from_outlines_json(json)?.flatten(&Default::default())?;
    /// assert_eq!(level.bounds().unwrap()[1].to_array(), [12.0, 0.0, 8.0]);
    /// # Ok::<(), recast::Error>(())
    /// ```
    pub fn from_outlines_json(bytes: &[u8]) -> Result<Self> {
        let file: File =
            serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0).map_err(|error| {
                Error::malformed(match error.is_data() {
                    true => format!("not a file of outlines: {error}"),
                    false => format!("not plain JSON, which has no comments and no NaN: {error}"),
                })
            })?;
        let File { boundaries, holes, obstacles, grid, cell_size } = &file;
        let level = if !boundaries.is_empty() && grid.is_empty() && cell_size.is_none() {
            from_named_outlines(boundaries, &[("hole", holes), ("obstacle", obstacles)])
        } else if !grid.is_empty()
            && [boundaries, holes, obstacles].iter().all(|list| list.is_empty())
        {
            let columns = grid[0].chars().count();
            Level::from_grid(&blocked_cells(grid, columns)?, columns, cell_size.unwrap_or([1.0; 2]))
        } else {
            let choice = "give either `boundaries`, with any `holes` and `obstacles`, or a `grid` \
                          with its `cell_size`";
            Err(Error::malformed(choice.into()))
        };
        level.map(Self::of_mesh)
    }
}

fn blocked_cells(rows: &[String], columns: usize) -> Result<Vec<bool>> {
    let mut blocked = Vec::new();
    for (number, row) in (1..).zip(rows) {
        let wrong = |problem| Err(Error::malformed(format!("row {number} of the grid {problem}")));
        let count = row.chars().count();
        if count != columns {
            return wrong(format!("has {count} cells, and the first has {columns}"));
        } else if let Some(other) = row.chars().find(|&cell| !"#1.0".contains(cell)) {
            return wrong(format!(
                "has {other:?}: a blocked cell is # or 1, and an open one . or 0"
            ));
        }
        blocked.extend(row.chars().map(|cell| matches!(cell, '#' | '1')));
    }
    Ok(blocked)
}
