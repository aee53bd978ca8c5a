//! The groups, and what each member knows of its own.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{are_sizes, expect};
use crate::agent::{Membership, Outcome, Phase, level};
use crate::error::{Result, is_bounded};
use crate::groups::{CrossSection, Formation, Group, Lanes, Member, Needs, Place, Shape, Way};
use crate::{AgentId, Crowd, Target};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedGroup {
    #[serde(with = "SavedShape")]
    shape: Shape,
    facing: Option<Vec3>,
    gap: Option<f32>,
    point: Vec3,
    surrounds: Option<AgentId>,
    way: Option<SavedWay>,
    searcher: Option<AgentId>,
    /// A layout, a search, a search when there is time, and places.
    needs: [bool; 4],
    members: Vec<SavedMember>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Shape")]
enum SavedShape {
    Line,
    Column(u32),
    Block,
    Wedge,
    Custom(Vec<Vec2>),
    Current,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Outcome")]
enum SavedOutcome {
    Complete,
    Unreachable,
    Unloaded,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Phase")]
enum SavedPhase {
    Joining,
    Marching,
    Nearing,
    Placed,
    Separated,
    Alone,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedWay {
    goal: Vec3,
    end: Vec3,
    facing: Vec2,
    #[serde(with = "SavedOutcome")]
    outcome: Outcome,
    /// Each one's point and direction; its shift, scale and distance; and whether it is a link, or single file.
    sections: Vec<(Vec3, Vec2, [f32; 3], [bool; 2])>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedMember {
    agent: AgentId,
    size: f32,
    offset: Vec2,
    /// Where it is wanted, where it is, and its ring.
    place: (Vec2, Vec3, Option<u32>),
    station: f32,
    /// There is none if it has left since the group's last update.
    membership: Option<SavedMembership>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedMembership {
    #[serde(with = "SavedPhase")]
    phase: Phase,
    #[serde(with = "SavedOutcome")]
    outcome: Outcome,
    speed_limit: f32,
    place: Option<Vec3>,
    facing: Vec2,
    search: Option<[Vec3; 2]>,
}

/// By number, with none in place of one that has no members.
pub(super) fn of(crowd: &Crowd) -> Vec<Option<SavedGroup>> {
    let all = &crowd.groups.all;
    let count = all.iter().rposition(|group| !group.members.is_empty()).map_or(0, |last| last + 1);
    let saved = |(number, group): (u32, &Group)| {
        (!group.members.is_empty()).then(|| SavedGroup::of(crowd, number, group))
    };
    (0..).zip(&all[..count]).map(saved).collect()
}

pub(super) fn restore(crowd: &mut Crowd, saved: Vec<Option<SavedGroup>>) -> Result {
    for (number, saved) in (0..).zip(saved) {
        let group = saved.map(|saved| saved.restore(crowd, number)).transpose()?;
        crowd.groups.all.push(group.unwrap_or(Group::new(Formation::current(), Vec3::ZERO, None)));
    }
    Ok(())
}

/// Checks that just those agents are in a group whose order is a group's.
pub(super) fn check(crowd: &Crowd) -> Result {
    let agrees = |agent: &crate::Agent| {
        let group = agent.rare.membership.map(|it| &crowd.groups.all[it.group as usize]);
        match agent.target {
            Some(Target::Formation(_)) => group.is_some_and(|group| group.surrounds.is_none()),
            Some(Target::Surround(body)) => {
                body != agent.id && group.is_some_and(|it| it.surrounds == Some(body))
            }
            _ => group.is_none(),
        }
    };
    expect(crowd.agents.iter().all(agrees), "an agent's target is at odds with its group")
}

impl SavedGroup {
    fn of(crowd: &Crowd, number: u32, group: &Group) -> Self {
        let Formation { shape, facing, gap } = group.formation.clone();
        let Needs { layout, search, recheck, places } = group.needs;
        let section = |it: &CrossSection| {
            (
                it.point,
                it.forward,
                [it.shift, it.scale, it.distance],
                [it.is_link, it.is_single_file],
            )
        };
        let way = |Way { goal, end, facing, outcome }| SavedWay {
            goal,
            end,
            facing,
            outcome,
            sections: group.lanes.sections.iter().map(section).collect(),
        };
        let membership =
            |Membership { group, phase, outcome, speed_limit, place, facing, search }| {
                (group == number).then_some(SavedMembership {
                    phase,
                    outcome,
                    speed_limit,
                    place,
                    facing,
                    search,
                })
            };
        let member = |&Member { id, size, offset, place, station, .. }| SavedMember {
            agent: id,
            size,
            offset,
            place: (place.wanted, place.point, place.ring),
            station,
            membership: crowd.agent(id).and_then(|agent| membership(agent.rare.membership?)),
        };
        Self {
            shape,
            facing,
            gap,
            point: group.point,
            surrounds: group.surrounds,
            way: group.way.map(way),
            searcher: group.searcher,
            needs: [layout, search, recheck, places],
            members: group.members.iter().map(member).collect(),
        }
    }

    fn restore(self, crowd: &mut Crowd, number: u32) -> Result<Group> {
        let Self { shape, facing, gap, point, surrounds, way, searcher, needs, members } = self;
        let formation = Formation { shape, facing, gap };
        formation.validate(members.len())?;
        expect(is_bounded(point), OUT_OF_RANGE)?;
        let (way, lanes) = way.map(SavedWay::restore).transpose()?.unzip();
        let lanes = lanes.unwrap_or_default();
        let mut listed: Vec<_> = members.iter().map(|member| member.agent).collect();
        listed.sort_unstable();
        expect(listed.is_sorted_by(|a, b| a < b), "an agent is in a group twice")?;
        let members = members
            .into_iter()
            .map(|it| it.restore(crowd, number, &lanes))
            .collect::<Result<_>>()?;
        let [layout, search, recheck, places] = needs;
        let needs = Needs { layout, search, recheck, places };
        Ok(Group { members, formation, point, surrounds, way, lanes, searcher, needs })
    }
}

const OUT_OF_RANGE: &str = "a group has a value out of range";

/// Places may lie further out than any point that can be ordered.
fn is_finite_enough(vector: Vec3) -> bool {
    are_sizes(vector.abs().to_array())
}

impl SavedWay {
    fn restore(self) -> Result<(Way, Lanes)> {
        let Self { goal, end, facing, outcome, sections } = self;
        let section = |(point, forward, [shift, scale, distance], [is_link, is_single_file]): (
            _,
            _,
            [f32; 3],
            [bool; 2],
        )| {
            CrossSection { point, forward, shift, scale, distance, is_link, is_single_file }
        };
        let sections: Vec<_> = sections.into_iter().map(section).collect();
        let is_sound = |it: &CrossSection| {
            is_bounded(it.point)
                && it.forward.is_normalized()
                && are_sizes([it.shift.abs(), it.scale, it.distance])
        };
        let are_sound = sections.len() >= 2 && sections.iter().all(is_sound);
        expect(
            are_sound && is_bounded(goal) && is_bounded(end) && facing.is_normalized(),
            OUT_OF_RANGE,
        )?;
        Ok((Way { goal, end, facing, outcome }, Lanes { sections }))
    }
}

impl SavedMember {
    fn restore(self, crowd: &mut Crowd, group: u32, lanes: &Lanes) -> Result<Member> {
        let Self { agent, size, offset, place: (wanted, point, ring), station, membership } = self;
        let is_in_range = (1e-4..=1e6).contains(&size)
            && [level(offset), level(wanted), point].into_iter().all(is_finite_enough)
            && (0.0..=lanes.last_station()).contains(&station);
        expect(is_in_range, OUT_OF_RANGE)?;
        if let Some(SavedMembership { phase, outcome, speed_limit, place, facing, search }) =
            membership
        {
            let mut points = place.into_iter().chain(search.into_iter().flatten());
            expect(
                points.all(is_finite_enough)
                    && speed_limit >= 0.0
                    && (facing == Vec2::ZERO || facing.is_normalized()),
                OUT_OF_RANGE,
            )?;
            let has_way = !lanes.sections.is_empty();
            expect(
                has_way || phase == Phase::Joining,
                "an agent is on the way of a group that has none",
            )?;
            let index = crowd.place(agent)?;
            let new = Membership { group, phase, outcome, speed_limit, place, facing, search };
            expect(
                crowd.agents[index].rare.membership.replace(new).is_none(),
                "an agent is in two groups",
            )?;
        }
        Ok(Member {
            offset,
            place: Place { wanted, point, ring },
            station,
            ..Member::new(agent, size)
        })
    }
}
