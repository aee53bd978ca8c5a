//! From a tile's triangles and volumes to its polygons, one floor at a time.

use std::collections::BTreeMap;

use detour::internal::clip;
use detour::{Tile, TileBuilder, Vec3};
use glam::{DVec2, Vec2, Vec3Swizzles};
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::IntOverlayOptions;
use i_triangle::i_overlay::string::overlay::StringOverlay;
use i_triangle::i_overlay::string::rule::StringRule;

use super::lattice::{Lattice, Rectangle};
use super::offset::Offset;
use super::polygons::Polygons;
use super::{Contour, Point, Shapes, difference, edges, triangulate, turn};
use crate::bake::Tally;
use crate::settings::TileGrid;
use crate::{Level, Removal, Result, Settings, Stage, Volume, VolumeEffect, VolumeShape};

/// A tile's triangles, by what they are to the agent.
#[derive(Default)]
struct Triangles {
    /// Ground, with its areas.
    floors: Vec<([Vec3; 3], u8)>,
    /// Outlines that are not walkable.
    holes: Vec<[Vec3; 3]>,
    /// Any other geometry, with the lowest height of the solid that it is part of, if it is.
    obstacles: Vec<([Vec3; 3], Option<f32>)>,
}

impl Triangles {
    fn add(&mut self, level: &Level, mut listed: &[u32]) {
        while let Some(part) = listed.first().and_then(|&first| level.part_of(first as usize)) {
            let own;
            (own, listed) = listed
                .split_at(listed.partition_point(|&each| (each as usize) < part.triangles().end));
            let all = || part.triangles().flat_map(|triangle| level.corners(triangle));
            let bottom =
                part.is_solid().then(|| all().fold(f32::MAX, |low, corner| low.min(corner.y)));
            for corners @ [a, b, c] in own.iter().map(|&triangle| level.corners(triangle as usize))
            {
                match part.is_from_outlines() && a.y == b.y && a.y == c.y {
                    true if part.is_walkable() => self.floors.push((corners, part.area())),
                    true => self.holes.push(corners),
                    false => self.obstacles.push((corners, bottom)),
                }
            }
        }
    }
}

/// Bakes a tile without voxels. One without polygons is `None`.
pub(crate) fn build_tile<'a>(
    grid: TileGrid,
    settings: &Settings,
    sources: impl IntoIterator<Item = (&'a Level, &'a [u32])>,
    volumes: impl Iterator<Item = &'a Volume>,
    tally: &mut Tally,
) -> Result<Option<Tile>> {
    tally.start();
    let mut triangles = Triangles::default();
    sources.into_iter().for_each(|(level, listed)| triangles.add(level, listed));
    let [least, most] = settings.bounds.unwrap_or([Vec3::MIN, Vec3::MAX]);
    let mut heights: Vec<f32> =
        triangles.floors.iter().map(|(corners, _)| corners[0].y + 0.0).collect();
    heights.retain(|height| (least.y..=most.y).contains(height));
    heights.sort_by(f32::total_cmp);
    heights.dedup();

    let (lattice, volumes) = (&Lattice::new(&grid), &volumes.collect::<Vec<_>>()[..]);
    let (padded, triangles) = (Lattice::padded(&grid), &triangles);
    let flags =
        |area| settings.areas.iter().find(|kind| kind.id == area).map_or(1, |kind| kind.flags);
    let (mut tile, mut count) = (TileBuilder::new(grid.key()), 0);
    for height in heights {
        let floor = Floor { settings, lattice, padded, triangles, volumes, height };
        let ground = floor.walkable_ground(tally);
        tally.lap(Stage::Contours);
        let polygons = Polygons::new(&floor.fill(ground), grid.rules.max_corners);
        count += polygons.write(&mut tile, count, (lattice, height), flags);
        tally.lap(Stage::Polygons);
    }
    let tile = (count > 0).then(|| tile.build()).transpose();
    tally.lap(Stage::Assemble);
    Ok(tile?)
}

/// The ground of one tile at one height.
struct Floor<'a> {
    settings: &'a Settings,
    lattice: &'a Lattice,
    padded: Rectangle,
    triangles: &'a Triangles,
    volumes: &'a [&'a Volume],
    height: f32,
}

impl Floor<'_> {
    fn cell_size(&self) -> f64 {
        self.settings.effective_cell_size().into()
    }

    /// A quarter of a cell keeps all that is grown within the padding of the tiles that it reaches.
    fn offset(&self, distance: f64) -> Offset {
        Offset::new(distance, self.cell_size() / 4.0)
    }

    fn footprint(&self, [a, b, c]: [Vec3; 3], within: Rectangle) -> Contour {
        self.lattice.clip([a, c, b].map(|corner| corner.xz().as_dvec2()).to_vec(), within)
    }

    fn floors(&self) -> impl Iterator<Item = &([Vec3; 3], u8)> {
        self.triangles.floors.iter().filter(|(corners, _)| corners[0].y == self.height)
    }

    /// Whether something between two heights stands on the floor, or hangs less than `above` over it.
    fn meets(&self, low: f32, high: f32, above: f32) -> bool {
        let rounding = self.settings.effective_cell_height() / 2.0;
        low <= self.height + above.max(rounding) && high >= self.height - rounding
    }

    fn outline_of(&self, volume: &Volume, clearance: f64) -> Contour {
        let (points, radius) = match &volume.shape {
            VolumeShape::Cylinder { base, radius, .. } => (vec![base.xz().as_dvec2()], *radius),
            VolumeShape::Prism { outline, .. } => {
                (outline.iter().map(|&corner| Vec2::from(corner).as_dvec2()).collect(), 0.0)
            }
        };
        let offset = self.offset(f64::from(radius) + f64::from(volume.margin) + clearance);
        self.lattice.clip(offset.grow(points), self.lattice.tile)
    }

    /// One step more than the radius makes up for the rounding, and keeps a wall shut to an agent
    /// of no width.
    fn clearance(&self) -> f64 {
        f64::from(self.settings.agent_radius) + self.lattice.finest_step
    }

    /// All of the floor within the tile where the agent has room.
    fn walkable_ground(&self, tally: &mut Tally) -> Shapes {
        let mut remove = |ground: &[Contour], blocked: &[Contour], reason| {
            let kept = difference(ground, blocked);
            let lost = double_area(ground.iter()) - double_area(kept.iter().flatten());
            let cells = self.lattice.cell_area() / (self.cell_size() * self.cell_size());
            tally.remove(reason, lost.max(0) as f64 / 2.0 * cells);
            kept
        };
        let ([ground, strips], obstacles) = (self.ground_and_wall_strips(), self.obstacles());
        let ground = remove(&ground, &strips, Removal::NearWall);
        if obstacles.is_empty() {
            ground
        } else {
            remove(&ground.concat(), &obstacles, Removal::Obstacle)
        }
    }

    fn ground_and_wall_strips(&self) -> [Vec<Contour>; 2] {
        let (lattice, agent_height) = (self.lattice, self.settings.agent_height);
        let floors: Vec<Contour> =
            self.floors().map(|&(corners, _)| self.footprint(corners, self.padded)).collect();
        let holes =
            self.triangles.holes.iter().filter(|[a, ..]| self.meets(a.y, a.y, agent_height));
        let holes: Vec<Contour> =
            holes.map(|&corners| self.footprint(corners, self.padded)).collect();

        let offset = self.offset(self.clearance());
        let (mut ground, mut blocked) = (Vec::new(), Vec::new());
        for contour in difference(&floors, &holes).iter().flatten() {
            let contour = lattice.places(contour);
            let strips = offset.strips(&contour).into_iter();
            blocked.extend(strips.map(|strip| lattice.clip(strip, lattice.tile)));
            ground.push(lattice.clip(contour, lattice.tile));
        }
        [ground, blocked]
    }

    /// The obstacles that reach into the tile, grown by the clearance.
    fn obstacles(&self) -> Vec<Contour> {
        let (lattice, &Settings { agent_height, max_climb, .. }) = (self.lattice, self.settings);
        let (offset, mut blocked) = (self.offset(self.clearance()), Vec::new());
        for volume in self.volumes.iter().filter(|volume| volume.effect == VolumeEffect::Obstacle) {
            let [low, high] = volume.shape.bounds();
            if self.meets(low.y, high.y, agent_height) {
                blocked.push(self.outline_of(volume, self.clearance()));
            }
        }
        for &(corners, bottom) in &self.triangles.obstacles {
            // A solid that reaches the agent blocks with its top too, so no ground is left inside.
            let is_filled = bottom.is_some_and(|bottom| bottom < self.height + agent_height);
            let ceiling = if is_filled { f32::MAX } else { agent_height };
            let above_step = clip(&corners, |point| point.y - self.height - max_climb);
            let in_the_way = clip(&above_step, |point| ceiling - (point.y - self.height));
            let points = in_the_way.iter().map(|point| point.xz().as_dvec2()).collect();
            blocked.push(lattice.clip(offset.grow(points), lattice.tile));
        }
        blocked.retain(|contour| !contour.is_empty());
        blocked
    }

    /// The areas other than plain ground and where they lie, the one that wins last.
    fn areas(&self) -> Vec<(u8, Vec<Contour>)> {
        let mut of_parts = BTreeMap::<u8, Vec<Contour>>::new();
        for &(corners, area) in self.floors().filter(|&&(_, area)| area != 0) {
            of_parts.entry(area).or_default().push(self.footprint(corners, self.lattice.tile));
        }
        let of_volumes = self.volumes.iter().filter_map(|volume| {
            let ([low, high], effect) = (volume.shape.bounds(), volume.effect);
            let VolumeEffect::Area(area) = effect else { return None };
            self.meets(low.y, high.y, 0.0).then(|| (area, vec![self.outline_of(volume, 0.0)]))
        });
        let united = |(area, pieces): (u8, Vec<Contour>)| (area, difference(&pieces, &[]).concat());
        let all = of_parts.into_iter().chain(of_volumes).map(united);
        all.filter(|(_, contours)| !contours.is_empty()).collect()
    }

    /// Triangles that cover the ground, each within one area.
    fn fill(&self, ground: Shapes) -> Vec<([Point; 3], u8)> {
        let areas = self.areas();
        let mut triangles = Vec::new();
        for shape in if areas.is_empty() { ground } else { slice(&ground, &areas) } {
            let own = triangulate(&shape);
            // Rounding has moved the edges a little, so the point is taken far from them.
            let Some(largest) = own.iter().max_by_key(|&&[a, b, c]| turn(a, b, c)) else {
                continue;
            };
            let middle = largest.map(|point| DVec2::new(point.x.into(), point.y.into()));
            let middle = middle.iter().sum::<DVec2>() / 3.0;
            let found = areas.iter().rfind(|(_, contours)| encloses(contours, middle));
            triangles
                .extend(own.iter().map(|&corners| (corners, found.map_or(0, |found| found.0))));
        }
        triangles
    }
}

/// Cuts the ground along the edges of all areas at once, so that the pieces share their corners.
fn slice(ground: &Shapes, areas: &[(u8, Vec<Contour>)]) -> Shapes {
    let options = IntOverlayOptions::keep_output_points();
    let mut overlay = StringOverlay::from_shape_custom(&ground.concat()[..], options);
    for contour in areas.iter().flat_map(|(_, contours)| contours) {
        overlay.add_string_contour(contour);
    }
    let graph = overlay.build_graph_view(FillRule::NonZero);
    graph.map(|graph| graph.extract_shapes_custom(StringRule::Slice, options)).unwrap_or_default()
}

fn double_area<'a>(contours: impl Iterator<Item = &'a Contour>) -> i64 {
    contours.flat_map(|contour| edges(contour)).map(|(a, b)| turn(Point::new(0, 0), a, b)).sum()
}

/// Whether a ray from a point crosses some contours an odd number of times.
fn encloses(contours: &[Contour], point: DVec2) -> bool {
    let is_crossed = |&(a, b): &(Point, Point)| {
        let [a, b] = [a, b].map(|end| DVec2::new(end.x.into(), end.y.into()) - point);
        (a.y > 0.0) != (b.y > 0.0) && (a.perp_dot(b) > 0.0) == (b.y > 0.0)
    };
    contours.iter().flat_map(|contour| edges(contour)).filter(is_crossed).count() % 2 == 1
}
