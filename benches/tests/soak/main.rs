//! Seeded games that mix edits, streaming, links, filters, two sizes of agent and saves, on three storeys.
//!
//! `SOAK_SEEDS=100` plays more than the usual few.

mod building;
mod game;
mod level;

use crowd::{Agent, EventKind, State, Target};
use detour::glam::Vec3Swizzles;
use detour::{Filter, Link, NavMesh, Path, Polygon, Query};

use crate::game::{Game, STEP};

const BUSY_FRAMES: u32 = 900;
const LAST_ORDERS: u32 = BUSY_FRAMES + 150;
const QUIET_FRAMES: u32 = 6000;

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SOAK_SEEDS").map_or(3, |count| count.parse().unwrap())
}

/// All open ground, and no links.
struct OnFoot;

impl Filter for OnFoot {
    fn allows(&self, _: Polygon<'_>) -> bool {
        true
    }

    fn link_cost(&self, _: &Link, _: f32) -> Option<f32> {
        None
    }
}

/// Holds one agent's move against the level's walls, and a displacement against the mesh before the edit.
fn check_move(game: &Game, old_mesh: &NavMesh, before: &Agent) -> Result<(), String> {
    let agent = game.crowd.agent(before.id()).unwrap();
    let (from, to) = (before.point(), agent.point());
    let has = |kind| game.crowd.events().iter().any(|it| (it.agent, it.kind) == (agent.id(), kind));
    let is_sound = if before.link().is_some() || agent.link().is_some() {
        true
    } else if level::is_in_wall(to) {
        false
    } else if let Some(start) = before.position().filter(|_| has(EventKind::Displaced)) {
        let (mut path, end) = (Path::new(), old_mesh.nearest(to).ok_or("no ground")?);
        Query::new().find_path(old_mesh, start, end, &OnFoot, &mut path).unwrap();
        path.is_complete() && path.length() < 2.0 * from.distance(to) + 3.0
    } else {
        let stride = agent.settings().speed * STEP + 0.3 * agent.settings().radius;
        from.xz().distance(to.xz()) <= stride && (from.y - to.y).abs() < 1.0
    };
    is_sound.then_some(()).ok_or(format!("{:?} went from {from} to {to}", agent.id()))
}

/// Whether the agent's state is final, and agrees with a search of its own.
fn is_done(game: &Game, agent: &Agent) -> bool {
    let (mesh, filter) = game.ground_of(agent);
    let Some(Target::Point(target)) = agent.target() else { return false };
    let Some(start) = agent.position() else {
        let under = mesh.nearest_within(agent.point(), [0.05, 0.3, 0.05], filter);
        return agent.state() == State::OffMesh && under.is_none();
    };
    let (mut path, goal) = (Path::new(), mesh.nearest_within(target, mesh.snap_reach(), filter));
    if let Some(goal) = goal {
        Query::new().find_path(mesh, start, goal, filter, &mut path).unwrap();
    }
    match agent.state() {
        // Another may have the same place.
        State::Arrived => path.is_complete() && path.length() < 4.0,
        State::Unreachable => !path.is_complete(),
        _ => false,
    }
}

#[test]
fn no_agent_crosses_a_wall_and_each_arrives_or_has_no_way() {
    let (mut seen, mut failures) = (Vec::new(), Vec::new());
    for seed in seeds() {
        let mut game = Game::new(seed);
        for frame in 0..BUSY_FRAMES + QUIET_FRAMES {
            let old_meshes = game.meshes().map(NavMesh::clone);
            match frame {
                ..BUSY_FRAMES => game.meddle(),
                BUSY_FRAMES => game.load_everything(),
                LAST_ORDERS => game.repeat_finished_orders(),
                _ => {}
            }
            if frame % 400 == 399 {
                game = game.saved_and_restored();
            }
            let before: Vec<Agent> = game.crowd.agents().cloned().collect();
            game.step();
            seen.extend(game.crowd.events().iter().map(|event| event.kind));
            for agent in &before {
                let old_mesh = &old_meshes[usize::from(agent.settings().mesh)];
                if let Err(problem) = check_move(&game, old_mesh, agent) {
                    failures.push(format!("seed {seed}, frame {frame}: {problem}"));
                }
            }
            let is_due = frame > LAST_ORDERS && frame % 30 == 0;
            if is_due && game.crowd.agents().all(|agent| is_done(&game, agent)) {
                break;
            }
        }
        failures.extend(game.crowd.agents().filter(|agent| !is_done(&game, agent)).map(|agent| {
            let (id, state, point) = (agent.id(), agent.state(), agent.point());
            format!("seed {seed}: {id:?} is {state:?} at {point}, sent to {:?}", agent.target())
        }));
    }
    assert!(failures.is_empty(), "{failures:#?}");
    use EventKind::*;
    for kind in [Arrived, Unreachable, Unloaded, Displaced, OffMesh, LinkFinished] {
        assert!(seen.contains(&kind), "the games never came to {kind:?}");
    }
}

#[test]
fn a_game_that_is_saved_or_rolled_back_goes_on_bit_for_bit() {
    for seed in seeds() {
        let mut unsaved = Game::new(seed);
        let mut saved = unsaved.clone();
        for frame in 0..BUSY_FRAMES {
            if frame % 100 == 50 {
                let checkpoint = saved.clone();
                for _ in 0..10 {
                    saved.meddle();
                    saved.step();
                }
                saved = checkpoint;
            }
            unsaved.meddle();
            saved.meddle();
            // After the frame's edits, and before the crowd has seen them.
            if frame % 37 == 0 {
                saved = saved.saved_and_restored();
            }
            unsaved.step();
            saved.step();
            let bits = |agent: &Agent| (agent.point().to_array().map(f32::to_bits), agent.state());
            for (own, other) in unsaved.crowd.agents().zip(saved.crowd.agents()) {
                assert_eq!(bits(own), bits(other), "seed {seed}, frame {frame}, {:?}", own.id());
            }
            assert_eq!(unsaved.crowd.events(), saved.crowd.events(), "seed {seed}, frame {frame}");
        }
    }
}
