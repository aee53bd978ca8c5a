//! The crowd, through its public interface, on meshes made by hand.

mod control;
mod curves;
mod determinism;
mod edits;
mod formats;
mod goals;
mod links;
mod meetings;
mod orders;
mod planning;
mod saving;
mod scene;
mod sizes;
mod stretches;
