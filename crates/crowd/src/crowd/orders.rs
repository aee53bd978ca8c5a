//! What the game can tell an agent to do.

use detour::{NavMesh, Vec3};
use glam::Vec3Swizzles;

use crate::error::{Error, Result, checked, require};
use crate::transform::Frame;
use crate::{Agent, AgentId, Control, Crowd, Target};

/// A vehicle keeps its curve if the game turns it by less than the angle with this cosine.
const SAME_HEADING: f32 = 0.97;

impl Crowd {
    /// Sends an agent to the ground nearest to a point. It keeps to its old path until the new one is ready.
    ///
    /// If there is no way there, or no ground, it goes as near as it can. Unless another order comes first, an event
    /// gives the outcome.
    ///
    /// Calling this at every step is cheap: the same point changes nothing and has one outcome, and a point that has
    /// moved a little only bends the end of the path.
    ///
    /// # Errors
    /// If the agent is not in the crowd, or the point is not finite.
    #[doc(alias = "requestMoveTarget")]
    pub fn go_to(&mut self, id: AgentId, point: impl Into<Vec3>) -> Result {
        self.order(id, Some(Target::Point(checked(point, "a target")?)))
    }

    /// Has an agent walk up to another, such as the player's body, and keep up with it.
    ///
    /// # Errors
    /// If either is not in the crowd, or they are the same.
    pub fn follow(&mut self, id: AgentId, leader: AgentId) -> Result {
        require(id != leader, "the leader", "another agent")?;
        self.place(leader)?;
        self.order(id, Some(Target::Agent(leader)))?;
        self.has_followers = true;
        Ok(())
    }

    /// Has an agent walk at a velocity, as far as its speed, walls and other agents allow. The Y part is ignored.
    ///
    /// # Errors
    /// If the agent is not in the crowd, or the velocity is not finite.
    #[doc(alias = "requestMoveVelocity")]
    pub fn move_at(&mut self, id: AgentId, velocity: impl Into<Vec3>) -> Result {
        self.order(id, Some(Target::Velocity(checked(velocity, "a velocity")?)))
    }

    /// Takes away an agent's target. It slows to a stop, and still makes way for others.
    ///
    /// # Errors
    /// If it is not in the crowd.
    #[doc(alias = "resetMoveTarget")]
    pub fn stop(&mut self, id: AgentId) -> Result {
        self.order(id, None)
    }

    /// Freezes an agent, or lets it go on. A paused agent keeps its target, cannot be pushed, and is walked round.
    ///
    /// # Errors
    /// If it is not in the crowd.
    pub fn set_paused(&mut self, id: AgentId, paused: bool) -> Result {
        self.agent_mut(id)?.paused = paused;
        Ok(())
    }

    /// Puts an agent at rest on the ground nearest to a point. It keeps its target, and plans again.
    ///
    /// # Errors
    /// If it is not in the crowd, or there is no ground near the point.
    #[doc(alias = "warp")]
    pub fn teleport(&mut self, mesh: &NavMesh, id: AgentId, point: impl Into<Vec3>) -> Result {
        let (point, ground) =
            self.place_for(mesh, point.into(), &self.agents[self.place(id)?].settings)?;
        self.carried_agent(id)?.teleport(point, ground);
        Ok(())
    }

    /// Turns an agent at once to face in a direction, seen from above.
    ///
    /// # Errors
    /// If the agent is not in the crowd, or the direction is upright, zero or not finite.
    pub fn set_heading(&mut self, id: AgentId, direction: impl Into<Vec3>) -> Result {
        let (agent, direction) =
            (self.carried_agent(id)?, direction.into().xz().normalize_or_zero());
        let heading = agent.frame().plan_vector_from(&Frame::WORLD, direction);
        require(heading.is_normalized(), "a heading", "finite, with an X or a Z")?;
        if std::mem::replace(&mut agent.heading, heading).dot(heading) < SAME_HEADING
            && agent.is_vehicle()
        {
            agent.route.forget_curve();
        }
        Ok(())
    }

    /// Has an agent turn to a direction, at its [turn rate](crate::AgentSettings::turn_rate), whenever it stands. That
    /// holds through later orders, until a direction of zero ends it.
    ///
    /// A body under [`Control::Game`] faces that way even as it moves. A vehicle cannot turn where it stands.
    ///
    /// # Errors
    /// If the agent is not in the crowd, or the direction is not finite.
    pub fn face(&mut self, id: AgentId, direction: impl Into<Vec3>) -> Result {
        let (direction, agent) = (checked(direction, "a direction")?, self.carried_agent(id)?);
        let facing = agent.frame().vector_from_world(direction).xz().normalize_or_zero();
        agent.facing = if facing.is_normalized() { facing } else { glam::Vec2::ZERO };
        Ok(())
    }

    /// Says where the game has moved an agent that is under [`Control::Physics`] or [`Control::Game`], or that it is
    /// carrying across a link.
    ///
    /// # Errors
    /// If the agent is not in the crowd or is moved by it, or the point is not finite.
    pub fn set_point(&mut self, id: AgentId, point: impl Into<Vec3>) -> Result {
        let agent = self.carried_agent(id)?;
        if agent.settings.control == Control::Crowd && !agent.is_carried() {
            return Err(Error::MovedByCrowd(id));
        }
        agent.point = agent.frame().point_from_world(checked(point, "an agent's position")?);
        Ok(())
    }

    /// Ends a crossing: the agent is put at the link's far end, and walks on.
    ///
    /// # Errors
    /// If it is not in the crowd, or not on a link.
    pub fn finish_link(&mut self, id: AgentId) -> Result {
        let agent = self.agent_mut(id)?;
        agent.rare.crossing.ok_or(Error::NotOnLink(id))?;
        agent.land(None);
        Ok(())
    }

    pub(super) fn order(&mut self, id: AgentId, target: Option<Target>) -> Result {
        let place = self.place(id)?;
        if self.moving_ground.is_used && self.agents[place].rare.membership.is_some() {
            // A journey leaves the old target in force until it has a route.
            self.agents[place].set_target(None, self.steps);
        }
        match target.filter(|_| self.moving_ground.is_used) {
            Some(order) => {
                self.agents[place].begin_journey(order, &self.moving_ground.frames, self.steps)
            }
            None => self.agents[place].set_target(target, self.steps),
        }
        self.planner.queue.push(&mut self.agents[place]);
        Ok(())
    }

    /// An agent, moved to where its mesh is now, so that points of the world can be given to it.
    fn carried_agent(&mut self, id: AgentId) -> Result<&mut Agent> {
        let place = self.place(id)?;
        self.moving_ground.carry(&mut self.agents[place]);
        Ok(&mut self.agents[place])
    }

    fn agent_mut(&mut self, id: AgentId) -> Result<&mut Agent> {
        let place = self.place(id)?;
        Ok(&mut self.agents[place])
    }
}
