//! The crowd, through its public interface, on meshes made by hand.

mod areas;
mod control;
mod curves;
mod determinism;
mod edits;
mod formations;
mod formats;
mod goals;
mod group_games;
mod group_ways;
mod headings;
mod links;
mod mass;
mod meetings;
mod moving_ground;
mod orders;
mod planning;
mod saving;
mod scene;
mod sizes;
mod stretches;
mod surrounding;
mod vehicles;
mod wide_links;
