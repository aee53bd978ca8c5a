//! Orders to many agents at once.

use detour::Vec3;

use crate::agent::{Membership, Outcome, Phase};
use crate::error::{Result, checked, require};
use crate::groups::{Member, Needs};
use crate::{AgentId, Crowd, Formation, Target};

impl Crowd {
    /// Sends agents to a point as a group: on one search, in formation, and at the pace of the slowest.
    ///
    /// They keep the formation's width round corners, narrow where the ground does, and form again. At the end each
    /// stands at its [`place`](crate::Agent::place) with the formation's middle at the point, and reports its own
    /// outcome, as for [`go_to`](Self::go_to). The way is that of the widest member.
    ///
    /// Any other order takes a member out of the group. The same order can be given in every frame.
    ///
    /// ```
    /// use crowd::{AgentSettings, Crowd, Formation, State};
    /// # let mut builder = detour::MeshBuilder::new(detour::MeshSettings::default());
    /// # let corners = [[0., 0.], [0., 40.], [40., 40.], [40., 0.]].map(|[x, z]| builder.add_vertex([x, 0., z]));
    /// # builder.add_face(&corners, 0, 1);
    /// # let mesh = builder.build()?;
    ///
    /// let mut crowd = Crowd::default();
    /// let mut squad = Vec::new();
    /// for x in [2.0, 4.0, 6.0, 8.0, 10.0, 12.0] {
    ///     squad.push(crowd.add(&mesh, [x, 0.0, 2.0], AgentSettings::default())?);
    /// }
    /// crowd.go_together(&squad, [20.0, 0.0, 30.0], &Formation::wedge())?;
    /// for _ in 0..600 {
    ///     crowd.step(&mesh, 1.0 / 30.0)?;
    /// }
    /// assert!(crowd.agents().all(|agent| agent.state() == State::Arrived));
    /// assert_eq!(crowd.paths_found(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a member is not in the crowd or is named twice, the point is not finite, the formation has a value out of
    /// range or too few places, or the members are on meshes that move apart.
    #[doc(alias = "group", alias = "squad", alias = "march")]
    pub fn go_together(
        &mut self,
        members: &[AgentId],
        point: impl Into<Vec3>,
        formation: &Formation,
    ) -> Result {
        let point = checked(point, "a target")?;
        formation.validate(members.len())?;
        let indices = self.indices_of(members)?;
        if indices.is_empty() {
            return Ok(());
        }
        let (point, formation) = self.order_on_deck(&indices, point, formation)?;
        let formation = &*formation;
        if let Some(number) = self.group_with_order(&indices, point, formation) {
            let group = &mut self.groups.all[number as usize];
            group.needs.search |= std::mem::replace(&mut group.point, point) != point;
            for index in indices {
                self.agents[index].repeat_group_order(Target::Formation(point), self.steps);
            }
            return Ok(());
        }
        self.leave_groups(&indices);
        let number = self.groups.open(formation, point, None);
        self.join(number, &indices, Target::Formation(point));
        Ok(())
    }

    /// Has agents stand round a body, and keep round it when it moves.
    ///
    /// They fill the free places beside it, on the far side too. The rest wait behind, and step in when a place comes
    /// free. All who surround one body are one group, whenever they were sent. If it is removed, they report
    /// [`TargetLost`](crate::EventKind::TargetLost).
    ///
    /// # Errors
    /// If the body or a member is not in the crowd, one of them is named twice, or the members are on meshes that move
    /// apart.
    #[doc(alias = "encircle", alias = "attack_slots")]
    pub fn surround(&mut self, members: &[AgentId], body: AgentId) -> Result {
        let point = self.agents[self.place(body)?].point();
        require(!members.contains(&body), "the body to surround", "another agent")?;
        let (mut indices, target) = (self.indices_of(members)?, Target::Surround(body));
        let frame = self.common_frame(&indices)?;
        indices.retain(|&index| {
            let is_new = self.agents[index].target != Some(target);
            if !is_new {
                self.agents[index].repeat_group_order(target, self.steps);
            }
            is_new
        });
        if indices.is_empty() {
            return Ok(());
        }
        self.leave_groups(&indices);
        let is_alongside = |member: &Member| {
            let agent = self.agent(member.id);
            agent.is_none_or(|agent| *self.moving_ground.frames.of(agent.settings.mesh) == frame)
        };
        let present = self
            .groups
            .all
            .iter()
            .position(|it| it.surrounds == Some(body) && it.members.iter().any(is_alongside));
        let number = match present {
            Some(number) => number as u32,
            None => {
                self.groups.open(&Formation::current(), frame.point_from_world(point), Some(body))
            }
        };
        self.join(number, &indices, target);
        Ok(())
    }

    /// Sorted.
    fn indices_of(&self, members: &[AgentId]) -> Result<Vec<usize>> {
        let mut indices = members.iter().map(|&id| self.place(id)).collect::<Result<Vec<_>>>()?;
        indices.sort_unstable();
        require(indices.is_sorted_by(|a, b| a < b), "a group's members", "all different")?;
        Ok(indices)
    }

    /// The group of just these agents, if it has this order or one to a point close by.
    fn group_with_order(
        &mut self,
        indices: &[usize],
        point: Vec3,
        formation: &Formation,
    ) -> Option<u32> {
        let number_of = |&index: &usize| self.agents[index].rare.membership.map(|it| it.group);
        let number = number_of(&indices[0])
            .filter(|&it| indices.iter().all(|at| number_of(at) == Some(it)))?;
        let group = &mut self.groups.all[number as usize];
        group.find_members(number, &self.agents, &self.id_table);
        let is_same = group.members.len() == indices.len()
            && (group.surrounds, &group.formation) == (None, formation)
            && self.agents[indices[0]].is_same_goal(group.point, point);
        is_same.then_some(number)
    }

    fn leave_groups(&mut self, indices: &[usize]) {
        let mut left: Vec<_> = indices
            .iter()
            .filter_map(|&at| Some(self.agents[at].rare.membership.take()?.group))
            .collect();
        left.sort_unstable();
        left.dedup();
        for number in left {
            self.groups.all[number as usize].find_members(number, &self.agents, &self.id_table);
        }
    }

    fn join(&mut self, number: u32, indices: &[usize], target: Target) {
        let group = &mut self.groups.all[number as usize];
        // One that has only just left may still be listed.
        group.find_members(number, &self.agents, &self.id_table);
        group.needs = Needs { layout: true, search: true, places: true, ..group.needs };
        for &index in indices {
            let agent = &mut self.agents[index];
            let membership = Membership {
                group: number,
                phase: Phase::Joining,
                outcome: Outcome::Complete,
                speed_limit: agent.velocity.length(),
                place: None,
                facing: glam::Vec2::ZERO,
                search: None,
            };
            agent.join_group(membership, target, group.point, self.steps);
            group.members.push(Member::new(agent.id, agent.settings.radius));
        }
    }
}
