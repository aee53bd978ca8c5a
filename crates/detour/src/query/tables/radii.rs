//! The meshes for wider agents that a mesh keeps, and how they follow its edits.

use std::any::Any;
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use crate::inset::Inset;
use crate::mesh::AttachedTables;
use crate::{Error, NavMesh};

/// The most radii that a mesh keeps.
const MOST_RADII: usize = 16;
/// The greatest radius, in tiles. The work grows with its square.
const WIDEST: f32 = 4.0;

/// An inset that is brought up to date when it is first needed, so that many edits share the work.
#[derive(Debug)]
struct Kept {
    earlier: Inset,
    current: OnceLock<Inset>,
}

impl Kept {
    fn new(earlier: Inset) -> Self {
        Self { earlier, current: OnceLock::new() }
    }

    fn latest(&self) -> &Inset {
        self.current.get().unwrap_or(&self.earlier)
    }

    fn get(&self, source: &NavMesh) -> &NavMesh {
        let update = || {
            let mut inset = self.earlier.clone();
            inset.follow(source);
            match [source.has_tables(), inset.mesh.has_tables()] {
                [true, false] => inset.mesh.build_tables(),
                [true, true] => _ = inset.mesh.repair_tables(usize::MAX),
                [false, _] => inset.mesh.drop_tables(),
            }
            inset
        };
        &self.current.get_or_init(update).mesh
    }
}

/// By rising radius.
#[derive(Debug)]
struct Radii(Vec<Kept>);

impl AttachedTables for Radii {
    fn after_edit(&self) -> Arc<dyn AttachedTables> {
        Arc::new(Self(self.0.iter().map(|kept| Kept::new(kept.latest().clone())).collect()))
    }
}

impl NavMesh {
    /// The mesh as an agent of a larger radius finds it: without the ground that lies too near a
    /// wall, and without the links whose [`max_radius`](crate::Link::max_radius) is less. Every
    /// query works on the result. Links keep their ids there, and polygons have their own.
    ///
    /// This is a look-up for the mesh's own radius, for any less, and for those given to
    /// [`set_radii`](Self::set_radii). Any other takes a pass over the whole mesh, and gives a
    /// mesh without tables that is yours to keep.
    ///
    /// ```
    /// # let mut builder = detour::MeshBuilder::new(Default::default());
    /// # let outline = [[0., 0.], [30., 0.], [30., 3.], [9., 3.], [9., 9.], [0., 9.]];
    /// # let corners = outline.map(|[x, z]| builder.add_vertex([x, 0., z]));
    /// # builder.add_face(&corners, 0, 1);
    /// # let mut mesh = builder.build()?;
    /// let (hall, passage) = ([4.0, 0.0, 4.0], [25.0, 0.0, 1.5]);
    /// mesh.set_radii(&[1.0, 3.0])?;
    /// assert!(mesh.for_radius(1.0)?.find_path(hall, passage).is_complete());
    /// assert!(!mesh.for_radius(3.0)?.find_path(hall, passage).is_complete());
    /// # Ok::<(), detour::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the radius is negative, or wider than four tiles.
    #[doc(alias("clearance", "agent size", "erode", "offset", "inset"))]
    pub fn for_radius(&self, radius: f32) -> Result<Cow<'_, Self>, Error> {
        self.check_agent_radius(radius)?;
        if radius <= self.settings().agent_radius {
            return Ok(Cow::Borrowed(self));
        } else if let Some(kept) = self.kept_for(radius) {
            return Ok(Cow::Borrowed(kept.get(self)));
        }
        let mut inset = Inset::new(self, radius)?;
        inset.follow(self);
        Ok(Cow::Owned(inset.mesh))
    }

    /// Names the larger radii for which the mesh keeps the results of
    /// [`for_radius`](Self::for_radius), in place of any named before. They follow each edit by
    /// redoing the tiles near it, and have tables if the mesh has. Clones share them.
    ///
    /// # Errors
    /// If there are over 16, or one is negative or wider than four tiles.
    pub fn set_radii(&mut self, radii: &[f32]) -> Result<(), Error> {
        radii.iter().try_for_each(|&radius| self.check_agent_radius(radius))?;
        let mut radii = radii.to_vec();
        radii.retain(|&radius| radius > self.settings().agent_radius);
        radii.sort_by(f32::total_cmp);
        radii.dedup();
        Error::require(radii.len() <= MOST_RADII, "the number of radii", "16 at most")?;
        let inset = |radius: f32| match self.kept_for(radius) {
            Some(kept) => Ok(Kept::new(kept.latest().clone())),
            None => Inset::new(self, radius).map(Kept::new),
        };
        let kept: Vec<Kept> = radii.into_iter().map(inset).collect::<Result<_, _>>()?;
        self.insets = (!kept.is_empty()).then(|| Arc::new(Radii(kept)) as _);
        self.update_insets();
        Ok(())
    }

    /// The radii of [`set_radii`](Self::set_radii) that exceed the mesh's own, from the least up.
    pub fn radii(&self) -> impl ExactSizeIterator<Item = f32> + Clone {
        self.kept().iter().map(|kept| kept.earlier.radius())
    }

    pub(super) fn update_insets(&self) {
        self.kept().iter().for_each(|kept| _ = kept.get(self));
    }

    pub(super) fn inset_table_bytes(&self) -> usize {
        self.kept().iter().map(|kept| kept.latest().mesh.table_bytes()).sum()
    }

    fn kept(&self) -> &[Kept] {
        let radii = self.insets.as_deref().and_then(|any| (any as &dyn Any).downcast_ref());
        radii.map_or(&[], |Radii(kept)| kept)
    }

    fn kept_for(&self, radius: f32) -> Option<&Kept> {
        self.kept().iter().find(|kept| kept.earlier.radius() == radius)
    }

    fn check_agent_radius(&self, radius: f32) -> Result<(), Error> {
        let settings = self.settings();
        let widest = settings.agent_radius + WIDEST * settings.tile_width.min(settings.tile_depth);
        Error::require(
            (0.0..=widest).contains(&radius),
            "an agent's radius",
            "from 0 to four tiles",
        )
    }
}
