//! Which agents share coordinates, and so can meet.
//!
//! Fixed meshes are one space, and moving meshes with equal transforms are one each. Every space has a grid of its own.
//! Those who are near an open dock also appear beyond it, as copies in the coordinates of that side.

use glam::{Vec3, Vec3Swizzles};

use super::MovingGround;
use crate::agent::Agent;
use crate::avoiding::{Body, Grid};
use crate::dock::{MeshPoint, Side};
use crate::transform::{Frame, Transform};

/// A body is seen from beyond a dock while it is within this many of its radii of it.
const COPY_RANGE: f32 = 12.0;

/// The frame of each mesh.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frames {
    frames: Vec<Frame>,
    /// By mesh, as of this step.
    spaces: Vec<u16>,
}

impl Frames {
    pub(crate) fn of(&self, mesh: u8) -> &Frame {
        self.frames.get(usize::from(mesh)).unwrap_or(&Frame::WORLD)
    }

    pub(crate) fn set(&mut self, mesh: u8, transform: Transform) {
        let index = usize::from(mesh);
        self.frames.resize(self.frames.len().max(index + 1), Frame::WORLD);
        self.frames[index] = Frame(Some(transform));
    }

    pub(crate) fn transforms(&self) -> impl Iterator<Item = (u8, Transform)> {
        (0..=u8::MAX).zip(&self.frames).filter_map(|(mesh, frame)| Some((mesh, frame.0?)))
    }

    /// A point of one mesh in the coordinates of another.
    pub(crate) fn point_on(&self, mesh: u8, place: MeshPoint) -> Vec3 {
        self.of(mesh).point_from(self.of(place.mesh), place.point)
    }

    pub(super) fn number_spaces(&mut self) {
        self.spaces.clear();
        self.spaces.extend(self.frames.iter().map(|frame| {
            let first = self.frames.iter().position(|other| other == frame);
            first.filter(|_| !frame.is_fixed()).map_or(0, |first| first as u16 + 1)
        }));
    }

    pub(super) fn space_of(&self, mesh: u8) -> u16 {
        self.spaces.get(usize::from(mesh)).copied().unwrap_or(0)
    }
}

/// Working memory for sorting bodies into their spaces' grids.
#[derive(Debug, Default)]
pub(crate) struct Spaces {
    /// By space, the indices of its bodies.
    members: Vec<Vec<u32>>,
    /// The place of each agent to copy, with a mesh of the space that it appears in.
    copies: Vec<(u32, u16, u8)>,
    scratch: Vec<Body>,
}

impl Spaces {
    /// Gives each space a grid. `bodies` has one for each agent, and gets the copies after those.
    pub(crate) fn index(
        &mut self,
        ground: &MovingGround,
        agents: &[Agent],
        bodies: &mut Vec<Body>,
        grids: &mut Vec<Grid>,
    ) {
        let count = ground.frames.frames.len() + 1;
        self.members.resize_with(count, Vec::new);
        self.members.iter_mut().for_each(Vec::clear);
        grids.resize_with(count, Grid::default);
        bodies.truncate(agents.len());
        for ((place, agent), body) in (0..).zip(agents).zip(&mut *bodies) {
            body.space = ground.frames.space_of(agent.settings.mesh);
            self.members[usize::from(body.space)].push(place);
        }
        self.find_copies(ground, bodies);
        for &(place, space, mesh) in &self.copies {
            let [from, to] =
                [agents[place as usize].settings.mesh, mesh].map(|mesh| ground.frames.of(mesh));
            self.members[usize::from(space)].push(bodies.len() as u32);
            bodies.push(Body { space, ..copy_of(&bodies[place as usize], from, to) });
        }
        for (grid, members) in grids.iter_mut().zip(&self.members) {
            grid.rebuild_among(bodies, members, &mut self.scratch);
        }
    }

    fn find_copies(&mut self, ground: &MovingGround, bodies: &[Body]) {
        self.copies.clear();
        for state in ground.docks.all.iter().filter(|state| state.status.is_open) {
            for side in Side::BOTH {
                let (near, far) = (state.dock.end(side), state.dock.end(side.opposite()).mesh);
                let [own, other] = [near.mesh, far].map(|mesh| ground.frames.space_of(mesh));
                let members = self.members[usize::from(own)].iter().filter(|&&place| {
                    let body = &bodies[place as usize];
                    let range = COPY_RANGE * body.radius;
                    own != other && body.feet().distance_squared(near.point) < range * range
                });
                self.copies.extend(members.map(|&place| (place, other, far)));
            }
        }
        self.copies.sort_unstable();
        self.copies.dedup_by_key(|&mut (place, space, _)| (place, space));
    }
}

fn copy_of(body: &Body, from: &Frame, to: &Frame) -> Body {
    let feet = to.point_from(from, body.feet());
    let [velocity, wanted, heading, trend] = [body.velocity, body.wanted, body.heading, body.trend]
        .map(|vector| to.plan_vector_from(from, vector));
    Body {
        position: feet.xz(),
        velocity,
        wanted,
        heading,
        trend,
        // Nobody on this side can share its goal, or queue behind it.
        goal: Vec3::MAX,
        settled: false,
        waits_at: None,
        floor: feet.y,
        top: feet.y + (body.top - body.floor),
        ..*body
    }
}
