//! With an exact fit, the agent gets through wherever it fits and nowhere else, however the scene
//! lies on the grid.

use std::f32::consts::{FRAC_PI_2, TAU};

use recast::detour::NavMesh;
use recast::glam::{Affine3A, Quat, Vec2, Vec3Swizzles};
use recast::{Settings, Vec3, Volume, VolumeShape};

use crate::scenes::{Random, Soup, settings};

/// Height, radius, climb and slope.
const AGENTS: [[f32; 4]; 5] = [
    [1.8, 0.25, 0.3, 45.0],
    [2.0, 0.6, 0.2, 40.0],
    [1.6, 0.12, 0.2, 50.0],
    [1.0, 0.4, 0.04, 25.0],
    [2.5, 1.1, 1.0, 55.0],
];

fn agents() -> impl Iterator<Item = Settings> {
    AGENTS.into_iter().map(|[height, radius, climb, slope]| {
        settings(|settings| {
            (settings.agent_height, settings.agent_radius) = (height, radius);
            (settings.max_climb, settings.max_slope) = (climb, slope);
            settings.min_region_area = Some(0.0);
        })
    })
}

/// Some places and turns, half of them along the grid.
fn placements(seed: u64) -> impl Iterator<Item = Affine3A> {
    let (mut random, count) = (Random(seed), std::env::var("FIT_PLACEMENTS"));
    (0..count.map_or(4, |count| count.parse().unwrap())).map(move |index: u32| {
        let angle = if index.is_multiple_of(2) {
            random.between(0.0, TAU)
        } else {
            random.pick(&[0.0, FRAC_PI_2])
        };
        Affine3A::from_rotation_translation(
            Quat::from_rotation_y(angle),
            random.point([-30.0; 3], [30.0; 3]),
        )
    })
}

/// A scene, with a point on each side of what is to be crossed.
struct Crossing {
    soup: Soup,
    ends: [[f32; 3]; 2],
}

impl Crossing {
    /// `soup` between a landing that ends at x = 0 and one that starts at `length`.
    fn between_landings(soup: Soup, length: f32, rise: f32) -> Self {
        let soup = soup.floor([-4.0, -2.5], [0.0, 2.5], 0.0).floor(
            [length, -2.5],
            [length + 4.0, 2.5],
            rise,
        );
        Self { soup, ends: [[-2.0, 0.0, 0.5], [length + 2.0, rise, -0.5]] }
    }

    fn on_floor(soup: Soup, length: f32) -> Self {
        Self::between_landings(soup.floor([0.0, -2.5], [length, 2.5], 0.0), length, 0.0)
    }

    fn is_open(&self, settings: &Settings, place: Affine3A) -> bool {
        let mesh = self.soup.map(|point| place.transform_point3(point)).bake(settings);
        let [from, to] = self.ends.map(|end| place.transform_point3(end.into()));
        assert!(
            [from, to].iter().all(|&end| mesh.nearest(end).unwrap().point.distance(end)
                < 0.15 * settings.agent_height)
        );
        mesh.find_path(from, to).is_complete()
    }
}

/// `scene` takes the agent, and whether it is to fit.
#[track_caller]
fn hold(scene: impl Fn(&Settings, bool) -> Crossing) {
    for (seed, agent) in (0..).zip(agents()) {
        for (fits, (index, place)) in [true, false]
            .into_iter()
            .flat_map(|fits| placements(seed).enumerate().map(move |place| (fits, place)))
        {
            let is_open = scene(&agent, fits).is_open(&agent, place);
            assert_eq!(is_open, fits, "radius {}, placement {index}", agent.agent_radius);
        }
    }
}

fn half_width(agent: &Settings, fits: bool) -> f32 {
    agent.agent_radius * if fits { 1.15 } else { 0.9 }
}

fn riser(agent: &Settings, fits: bool) -> f32 {
    agent.max_climb + (0.03 * agent.max_climb).max(0.005) * if fits { -1.0 } else { 1.0 }
}

fn opening(half: f32, length: f32) -> Crossing {
    let walls = Soup::default().cuboid([0.0, 0.0, -3.0], [length, 4.0, -half]);
    Crossing::on_floor(walls.cuboid([0.0, 0.0, half], [length, 4.0, 3.0]), length)
}

#[test]
fn doors_and_corridors() {
    hold(|agent, fits| opening(half_width(agent, fits), 0.002));
    hold(|agent, fits| opening(half_width(agent, fits), 5.0));
}

#[test]
fn catwalks_of_one_piece_and_of_planks() {
    hold(|agent, fits| {
        let half = half_width(agent, fits);
        Crossing::between_landings(Soup::default().floor([0.0, -half], [4.0, half], 0.0), 4.0, 0.0)
    });
    hold(|agent, fits| {
        // The ends of the cracks nick the edges, so planks need a little more width.
        let (half, pitch) =
            (agent.agent_radius * if fits { 1.35 } else { 0.9 }, agent.agent_radius);
        let planks =
            (0..8u8).map(|plank| f32::from(plank) * pitch).fold(Soup::default(), |soup, x| {
                soup.cuboid([x + 0.2 * pitch, -0.04, -half], [x + pitch, 0.0, half])
            });
        Crossing::between_landings(planks, 8.0 * pitch, 0.0)
    });
}

#[test]
fn a_passage_with_two_bends() {
    hold(|agent, fits| {
        let width = 2.0 * half_width(agent, fits);
        let near = Soup::default()
            .cuboid([0.0, 0.0, -3.0], [1.0, 4.0, 2.4 - width])
            .cuboid([0.0, 0.0, 2.4], [2.0 + width, 4.0, 3.0]);
        let far = near
            .cuboid([1.0 + width, 0.0, -2.4 + width], [2.0 + width, 4.0, 2.4])
            .cuboid([1.0, 0.0, -3.0], [2.0 + width, 4.0, -2.4]);
        Crossing::on_floor(far, 2.0 + width)
    });
}

#[test]
fn a_row_of_posts_thinner_than_a_cell() {
    hold(|agent, fits| {
        let pitch = 2.0 * half_width(agent, fits) + 0.02;
        let posts = (-15..=15i8)
            .map(|post| f32::from(post) * pitch + 0.1)
            .fold(Soup::default(), |soup, z| soup.cuboid([0.0, 0.0, z], [0.02, 1.4, z + 0.02]));
        Crossing::on_floor(posts, 0.02)
    });
}

#[test]
fn lintels() {
    hold(|agent, fits| {
        let height = agent.agent_height * if fits { 1.02 } else { 0.98 };
        Crossing::on_floor(Soup::default().cuboid([0.0, height, -3.0], [0.1, 5.0, 3.0]), 0.1)
    });
}

#[test]
fn steps_fences_and_stairs() {
    hold(|agent, fits| Crossing::between_landings(Soup::default(), 0.0, riser(agent, fits)));
    hold(|agent, fits| {
        let fence = Soup::default().cuboid([0.0, 0.0, -3.0], [0.01, riser(agent, fits), 3.0]);
        Crossing::on_floor(fence, 0.01)
    });
    hold(|agent, fits| {
        let rise = if fits { riser(agent, true).min(0.19) } else { riser(agent, false) };
        let stairs = (1..=10u8).map(f32::from).fold(Soup::default(), |soup, step| {
            soup.cuboid([0.27 * (step - 1.0), 0.0, -1.5], [0.27 * step, rise * step, 1.5])
        });
        Crossing::between_landings(stairs, 2.7, 10.0 * rise)
    });
}

fn ramp(degrees: f32) -> Crossing {
    let length = 3.0 / degrees.to_radians().tan();
    let ramp = [[0.0, 0.0, -2.0], [0.0, 0.0, 2.0], [length, 3.0, 2.0], [length, 3.0, -2.0]];
    Crossing::between_landings(Soup::default().quad(ramp), length, 3.0)
}

#[test]
fn ramps_with_any_climb() {
    hold(|agent, fits| ramp(agent.max_slope + if fits { -2.0 } else { 2.0 }));
    let wheeled = settings(|settings| settings.max_climb = 0.0);
    assert!(placements(1).all(|place| ramp(43.0).is_open(&wheeled, place)));
}

#[test]
fn spiral_stairs() {
    hold(|agent, fits| {
        let (inner, rise) = (1.5, riser(agent, true).min(0.18));
        let outer = inner + 2.0 * half_width(agent, fits);
        let point = |step: u8, radius: f32, y: f32| {
            let plan = Vec2::from_angle(f32::from(step) * TAU / 32.0) * radius;
            [plan.x, y, plan.y]
        };
        // One turn and a quarter where that leaves headroom, and otherwise half a turn.
        let steps = if 32.0 * rise > agent.agent_height + 1.0 { 40 } else { 16 };
        let top = f32::from(steps) * rise;
        let treads = (0..steps).fold(Soup::default(), |soup, step| {
            let y = f32::from(step + 1) * rise;
            soup.quad([
                point(step, inner, y),
                point(step + 1, inner, y),
                point(step + 1, outer, y),
                point(step, outer, y),
            ])
        });
        let far = outer + 1.0;
        let soup = treads.floor([1.0, -3.0], [far + 1.0, 0.0], 0.0);
        let (soup, goal) = match steps {
            40 => (soup.floor([-3.0, 1.0], [0.0, far + 1.0], top), [-1.5, top, 2.7]),
            _ => (soup.floor([-far - 1.0, -3.0], [-1.0, 0.0], top), [-2.7, top, -1.5]),
        };
        Crossing { soup, ends: [[2.7, 0.0, -1.5], goal] }
    });
}

/// Bars both ways, with square holes between them, over a pit whose bottom lies within headroom.
fn grating(hole: f32) -> Crossing {
    let (pitch, pit) = (hole + 0.05, Soup::default().floor([0.0, -2.5], [2.0, 2.5], -1.4));
    let bars = (0..=(2.0 / pitch) as u8).map(|bar| f32::from(bar) * pitch).fold(pit, |soup, at| {
        soup.floor([at, -1.0], [at + 0.05, 1.0], 0.0).floor([0.0, at - 1.0], [2.0, at - 0.95], 0.0)
    });
    Crossing::between_landings(bars, 2.0, 0.0)
}

fn slit(width: f32) -> Crossing {
    Crossing::between_landings(Soup::default(), width, 0.0)
}

#[test]
fn cracks_carry_at_any_cell_size_up_to_the_width_that_is_set() {
    for (place, cell_size) in placements(7).zip([0.15, 0.1, 0.05, 0.03].into_iter().cycle()) {
        let mut agent = settings(|settings| {
            (settings.agent_radius, settings.max_climb) = (0.3, 0.3);
            settings.cell_size = Some(cell_size);
        });
        assert!(
            grating(0.06).is_open(&agent, place) && grating(0.13).is_open(&agent, place),
            "{cell_size}"
        );
        assert!(!grating(0.4).is_open(&agent, place), "{cell_size}");
        assert!(
            slit(0.13).is_open(&agent, place) && !slit(0.23).is_open(&agent, place),
            "{cell_size}"
        );
        agent.max_crack = Some(0.35);
        assert!(
            slit(0.3).is_open(&agent, place) && !slit(0.45).is_open(&agent, place),
            "{cell_size}"
        );
    }
}

#[test]
fn obstacles_leave_the_gaps_that_walls_would() {
    for (seed, mut agent) in (0..).zip(agents()) {
        for (place, fits) in placements(seed).flat_map(|place| [(place, true), (place, false)]) {
            let (half, at) =
                (half_width(&agent, fits), |x, y, z| place.transform_point3(Vec3::new(x, y, z)));
            let corners =
                [at(0.0, 0.0, half), at(0.3, 0.0, half), at(0.3, 0.0, 3.0), at(0.0, 0.0, 3.0)];
            let y = place.translation.y;
            let shapes = [
                VolumeShape::prism(corners, y, y + 1.0),
                VolumeShape::cylinder(at(0.15, 0.0, -half - 1.3), 1.3, 1.0),
            ];
            agent.volumes = shapes.map(Volume::obstacle).into();
            let mut crossing = Crossing::on_floor(Soup::default(), 0.3);
            crossing.ends = [[-2.5, 0.0, 1.2], [2.8, 0.0, 1.2]];
            assert_eq!(crossing.is_open(&agent, place), fits, "radius {}", agent.agent_radius);
        }
    }
}

/// Points along the edges of the mesh that lead nowhere.
fn outline_points(mesh: &NavMesh) -> Vec<Vec3> {
    let mut points = Vec::new();
    for polygon in mesh.polygons() {
        let sample = |wall: recast::detour::Wall| {
            points.extend((0..=16u8).map(|step| wall.start.lerp(wall.end, f32::from(step) / 16.0)));
        };
        mesh.walls_of(polygon.id(), mesh.filter(), sample).unwrap();
    }
    points
}

#[test]
fn outlines_keep_085_to_15_radii_from_walls_and_edges() {
    for (seed, agent) in (0..).zip(agents()) {
        let radius = agent.agent_radius;
        // In radii: a pillar, a thin wall with a bump on it, and a post, in a yard.
        let boxes = [
            [5.0, 5.0, 9.0, 8.0],
            [14.0, 4.0, 14.2, 20.0],
            [13.7, 11.0, 14.0, 11.5],
            [6.0, 16.0, 6.1, 16.1],
        ]
        .map(|[x0, z0, x1, z1]| [Vec2::new(x0, z0) * radius, Vec2::new(x1, z1) * radius]);
        let side = 24.0 * radius;
        let soup = boxes.iter().fold(
            Soup::default().floor([0.0; 2], [side; 2], 0.0),
            |soup, [low, high]| {
                soup.cuboid([low.x, 0.0, low.y], [high.x, 0.9 * agent.agent_height, high.y])
            },
        );
        for place in placements(seed) {
            let mesh = soup.map(|point| place.transform_point3(point)).bake(&agent);
            let points = outline_points(&mesh)
                .into_iter()
                .map(|point| place.inverse().transform_point3(point));
            for point in points.filter(|point| point.y < 0.1).map(Vec3::xz) {
                let to_boxes =
                    boxes.iter().map(|&[low, high]| point.distance(point.clamp(low, high)));
                let radii = to_boxes.fold(point.min(side - point).min_element(), f32::min) / radius;
                assert!(
                    (0.85..=1.5).contains(&radii),
                    "{radii} radii of {radius} at {}",
                    point / radius
                );
            }
        }
    }
}

#[test]
fn an_area_follows_its_volume_to_a_fraction_of_a_cell() {
    for place in placements(3) {
        let corners = [[2.0, 2.0], [2.0, 5.1], [6.3, 5.1], [6.3, 2.0]]
            .map(|[x, z]| place.transform_point3(Vec3::new(x, 0.0, z)));
        let pond = Volume::area(VolumeShape::prism(corners, -40.0, 40.0), 1);
        let floor = Soup::default()
            .floor([0.0; 2], [9.0; 2], 0.0)
            .map(|point| place.transform_point3(point));
        let mesh = floor.bake(&settings(|settings| settings.volumes.push(pond)));
        let inside = mesh.polygons().filter(|polygon| polygon.area() == 1);
        let area: f32 = inside.map(|polygon| polygon.plan_area()).sum();
        assert!((area / (4.3 * 3.1) - 1.0).abs() < 0.025, "{area}");
        // A quarter of a cell to either side of the middle of each edge.
        for (middle, inward) in [
            ([2.0, 3.5], Vec2::X),
            ([6.3, 3.5], -Vec2::X),
            ([4.1, 2.0], Vec2::Y),
            ([4.1, 5.1], -Vec2::Y),
        ] {
            let areas = [0.075, -0.075].map(|step| {
                let plan = Vec2::from(middle) + inward * step;
                let position = mesh.nearest(place.transform_point3(Vec3::new(plan.x, 0.0, plan.y)));
                mesh.polygon(position.unwrap().polygon).unwrap().area()
            });
            assert_eq!(areas, [1, 0], "at {middle:?}");
        }
    }
}

#[test]
fn a_wide_agent_keeps_a_hillside() {
    let hill = Soup::default().terrain(60, |x, z| 0.6 * x + 2.0 * (z / 8.0).sin());
    let wide = settings(|settings| settings.agent_radius = 2.0);
    let baked = recast::Baker::new(&wide).unwrap().bake(&hill.level()).unwrap();
    assert_eq!((baked.mesh.islands().count(), baked.report.warnings().count()), (1, 0));
    assert!((baked.mesh.plan_area() / (56.0 * 56.0) - 1.0).abs() < 0.01);
}
