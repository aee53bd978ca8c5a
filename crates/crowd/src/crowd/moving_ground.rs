//! Moving a crowd's meshes, and joining them by docks.

use std::borrow::Cow;

use glam::{Quat, Vec3, Vec3Swizzles};

use crate::agent::{Leg, Passenger, Review, level};
use crate::error::{Result, checked, require};
use crate::transform::{Frame, Transform};
use crate::{AgentId, Crowd, Dock, DockId, DockStatus, Formation, Target};

/// Two facings of a formation are the same if their unit vectors are this near.
const SAME_FACING: f32 = 0.02;

impl Crowd {
    /// Says where the mesh with this index in [`step_on`](Self::step_on) lies in the world: it is turned about its
    /// origin, and then moved. The next step carries its agents there.
    ///
    /// Points that the crowd is given later are taken to that mesh by this transform, so set it first in each frame.
    /// Agents keep clear of those on meshes with an equal transform, and of those beyond an open [`Dock`].
    ///
    /// ```
    /// use crowd::{AgentSettings, Crowd, Dock, State, glam::Quat};
    /// # let mut builder = detour::MeshBuilder::new(detour::MeshSettings::default());
    /// # let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 10.0], [10.0, 0.0, 10.0], [10.0, 0.0, 0.0]];
    /// # let corners = corners.map(|corner| builder.add_vertex(corner));
    /// # builder.add_face(&corners, 0, 1);
    /// # let quay = builder.build()?;
    /// # let ship = quay.clone();
    /// const QUAY: u8 = 0;
    /// const SHIP: u8 = 1;
    ///
    /// let mut crowd = Crowd::default();
    /// crowd.set_transform(SHIP, [11.0, 0.0, 0.0], Quat::IDENTITY)?;
    /// crowd.add_dock(Dock::new(QUAY, [10.5, 0.0, 5.0], SHIP, [-0.5, 0.0, 5.0]))?;
    /// let sailor = crowd.add(&quay, [2.0, 0.0, 2.0], AgentSettings::default())?;
    /// crowd.go_to_on(sailor, SHIP, [8.0, 0.0, 8.0])?;
    /// while crowd.agent(sailor).is_some_and(|agent| agent.state() != State::Arrived) {
    ///     crowd.step_on(&[&quay, &ship], 1.0 / 30.0)?;
    /// }
    ///
    /// crowd.set_transform(SHIP, [500.0, 0.0, 0.0], Quat::IDENTITY)?;
    /// crowd.step_on(&[&quay, &ship], 1.0 / 30.0)?;
    /// assert_eq!(crowd.agent(sailor).map(|agent| agent.point().x.round()), Some(508.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the translation is not finite, or the rotation is not of length 1.
    pub fn set_transform(
        &mut self,
        mesh: u8,
        translation: impl Into<Vec3>,
        rotation: impl Into<Quat>,
    ) -> Result {
        let transform = Transform::new(translation.into(), rotation.into().to_array())?;
        self.use_moving_ground();
        self.moving_ground.frames.set(mesh, transform);
        Ok(())
    }

    /// The translation and the rotation that a mesh was last given, if any.
    pub fn transform(&self, mesh: u8) -> Option<(Vec3, Quat)> {
        let transform = self.moving_ground.frames.of(mesh).0?;
        Some((transform.translation, Quat::from_array(transform.rotation)))
    }

    /// Joins two meshes. Agents plan through a dock whether it is open or not, and wait at it until it is.
    ///
    /// # Errors
    /// Names a setting that is out of range.
    pub fn add_dock(&mut self, dock: Dock) -> Result<DockId> {
        let id = self.moving_ground.docks.add(dock)?;
        self.use_moving_ground();
        let journeys = self.agents.iter_mut().filter_map(|agent| agent.journey_mut());
        journeys.for_each(|journey| journey.ask_for(Review::Soon));
        Ok(id)
    }

    /// Removes a dock and gives it back, unless it is not in the crowd. Those who were bound for it find another way.
    pub fn remove_dock(&mut self, id: DockId) -> Option<Dock> {
        let dock = self.moving_ground.docks.remove(id)?;
        for journey in self.agents.iter_mut().filter_map(|agent| agent.journey_mut()) {
            match journey.leg {
                Leg::ToDock(own, _) if own == id => journey.restart(),
                Leg::ToDock(..) => journey.ask_for(Review::Now),
                _ => {}
            }
        }
        Some(dock)
    }

    /// Keeps a dock closed wherever its carrier is, or lets it open again. Agents still wait for it.
    ///
    /// # Errors
    /// If it is not in the crowd.
    pub fn set_dock_locked(&mut self, id: DockId, locked: bool) -> Result {
        let docks = &mut self.moving_ground.docks;
        let index = docks.index_of(id)?;
        docks.all[index].is_locked = locked;
        Ok(())
    }

    /// Whether a dock is open and who waits at it, if it is in the crowd.
    pub fn dock_status(&self, id: DockId) -> Option<DockStatus> {
        self.moving_ground.docks.get(id).map(|state| state.status)
    }

    /// As [`go_to`](Self::go_to), for a point in the coordinates of the mesh with this index, wherever that is or goes.
    ///
    /// If no docks lead there, the agent stops and reports [`Unreachable`](crate::EventKind::Unreachable).
    ///
    /// # Errors
    /// If the agent is not in the crowd, or the point is not finite.
    pub fn go_to_on(&mut self, id: AgentId, mesh: u8, point: impl Into<Vec3>) -> Result {
        let target = Target::PointOn(mesh, checked(point, "a target")?);
        self.place(id)?;
        self.use_moving_ground();
        self.order(id, Some(target))
    }

    /// The coordinates that the agents at some places share, as those of a group must.
    pub(super) fn common_frame(&self, places: &[usize]) -> Result<Frame> {
        let of = |&place: &usize| self.moving_ground.frames.of(self.agents[place].settings.mesh);
        let first = places.first().map_or(&Frame::WORLD, of);
        let is_shared = places.iter().all(|place| of(place) == first);
        require(is_shared, "a group's members", "on meshes with one transform")?;
        Ok(*first)
    }

    /// A group's order in the coordinates of its members, of whom there is one at least.
    pub(super) fn order_on_deck<'a>(
        &self,
        places: &[usize],
        point: Vec3,
        formation: &'a Formation,
    ) -> Result<(Vec3, Cow<'a, Formation>)> {
        let frame = self.common_frame(places)?;
        if frame.is_fixed() {
            return Ok((point, Cow::Borrowed(formation)));
        }
        // An order that follows the deck comes back from the world a little different in each frame.
        let first = &self.agents[places[0]];
        let group = first.rare.membership.map(|it| &self.groups.all[it.group as usize]);
        let point = frame.point_from_world(point);
        let old = group.map(|group| group.point);
        let point =
            old.filter(|old| old.distance(point) <= first.arrival_tolerance()).unwrap_or(point);
        let facing = formation.facing.map(|facing| {
            let new = level(frame.plan_vector_from(&Frame::WORLD, facing.xz().normalize()));
            let old = group.and_then(|group| group.formation.facing);
            old.filter(|old| old.distance(new) <= SAME_FACING).unwrap_or(new)
        });
        let formation = Formation { facing, ..formation.clone() };
        formation.validate(places.len())?;
        Ok((point, Cow::Owned(formation)))
    }

    fn use_moving_ground(&mut self) {
        if !std::mem::replace(&mut self.moving_ground.is_used, true) {
            (0..self.agents.len()).for_each(|place| self.make_passenger(place));
        }
    }

    /// Gives an agent the state that it needs if the crowd has moving ground.
    pub(super) fn make_passenger(&mut self, place: usize) {
        if self.moving_ground.is_used {
            let agent = &mut self.agents[place];
            let passenger = Passenger { home: agent.settings.mesh, ..Passenger::default() };
            agent.passenger = Some(Box::new(passenger));
            agent.adopt_target();
            self.moving_ground.carry(agent);
        }
    }
}
