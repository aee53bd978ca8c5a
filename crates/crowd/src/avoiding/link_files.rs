//! Spreads the agents at a wide link into files, each of which is a queue as at any other link.
//!
//! Those on the link and then those nearest it found a file where they cross, or join one that is
//! in their way. Now and then each looks for the place at which it would be across soonest: in a
//! file, beside one, or where it would cross alone. Only the corridors remember the choice.

use detour::internal::NextCrossing;
use detour::{Link, PathLink, Query};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::link_queues::Member;
use crate::agent::{Agent, Ground, LinkTurn, StepInputs};

/// An agent looks for a better place once in this many slices.
const PERIOD: u32 = 8;
/// Files are this multiple of both radii apart.
const GAP: f32 = 1.25;
/// An agent holds up the next of its file for as long as it takes to cross this many radii.
const HEADWAY: f32 = 5.0;
/// An agent considers the files within this many radii.
const RANGE: f32 = 20.0;
/// It changes its place only to gain this many radii, and no longer when it is let on within four times as many.
const LEAST_GAIN: f32 = 0.5;

/// Measures across a wide link.
#[derive(Clone, Copy, Debug)]
pub(super) struct Width {
    edges: [[Vec2; 2]; 2],
    /// The room for agents abreast, at its narrower end.
    room: f32,
}

impl Width {
    pub(super) fn of(link: &Link) -> Option<Self> {
        let edges = link.edges()?.map(|edge| edge.map(|point| point.xz()));
        let way = link.end - link.start;
        // Straight up or down, as on a net, there is no direction to be abreast of.
        let heading = way.xz().try_normalize().filter(|_| way.xz().length() > 0.1 * way.y.abs());
        let rooms = edges.map(|[first, last]| {
            heading.map_or(first.distance(last), |it| it.perp_dot(last - first).abs())
        });
        let room = rooms[0].min(rooms[1]);
        (room > 1e-6).then_some(Self { edges, room })
    }

    /// How far across the link one is who lands at a point.
    pub(super) fn across(&self, exit: Vec3, is_reverse: bool) -> f32 {
        let [first, last] = self.edges[usize::from(!is_reverse)];
        self.room * (exit.xz() - first).dot(last - first) / first.distance_squared(last)
    }
}

#[derive(Clone, Copy, Debug)]
struct File {
    across: f32,
    radius: f32,
    /// For each direction, the seconds until another agent could enter.
    free_in: [f32; 2],
}

/// Working memory.
#[derive(Debug, Default)]
pub(super) struct LinkFiles {
    files: Vec<File>,
    query: Box<Query>,
}

impl LinkFiles {
    /// Gives each member of one link its file. They are in order: those on it, then the nearest.
    pub(super) fn assign(
        &mut self,
        inputs: StepInputs<'_>,
        agents: &mut [Agent],
        members: &mut [Member],
        tick: u32,
    ) {
        self.files.clear();
        for member in members {
            let agent = &mut agents[member.place];
            let (radius, speed) = (agent.settings.radius, agent.top_speed().max(1e-6));
            let is_due = match agent.avoidance.link_turn {
                _ if member.is_on => false,
                LinkTurn::Free => true,
                LinkTurn::Go { .. } if member.distance < 4.0 * LEAST_GAIN * radius => false,
                _ => tick.wrapping_add(agent.id.index).is_multiple_of(PERIOD),
            };
            if is_due {
                choose_place(
                    &self.files,
                    agent,
                    member,
                    &mut inputs.ground(&agent.settings, &mut self.query),
                );
            }
            member.file = file_at(&self.files, member.across, radius).unwrap_or_else(|| {
                self.files.push(File { across: member.across, radius, free_in: [0.0; 2] });
                self.files.len() - 1
            });
            let (file, side) = (&mut self.files[member.file], usize::from(member.is_reverse));
            let (entered, link_speed) = match agent.rare.crossing {
                Some(on) => ((member.distance - member.length) / on.speed, on.speed),
                None => (
                    file.free_in[side].max(member.distance / speed),
                    member.settings.speed_over(member.length).unwrap_or(speed),
                ),
            };
            let headway = HEADWAY * radius / link_speed.min(speed);
            // One from the other end must wait for it to land and walk off.
            for (side, wait) in
                [(side, headway), (1 - side, member.length / link_speed + 2.0 * headway)]
            {
                file.free_in[side] = file.free_in[side].max(entered + wait);
            }
            file.radius = file.radius.max(radius);
        }
    }
}

/// The nearest file that a body would touch.
fn file_at(files: &[File], across: f32, radius: f32) -> Option<usize> {
    let gap = |&index: &usize| (files[index].across - across).abs();
    let touched = (0..files.len()).filter(|index| gap(index) < radius + files[*index].radius);
    touched.min_by_key(|index| gap(index).to_bits())
}

/// Moves an agent's crossing to where it would be across soonest.
fn choose_place(
    files: &[File],
    agent: &mut Agent,
    member: &mut Member,
    ground: &mut Ground<'_>,
) -> Option<()> {
    let (width, radius, speed) = (member.width?, agent.settings.radius, agent.top_speed());
    agent.route.sync_corridor(ground, agent.point)?;
    let next = NextCrossing::of(&agent.route.corridor, ground.mesh, &ground.filter)?;
    let across_of = |way: &PathLink| width.across(way.exit.point, member.is_reverse);
    let offer = |across: f32| {
        // Within a file, it keeps in line.
        let file = file_at(files, across, radius).map(|index| files[index]);
        let way = next.at(file.map_or(across, |file| file.across) / width.room)?;
        let ([before, after], side) = (next.distances(&way), usize::from(member.is_reverse));
        Some((before.max(file.map_or(0.0, |file| file.free_in[side] * speed)) + after, way))
    };
    let near = files.iter().filter(|file| (file.across - member.across).abs() < RANGE * radius);
    let beside = near
        .flat_map(|file| [0.0, -GAP, GAP].map(|gap| file.across + gap * (radius + file.radius)));
    let others = beside.chain([across_of(&next.shortest())]).filter_map(offer);
    let own = offer(member.across).map(|(length, way)| (length - LEAST_GAIN * radius, way));
    let (_, way) = own.into_iter().chain(others).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let across = across_of(&way);
    if (across - member.across).abs() > 0.1 * radius
        && next.move_to(way, &mut agent.route.corridor, ground.query)
    {
        agent.route.corridor_changed(agent.point);
        (member.across, member.distance, member.length) =
            (across, next.distances(&way)[0], way.entry.point.distance(way.exit.point));
    }
    Some(())
}

/// Holds back those whom their files have let on, if the whole link is full, or if one of another
/// file is ahead and in their way, as one that is wider or out of line may be. `members` is in order.
pub(super) fn keep_files_apart(agents: &mut [Agent], members: &[Member]) {
    let mut count = 0;
    for (index, member) in members.iter().enumerate() {
        let radius = agents[member.place].settings.radius;
        let is_in_the_way = |other: &Member| {
            other.file != member.file
                && (other.across - member.across).abs()
                    < radius + agents[other.place].settings.radius
        };
        if member.is_on {
            count += 1;
        } else if matches!(agents[member.place].avoidance.link_turn, LinkTurn::Go { .. }) {
            if count < member.settings.capacity && !members[..index].iter().any(is_in_the_way) {
                count += 1;
            } else {
                agents[member.place].avoidance.link_turn =
                    LinkTurn::Wait { distance: 2.0 * radius, seconds: 0.0 };
            }
        }
    }
}
