//! A drawing with what its colours mean.

use detour::Vec3;
use detour::debug::{Colour, Drawing};

/// Lines and triangles, and their legend.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagram {
    /// The geometry. Ground lies at its true height, so lift it or bias its depth.
    pub drawing: Drawing,
    /// What the colours mean.
    pub legend: Vec<Key>,
    /// False if tiles were left out to keep within the [`Scope`](super::Scope)'s budget.
    pub is_complete: bool,
}

/// One entry of a legend.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Key {
    /// What the colour stands for.
    pub label: String,
    /// The colour, or a few samples where each thing has a colour of its own.
    pub colours: Vec<Colour>,
    /// Whether it is the colour of lines, and not of triangles.
    pub is_line: bool,
}

impl Diagram {
    pub(super) fn new(legend: Vec<Key>) -> Self {
        Self { drawing: Drawing::default(), legend, is_complete: true }
    }
}

impl Key {
    pub(super) fn fill(label: impl Into<String>, colour: Colour) -> Self {
        Self { label: label.into(), colours: vec![colour], is_line: false }
    }

    pub(super) fn line(label: impl Into<String>, colour: Colour) -> Self {
        Self { is_line: true, ..Self::fill(label, colour) }
    }

    pub(super) fn assorted(label: impl Into<String>) -> Self {
        let colours = (0..4).map(detour::debug::palette).collect();
        Self { label: label.into(), colours, is_line: false }
    }
}

/// Fills a convex outline.
pub(super) fn fill(drawing: &mut Drawing, corners: &[Vec3], colour: Colour) {
    for pair in corners.get(1..).unwrap_or_default().windows(2) {
        drawing.triangle([corners[0], pair[0], pair[1]], colour);
    }
}

/// Draws a closed outline.
pub(super) fn ring(drawing: &mut Drawing, corners: &[Vec3], colour: Colour) {
    for (&start, &end) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        drawing.line(start, end, colour);
    }
}
