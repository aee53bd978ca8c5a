//! `navmesh render`

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::arguments::{self, LevelArguments, usage};
use crate::files;
use crate::output::{self, Output};
use crate::picture::{Bearing, MAX_SIDE, Picture, Scene};

const EXAMPLES: &str = "\
Examples:
  navmesh render level.glb -o level.png";

/// Draw a level, a mesh and a path into a PNG
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A level or a mesh
    file: PathBuf,
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    #[command(flatten)]
    view: ViewArguments,
    #[command(flatten)]
    level: LevelArguments,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "View")]
struct ViewArguments {
    /// The picture's size in pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1600x1000", value_parser = size)]
    size: [usize; 2],
    /// Where to look from, round the up axis: 0 is from +Z, 90 from +X
    #[arg(long, value_name = "DEGREES", default_value_t = 30.0)]
    #[arg(value_parser = arguments::number, allow_negative_numbers = true)]
    azimuth: f32,
    /// How far above the horizon to look from: 90 gives a plan
    #[arg(long, value_name = "DEGREES", default_value_t = 38.0)]
    #[arg(value_parser = arguments::number, allow_negative_numbers = true)]
    elevation: f32,
    /// Take away everything above this height, to show the storeys under it
    #[arg(long, value_name = "Y", value_parser = arguments::number, allow_negative_numbers = true)]
    cut: Option<f32>,
}

fn size(text: &str) -> Result<[usize; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let size = text.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or(format!("a size looks like 1600x1000, with sides from 1 to {MAX_SIDE}"))
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<()> {
    if files::extension(&arguments.output) != "png" {
        return Err(usage("the picture's name must end in .png"));
    }
    let view = &arguments.view;
    let mut scene = Scene::default();
    scene.add_level(&arguments.level.load(&[&arguments.file])?);
    if let Some(height) = view.cut {
        scene.cut_at(height);
    }
    let bearing = Bearing { azimuth: view.azimuth, elevation: view.elevation };
    let picture = Picture::of(&scene, bearing, view.size);
    output::write_file(&arguments.output, |out| Ok(picture.write_png(out)?))?;
    let [width, height] = view.size;
    output.print(&Written { output: arguments.output.display().to_string(), width, height })
}

#[derive(Serialize)]
struct Written {
    output: String,
    width: usize,
    height: usize,
}

impl fmt::Display for Written {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "wrote {} ({}x{})", self.output, self.width, self.height)
    }
}
