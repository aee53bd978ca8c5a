//! The flags that shape a path into a curve.

use detour::{CurveSettings, Vec3};

use super::{point, positive};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Natural paths")]
pub(crate) struct CurveArguments {
    /// Keep this far from the mesh's walls, or to the middle where it is narrow
    #[arg(long, value_name = "DISTANCE", value_parser = positive)]
    wall_distance: Option<f32>,
    /// Round corners with this radius, or the largest that fits
    #[arg(long, value_name = "RADIUS", value_parser = positive)]
    corner_radius: Option<f32>,
    /// Never turn more tightly than this
    #[arg(long, value_name = "RADIUS", value_parser = positive)]
    turning_radius: Option<f32>,
    /// The direction in which the vehicle faces at the start [default: any]
    #[arg(long, value_name = "X,Y,Z", value_parser = heading, allow_hyphen_values = true)]
    #[arg(requires = "turning_radius")]
    heading: Option<Vec3>,
    /// Let the vehicle drive backwards
    #[arg(long, requires = "turning_radius")]
    reverse: bool,
    /// The most poses to try for the vehicle
    #[arg(long, value_name = "N", requires = "turning_radius")]
    #[arg(default_value_t = CurveSettings::default().budget)]
    turning_budget: usize,
}

fn heading(text: &str) -> Result<Vec3, String> {
    let heading = point(text)?.with_y(0.0);
    if heading == Vec3::ZERO { Err("a heading needs an X or a Z".into()) } else { Ok(heading) }
}

impl CurveArguments {
    /// The settings, if a curve is asked for.
    pub(crate) fn settings(&self) -> Option<CurveSettings> {
        self.wall_distance.or(self.corner_radius).or(self.turning_radius)?;
        let heading = self.heading.unwrap_or_default();
        let mut settings = CurveSettings::default()
            .with_wall_distance(self.wall_distance.unwrap_or(0.0))
            .with_corner_radius(self.corner_radius.unwrap_or(0.0))
            .with_turning_radius(self.turning_radius.unwrap_or(0.0), heading);
        (settings.may_reverse, settings.budget) = (self.reverse, self.turning_budget);
        Some(settings)
    }
}
