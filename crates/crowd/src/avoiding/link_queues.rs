//! Queues at off-mesh links.
//!
//! A link carries traffic in one direction at a time. The nearest agent of that side walks up to it while the rest keep
//! back, each further than the one before, so that they cannot wedge round the entry. A wide link has a queue for each file.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use detour::Link;
use glam::{Vec3, Vec3Swizzles};

use super::link_files::{LinkFiles, Width, keep_files_apart};
use crate::LinkSettings;
use crate::agent::{Agent, CornerKinds, LinkTurn, StepInputs, Turn};

/// An agent joins the queue this many radii from the entry.
const QUEUE_RANGE: f32 = 40.0;
/// It can take the link's direction for its side only within this many.
const CLAIM_RANGE: f32 = 12.0;
/// Agents on a link keep this multiple of both radii apart.
const SPACING: f32 = 1.1;
/// When the other side has waited this many seconds, nobody more is let on.
const PATIENCE: f32 = 6.0;
/// An agent that has lost this many seconds on its way to the entry lets another try.
const STALLED: f32 = 2.0;

/// A link's start and end. Unlike its id, they are the same in the mesh for each size of agent, and after a reload.
pub(crate) type LinkKey = [[u32; 3]; 2];

fn key_of(ends: [Vec3; 2]) -> LinkKey {
    ends.map(|end| end.to_array().map(f32::to_bits))
}

/// The settings that the game has given to links.
#[derive(Clone, Debug, Default)]
pub(crate) struct LinkRules {
    pub by_ends: BTreeMap<LinkKey, LinkSettings>,
    pub by_area: BTreeMap<u8, LinkSettings>,
}

impl LinkRules {
    pub(crate) fn set(&mut self, ends: [Vec3; 2], settings: LinkSettings) {
        self.by_ends.insert(key_of(ends), settings);
    }

    fn of(&self, link: &Link) -> LinkSettings {
        let own = self.by_ends.get(&key_of([link.start, link.end]));
        own.or_else(|| self.by_area.get(&link.area)).copied().unwrap_or_default()
    }
}

/// An agent on a link or before it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    /// Two ships with one mesh have the same links, in two spaces.
    key: (u16, LinkKey),
    pub is_on: bool,
    /// Whether it goes from the link's end to its start.
    pub is_reverse: bool,
    /// Its distance from the entry, or from the exit once it is on the link.
    pub distance: f32,
    pub place: usize,
    pub settings: LinkSettings,
    pub length: f32,
    pub width: Option<Width>,
    /// On a wide link, how far from the side it crosses, and in which file.
    pub across: f32,
    pub file: usize,
}

impl Member {
    /// Those on the link come first, and then the nearest.
    fn order(&self, other: &Self) -> Ordering {
        let by_distance = self.distance.total_cmp(&other.distance);
        other.is_on.cmp(&self.is_on).then(by_distance).then(self.place.cmp(&other.place))
    }
}

/// Working memory.
#[derive(Debug, Default)]
pub(crate) struct LinkQueues {
    members: Vec<Member>,
    files: LinkFiles,
}

impl Agent {
    /// Whether the queues must look at it.
    #[inline]
    pub(crate) fn concerns_links(&self) -> bool {
        self.machine.footing() == crate::agent::Footing::OnLink
            || self.route.ahead.kinds == CornerKinds::Link
            || self.avoidance.link_turn != LinkTurn::Free
    }

    fn as_member(&self, inputs: StepInputs<'_>, rules: &LinkRules, place: usize) -> Option<Member> {
        let mesh = inputs.of(&self.settings).0;
        let (link, ends, [entry, exit], settings) = match self.rare.crossing {
            Some(on) => (
                mesh.link(on.way.link),
                on.ends,
                [on.way.entry, on.way.exit],
                LinkSettings::default(),
            ),
            None => {
                let is_coming = self.is_steered()
                    && self.machine.is_following()
                    && self.route.ahead.kinds == CornerKinds::Link
                    && self.point.distance(self.route.ahead.corners[0])
                        < QUEUE_RANGE * self.settings.radius;
                let next = is_coming.then(|| self.route.corridor.links().next())??;
                let link = mesh.link(next.link)?;
                (
                    Some(link),
                    [link.start, link.end],
                    [next.entry.point, next.exit.point],
                    rules.of(link),
                )
            }
        };
        let is_on = self.rare.crossing.is_some();
        let (is_reverse, width) =
            ((exit - entry).dot(ends[1] - ends[0]) < 0.0, link.and_then(Width::of));
        Some(Member {
            key: (self.space(), key_of(ends)),
            is_on,
            is_reverse,
            distance: if is_on {
                self.point.distance(exit)
            } else {
                self.point.xz().distance(entry.xz())
            },
            place,
            settings,
            length: entry.distance(exit),
            width,
            across: width.map_or(0.0, |width| width.across(exit, is_reverse)),
            file: 0,
        })
    }

    fn seconds_waited(&self) -> f32 {
        match self.avoidance.link_turn {
            LinkTurn::Wait { seconds, .. } => seconds,
            _ => 0.0,
        }
    }

    /// Whether it is fit to head its queue.
    fn can_advance(&self) -> bool {
        self.stuck.delay < STALLED && matches!(self.avoidance.turn, Turn::Free | Turn::Go)
    }
}

impl LinkQueues {
    /// Gives each of the agents at `places` its turn at its link.
    pub(crate) fn update(
        &mut self,
        (inputs, rules): (StepInputs<'_>, &LinkRules),
        agents: &mut [Agent],
        places: impl Iterator<Item = usize>,
        (seconds, tick): (f32, u32),
    ) {
        self.members.clear();
        for place in places {
            match agents[place].as_member(inputs, rules, place) {
                Some(member) => self.members.push(member),
                None => agents[place].avoidance.link_turn = LinkTurn::Free,
            }
        }
        self.members.sort_unstable_by(|a, b| a.key.cmp(&b.key).then_with(|| a.order(b)));
        for members in self.members.chunk_by_mut(|a, b| a.key == b.key) {
            if members.iter().all(|member| member.width.is_none()) {
                serve(agents, members, seconds);
                continue;
            }
            self.files.assign(inputs, agents, members, tick);
            members.sort_unstable_by(|a, b| a.file.cmp(&b.file).then_with(|| a.order(b)));
            members.chunk_by(|a, b| a.file == b.file).for_each(|file| serve(agents, file, seconds));
            members.sort_unstable_by(Member::order);
            keep_files_apart(agents, members);
        }
    }
}

/// Runs one queue, whose members are in order.
fn serve(agents: &mut [Agent], members: &[Member], seconds: f32) {
    let (on, waiting) = members.split_at(members.partition_point(|member| member.is_on));
    keep_spacing(agents, on);
    admit(agents, on, waiting, seconds);
}

/// `on` is in order, the furthest along first.
fn keep_spacing(agents: &mut [Agent], on: &[Member]) {
    let mut ahead: Option<(f32, f32)> = None;
    for member in on {
        let agent = &mut agents[member.place];
        let radius = agent.settings.radius;
        if let Some(crossing) = &mut agent.rare.crossing {
            crossing.limit = ahead.map_or(f32::MAX, |(left, other)| {
                member.length - left - SPACING * (radius + other)
            });
        }
        ahead = Some((member.distance, radius));
    }
}

/// `waiting` is in order, the nearest first.
fn admit(agents: &mut [Agent], on: &[Member], waiting: &[Member], seconds: f32) {
    let heads = [false, true].map(|is_reverse| {
        let side = waiting.iter().filter(move |member| member.is_reverse == is_reverse);
        let mut near =
            side.filter(|it| it.distance < CLAIM_RANGE * agents[it.place].settings.radius);
        near.clone().find(|member| agents[member.place].can_advance()).or_else(|| near.next())
    });
    let waited = heads.map(|head| head.map_or(-1.0, |head| agents[head.place].seconds_waited()));
    let is_reverse = match on.first() {
        Some(first) => first.is_reverse,
        // The side that has the way has not been waiting. It keeps it until the other's patience is out.
        None if waited[0] == 0.0 && waited[1] < PATIENCE => false,
        None if waited[1] == 0.0 && waited[0] < PATIENCE => true,
        None => waited[1] > waited[0],
    };
    let (own, other) = (usize::from(is_reverse), usize::from(!is_reverse));
    let next = heads[own].filter(|head| {
        let has_room = on.last().is_none_or(|last| {
            let radii = agents[head.place].settings.radius + agents[last.place].settings.radius;
            head.distance + head.length - last.distance >= SPACING * radii
        });
        let is_its_turn = on.is_empty() || waited[other] < PATIENCE;
        let can_land = heads[other].is_none_or(|oncoming| {
            oncoming.distance > 3.0 * agents[oncoming.place].settings.radius
                || waited[other] > STALLED
        });
        has_room && is_its_turn && can_land && on.len() < head.settings.capacity as usize
    });

    let mut ranks = [0.0f32; 2];
    for member in waiting {
        let (agent, side) = (&mut agents[member.place], usize::from(member.is_reverse));
        agent.avoidance.link_turn = if next.is_some_and(|next| next.place == member.place) {
            let speed = member.settings.speed_over(member.length).unwrap_or(agent.settings.speed);
            LinkTurn::Go { speed }
        } else {
            ranks[side] += 1.0;
            // Those whom the traffic is against leave room for it to land.
            let is_held = side == other && (heads[own].is_some() || !on.is_empty());
            let rank = ranks[side] + if is_held { 5.0 } else { 0.0 };
            LinkTurn::Wait {
                distance: agent.settings.radius * (0.6 + 1.7 * rank.sqrt()),
                seconds: if is_held { agent.seconds_waited() + seconds } else { 0.0 },
            }
        };
    }
}
