//! What an export to Detour's format returns, and what it could not keep.

use std::fmt;

/// Bytes for C++ Detour, and what is missing from them.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct DetourExport {
    /// The tile or the tile set.
    pub bytes: Vec<u8>,
    /// One for each kind of loss.
    pub warnings: Vec<ExportWarning>,
}

/// Something that Detour's format cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportLoss {
    /// Flags above the lowest 16 are cleared.
    Flags,
    /// An area above 63 becomes 63.
    Area,
    /// A polygon whose detail has over 255 vertices or triangles loses it.
    Detail,
    /// An edge meets over four polygons across a tile's border, and Detour joins only four.
    Portals,
    /// A column has over 32 layers, and Detour sees only 32.
    Layers,
    /// A tile's ground lies outside its column, where Detour does not look for it.
    Overhang,
    /// A link that reaches past the next column of tiles, or starts on no tile, is left out.
    Link,
    /// A link's fixed cost is dropped.
    LinkCost,
    /// A link's user id is cut to 32 bits.
    LinkUserId,
    /// The names and costs of areas are dropped.
    AreaKinds,
    /// The conversion from the source level's coordinates is dropped.
    Conversion,
    /// Overrides become plain flags and areas.
    Overrides,
    /// A wide link becomes a row of links between points.
    LinkWidth,
}

/// One kind of loss in a [`DetourExport`]. It displays as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExportWarning {
    /// What is lost.
    pub loss: ExportLoss,
    /// In how many places.
    pub count: usize,
    /// The first of them.
    pub first: String,
}

impl fmt::Display for ExportWarning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.loss {
            ExportLoss::Flags => "Detour has 16 flags, so higher ones are cleared",
            ExportLoss::Area => "Detour has 64 areas, so higher ones become 63",
            ExportLoss::Detail => "detail of over 255 vertices or triangles is dropped",
            ExportLoss::Portals => "Detour joins a tile's edge to only four polygons beyond it",
            ExportLoss::Layers => "Detour sees only 32 layers of a column",
            ExportLoss::Overhang => "Detour does not find ground outside its tile's column",
            ExportLoss::Link => {
                "links must start on a tile and end within the next, or are left out"
            }
            ExportLoss::LinkCost => {
                "Detour prices a link by its length, so fixed costs are dropped"
            }
            ExportLoss::LinkUserId => "the user ids of links are cut to 32 bits",
            ExportLoss::AreaKinds => "the names and costs of areas are dropped",
            ExportLoss::Conversion => "the source level's up axis and scale are dropped",
            ExportLoss::Overrides => "overrides become plain flags and areas",
            ExportLoss::LinkWidth => "wide links become rows of links between points",
        };
        write!(formatter, "{what}: {}", self.first)?;
        if self.count > 1 {
            write!(formatter, " and {} more", self.count - 1)?;
        }
        Ok(())
    }
}
