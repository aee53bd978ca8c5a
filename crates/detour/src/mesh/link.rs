//! What an off-mesh link is, apart from any mesh.

use glam::Vec3;

use super::builder::in_range;
use super::fingerprint::Fingerprint;
use crate::{Error, plan};

/// A way between two places that is not a walk: a jump, a ladder, a lift or a teleporter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "dtOffMeshConnection", alias = "off-mesh connection")]
pub struct Link {
    /// Where it is entered. For a [wide](Self::wide) link, the middle of that edge.
    pub start: Vec3,
    /// Where it is left, likewise.
    pub end: Vec3,
    /// How far to the side each end looks for ground. Up and down it looks this far or a climb,
    /// whichever is more.
    pub radius: f32,
    /// Whether it can also be taken from `end` to `start`.
    pub two_way: bool,
    /// What taking it costs. Without one, its length counts, at the cost of its area.
    pub cost: Option<f32>,
    /// Its area, for filters.
    pub area: u8,
    /// Its flags, for filters. With none it is closed.
    pub flags: u32,
    /// Yours to use.
    pub user_id: u64,
    /// The radius of the widest agent that may take it: see [`NavMesh::for_radius`](crate::NavMesh::for_radius).
    pub max_radius: Option<f32>,
    pub(crate) edges: Option<[[Vec3; 2]; 2]>,
}

impl Default for Link {
    fn default() -> Self {
        Self::new(Vec3::ZERO, Vec3::ZERO)
    }
}

impl Link {
    /// A two-way link with radius 1, area 0 and flags 1, that costs its length.
    pub fn new(start: impl Into<Vec3>, end: impl Into<Vec3>) -> Self {
        let (start, end) = (start.into(), end.into());
        let (radius, two_way, cost, max_radius, edges) = (1.0, true, None, None, None);
        Self { start, end, radius, two_way, cost, area: 0, flags: 1, user_id: 0, max_radius, edges }
    }

    /// The same from edge to edge, for a ledge, a low wall or a gap. Each edge is given by its two
    /// ends, and may span many polygons and tiles.
    ///
    /// It is crossed from any point of one edge to the point as far along the other, wherever both
    /// have ground within the [`radius`](Self::radius). If the edges run opposite ways, the second
    /// is turned round.
    ///
    /// ```
    /// # let mut builder = detour::MeshBuilder::new(Default::default());
    /// # for (y, z) in [(3., 0.), (0., 6.)] {
    /// #     let corners = [[0., 0.], [0., 4.], [20., 4.], [20., 0.]].map(|[x, dz]| builder.add_vertex([x, y, z + dz]));
    /// #     builder.add_face(&corners, 0, 1);
    /// # }
    /// # let mut mesh = builder.build()?;
    /// let top = [[0.0, 3.0, 4.0], [20.0, 3.0, 4.0]];
    /// let foot = [[0.0, 0.0, 6.0], [20.0, 0.0, 6.0]];
    /// mesh.add_link(detour::Link::wide(top, foot).one_way())?;
    ///
    /// let path = mesh.find_path([3.0, 3.0, 1.0], [7.0, 0.0, 9.0]);
    /// assert!((path.links()[0].entry.point.x - 5.0).abs() < 0.01);
    /// # Ok::<(), detour::Error>(())
    /// ```
    #[doc(alias = "NavMeshLink", alias = "segment link")]
    pub fn wide(start_edge: [impl Into<Vec3>; 2], end_edge: [impl Into<Vec3>; 2]) -> Self {
        let ([a, b], [c, d]) = (start_edge.map(Into::into), end_edge.map(Into::into));
        let end_edge = if plan::dot(b - a, d - c) < 0.0 { [d, c] } else { [c, d] };
        Self::default().with_edges([[a, b], end_edge])
    }

    /// The edges at the start and the end of a [wide](Self::wide) link.
    pub fn edges(&self) -> Option<[[Vec3; 2]; 2]> {
        self.edges
    }

    pub(crate) fn with_edges(self, edges: [[Vec3; 2]; 2]) -> Self {
        let [start, end] = edges.map(|[first, last]| first.midpoint(last));
        Self { start, end, edges: Some(edges), ..self }
    }

    /// Its start and its end at a share of its width.
    pub(crate) fn points_at(&self, share: f32) -> [Vec3; 2] {
        let at = |[first, last]: [Vec3; 2]| first.lerp(last, share);
        self.edges.map_or([self.start, self.end], |edges| edges.map(at))
    }

    /// Its start and its end at even steps across its width, from side to side.
    pub(crate) fn row(&self, greatest_step: f32) -> impl Iterator<Item = [Vec3; 2]> {
        let steps = (self.width() / greatest_step).ceil();
        (0..=steps as u32).map(move |step| self.points_at(step as f32 / steps.max(1.0)))
    }

    /// The length of its longer edge, seen from above.
    pub(crate) fn width(&self) -> f32 {
        let lengths = self.edges.iter().flatten().map(|&[first, last]| plan::distance(first, last));
        lengths.fold(0.0, f32::max)
    }

    /// Whether it may be taken from its start (0) or its end (1).
    #[inline]
    pub(crate) fn is_open_from(&self, end: u8) -> bool {
        self.flags != 0 && (end == 0 || self.two_way)
    }

    /// The same link, from `start` to `end` only.
    #[must_use]
    pub fn one_way(self) -> Self {
        Self { two_way: false, ..self }
    }

    /// The same link at a fixed cost.
    #[must_use]
    pub fn with_cost(self, cost: f32) -> Self {
        Self { cost: Some(cost), ..self }
    }

    /// The same link with other flags.
    #[must_use]
    pub fn with_flags(self, flags: u32) -> Self {
        Self { flags, ..self }
    }

    /// The same link in another area.
    #[must_use]
    pub fn with_area(self, area: u8) -> Self {
        Self { area, ..self }
    }

    /// The same link, looking this far for ground.
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// The same link with an id of your own.
    #[must_use]
    pub fn with_user_id(self, user_id: u64) -> Self {
        Self { user_id, ..self }
    }

    /// The same link, for agents of up to this radius.
    #[must_use]
    pub fn with_max_radius(self, radius: f32) -> Self {
        Self { max_radius: Some(radius), ..self }
    }

    /// Checks the link as [`NavMesh::add_link`](crate::NavMesh::add_link) does.
    ///
    /// # Errors
    /// Names a field that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        let is_size = |value: f32| value.is_finite() && value >= 0.0;
        if let Some(edges) = self.edges {
            let are_in_range = edges.into_iter().flatten().all(in_range);
            Error::require(are_in_range, "a link's edges", "finite and within 1e9 of the origin")?;
            let middles = self.with_edges(edges);
            Error::require(
                [self.start, self.end] == [middles.start, middles.end],
                "a wide link's start and end",
                "the middles of its edges: to move it, make it anew",
            )?;
        }
        Error::require(
            in_range(self.start),
            "a link's start",
            "finite and within 1e9 of the origin",
        )?;
        Error::require(in_range(self.end), "a link's end", "finite and within 1e9 of the origin")?;
        Error::require(is_size(self.radius), "a link's radius", "finite and not negative")?;
        Error::require(
            self.max_radius.is_none_or(is_size),
            "a link's max_radius",
            "finite and not negative",
        )?;
        Error::require(self.cost.is_none_or(is_size), "a link's cost", "finite and not negative")
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        let Self { start, end, radius, two_way, cost, area, flags, user_id, max_radius, edges } =
            *self;
        let print = Fingerprint(user_id)
            .with_point(start, radius.to_bits())
            .with_point(end, flags)
            .with_pair([two_way.into(), area.into()])
            .with_option(cost.map(f32::to_bits));
        let print = max_radius.map_or(print, |most| print.with(most.to_bits().into()));
        edges.iter().flatten().flatten().fold(print, |print, &point| print.with_point(point, 0))
    }
}
