//! Has agents take turns at narrow stretches, as trains do on a single track.
//!
//! An agent that nears one claims it, from where it stands to the next wide place. Claims are granted in order, unless
//! one that is granted already runs the other way over the same ground. Whoever is refused waits, and whoever stands on
//! the way of a granted claim clears it: to the side where there is room, and otherwise along it until there is.

mod claim;
mod clearing;
mod dead_end;
mod reservations;

use detour::Query;

pub(crate) use self::claim::Claim;
use self::dead_end::ExitSearch;
use self::reservations::Reservations;
use super::velocity::Neighbourhood;
use crate::agent::{Agent, StepInputs, Turn};
use crate::following::Section;
use crate::ids::IdTable;

#[derive(Debug, Default)]
pub(crate) struct Stretches {
    /// In order of precedence, as of the last update.
    pub claims: Vec<Claim>,
    /// The number that the next claim gets. Lower numbers go first.
    pub next_ticket: u64,
    scratch: Scratch,
}

impl Clone for Stretches {
    fn clone(&self) -> Self {
        Self::restore(self.claims.clone(), self.next_ticket)
    }
}

/// Working memory, which means nothing between updates.
#[derive(Debug, Default)]
struct Scratch {
    /// By an agent's place, the index of its claim.
    claim_of: Vec<Option<u32>>,
    /// By an agent's place, whether it was making way before this update.
    made_way: Vec<bool>,
    spare: Vec<Vec<Section>>,
    reservations: Reservations,
    /// The places of agents that must leave a dead end, each with the claim that they block.
    trapped: Vec<(usize, usize)>,
    exits: ExitSearch,
    query: Query,
}

impl Agent {
    /// Whether the next update of the stretches must look at it.
    #[inline]
    pub(crate) fn concerns_stretches(&self) -> bool {
        self.avoidance.turn != Turn::Free || self.avoidance.scan.is_some()
    }
}

impl Stretches {
    pub(crate) fn restore(claims: Vec<Claim>, next_ticket: u64) -> Self {
        Self { claims, next_ticket, scratch: Scratch::default() }
    }

    /// Sets the turn of every agent that a narrow stretch concerns. `around.seconds` have passed since the last update.
    pub(crate) fn update(
        &mut self,
        (inputs, ids): (StepInputs<'_>, &IdTable),
        agents: &mut [Agent],
        around: Neighbourhood<'_>,
        places: impl Iterator<Item = usize> + Clone,
    ) {
        if self.claims.is_empty() && places.clone().next().is_none() {
            return;
        }
        self.scratch.made_way.clear();
        self.scratch.made_way.resize(agents.len(), false);
        for place in places.clone() {
            let turn = std::mem::take(&mut agents[place].avoidance.turn);
            self.scratch.made_way[place] = matches!(turn, Turn::Wait | Turn::Clear(_));
        }
        self.advance_claims((inputs, ids), agents, around.seconds);
        self.index_claims(agents.len());
        for place in places {
            self.add_claim(inputs, &mut agents[place], place);
        }
        self.claims.sort_unstable_by_key(|claim| claim.precedence(&agents[claim.place]));
        self.index_claims(agents.len());
        self.grant(agents, around);
        for index in 0..self.claims.len() {
            self.clear_way(index, agents, around);
        }
        self.empty_dead_ends(inputs, agents);
        // All claims may end at once.
        self.scratch.spare.reserve(self.claims.len());
    }

    /// Brings each claim up to where its agent is, and drops those that are over.
    fn advance_claims(
        &mut self,
        (inputs, ids): (StepInputs<'_>, &IdTable),
        agents: &mut [Agent],
        seconds: f32,
    ) {
        let Self { claims, next_ticket, scratch } = self;
        claims.retain_mut(|claim| {
            let is_kept = ids.place(claim.agent).is_some_and(|place| {
                claim.place = place;
                let ground = inputs.ground(&agents[place].settings, &mut scratch.query);
                claim.advance(&ground, &mut agents[place], seconds)
            });
            if !is_kept {
                scratch.spare.push(std::mem::take(&mut claim.sections));
            } else if claim.has_stalled() {
                claim.go_to_back(next_ticket);
            }
            is_kept
        });
    }

    fn index_claims(&mut self, agents: usize) {
        self.scratch.claim_of.clear();
        self.scratch.claim_of.resize(agents, None);
        for (index, claim) in (0..).zip(&self.claims) {
            self.scratch.claim_of[claim.place] = Some(index);
        }
    }

    fn add_claim(&mut self, inputs: StepInputs<'_>, agent: &mut Agent, place: usize) {
        if self.scratch.claim_of[place].is_some() {
            return;
        }
        let Some(narrowness) = agent.avoidance.scan.take() else { return };
        let sections = self.scratch.spare.pop().unwrap_or_default();
        let mut claim = Claim::new(agent.id, place, narrowness, sections);
        if claim.scan_any(&inputs.ground(&agent.settings, &mut self.scratch.query), agent) {
            claim.go_to_back(&mut self.next_ticket);
            self.claims.push(claim);
        } else {
            self.scratch.spare.push(claim.sections);
        }
    }

    fn grant(&mut self, agents: &mut [Agent], around: Neighbourhood<'_>) {
        let widest =
            self.claims.iter().map(|claim| around.bodies[claim.place].radius).fold(0.0, f32::max);
        self.scratch
            .reservations
            .clear(widest, self.claims.iter().map(|it| it.sections.len()).sum());
        for index in 0..self.claims.len() {
            let is_early = self.would_shut_out(index, around.bodies);
            let (earlier, [claim, ..]) = self.claims.split_at_mut(index) else { break };
            let (agent, body) = (&mut agents[claim.place], &around.bodies[claim.place]);
            let may_enter = claim.is_granted || claim.is_inside();
            let rival = self.scratch.reservations.conflict(claim, body, |rival| {
                let other = &around.bodies[earlier[rival].place];
                (earlier[rival].is_granted || !may_enter)
                    && (body.avoids & other.layers | other.avoids & body.layers) != 0
            });
            let winner = rival.map(|rival| &earlier[rival]).filter(|rival| rival.is_granted);
            claim.is_granted = rival.is_none() && !claim.is_out() && !is_early;
            claim.waited = if winner.is_some() {
                claim.waited + around.seconds
            } else if claim.is_granted {
                0.0
            } else {
                claim.waited
            };
            agent.avoidance.turn = match winner {
                _ if claim.is_granted => claim.own_turn(agent),
                Some(winner) if claim.is_inside() => {
                    clearing::turn_for(agent, winner, &around.bodies[winner.place], true)
                        .unwrap_or(Turn::Wait)
                }
                _ => Turn::Wait,
            };
            if claim.is_granted || (claim.is_overdue() && !is_early) {
                self.scratch.reservations.insert(index, claim, body);
            }
        }
    }
}
