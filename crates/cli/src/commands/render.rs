//! `navmesh render`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use detour::{AreaFilter, Curve, CurveSettings, NavMesh, Path, Query, Vec3};
use recast::debug::View;

use super::crowd;
use crate::arguments::{self, CostArguments, CurveArguments, RadiusArguments, usage};
use crate::files;
use crate::output::{self, Output, Written};
use crate::source::SourceArguments;
use recast::picture::{MAX_SIDE, Picture, Scene, ViewDirection, replaces_level};

const EXAMPLES: &str = "\
Examples:
  navmesh render level.glb -o level.png --from 1,0,2 --to -30,4,12
  navmesh render level.nav --level level.glb -o plan.png --azimuth 0 --elevation 90 --cut 3
  navmesh render level.glb -o regions.png --stage regions";

/// Draw a level, a mesh and a path into a PNG
#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("of_path").multiple(true).requires("from")
    .args(["costs", "wall_distance", "corner_radius", "turning_radius"]))]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// The level to draw under a mesh that is baked already
    #[arg(long, value_name = "LEVEL")]
    level: Option<PathBuf>,
    /// Draw a path that starts here
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true)]
    #[arg(requires = "to")]
    from: Option<Vec3>,
    /// Where the path should end
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true)]
    #[arg(requires = "from")]
    to: Option<Vec3>,
    /// Draw the trails in a trace that `navmesh crowd` wrote, with agents at the size of its radius column
    #[arg(long, value_name = "TRACE.csv")]
    trace: Option<PathBuf>,
    /// End the trails at this step
    #[arg(long, value_name = "STEP", requires = "trace")]
    until: Option<u32>,
    /// Draw a stage of the bake instead of the mesh
    #[arg(long, value_parser = stage_parser(), conflicts_with_all = ["level", "from", "trace", "radius"])]
    stage: Option<View>,
    #[command(flatten)]
    costs: CostArguments,
    #[command(flatten)]
    size: RadiusArguments,
    #[command(flatten)]
    curve: CurveArguments,
    #[command(flatten)]
    view: ViewArguments,
    #[command(flatten)]
    source: SourceArguments,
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

fn stage_parser() -> impl TypedValueParser<Value = View> {
    let names =
        View::ALL.iter().map(|view| PossibleValue::new(view.name()).help(view.description()));
    PossibleValuesParser::new(names).try_map(|name| View::from_name(&name).ok_or("no such stage"))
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
    let mut scene = match arguments.stage {
        Some(stage) => stage_scene(&arguments.source, stage)?,
        None => mesh_scene(arguments)?,
    };
    let view = &arguments.view;
    if let Some(height) = view.cut {
        scene.cut_at(height);
    }
    let direction = ViewDirection { azimuth: view.azimuth, elevation: view.elevation };
    let picture = Picture::of(&scene, direction, view.size);
    files::write(&arguments.output, |out| Ok(picture.write_png(out)?))?;
    output.print(&Written::to(&arguments.output))
}

fn mesh_scene(arguments: &Arguments) -> Result<Scene> {
    let mut scene = Scene::default();
    let (level, mesh) = arguments.source.level_and_mesh(arguments.level.as_deref())?;
    let mesh = mesh.map(|mesh| arguments.size.applied_to(mesh)).transpose()?;
    ensure!(mesh.is_some() || arguments.from.is_none(), "there is no mesh to find the path on");
    if let Some(level) = &level {
        scene.add_level(level);
    }
    if let Some(mesh) = &mesh {
        scene.add_mesh(mesh);
        if let Some((from, to)) = arguments.from.zip(arguments.to) {
            let (filter, curve) = (arguments.costs.filter(mesh)?, arguments.curve.settings());
            scene.add_path(&path_on_ground(mesh, [from, to], &filter, curve)?);
        }
    }
    if let Some(trace) = &arguments.trace {
        let radius = mesh.as_ref().map_or(0.0, |mesh| mesh.settings().agent_radius);
        scene.add_drawing(&crowd::read_trails(trace, arguments.until)?.drawing(radius), 1.0);
    }
    Ok(scene)
}

fn stage_scene(source: &SourceArguments, stage: View) -> Result<Scene> {
    let project = source.project()?.ok_or_else(|| usage("--stage needs a level to bake"))?;
    let (settings, level) = (project.only_settings()?, project.load_level()?);
    let diagram = recast::debug::stage(&level, settings, stage)?;
    if !diagram.is_complete {
        output::warn("only part of this large level is drawn; choose it with `bounds` or --only");
    }
    let mut scene = Scene::default();
    if !replaces_level(stage) {
        scene.add_level(&level);
        scene.tolerance = settings.max_climb / 2.0;
    }
    scene.add_drawing(&diagram.drawing, 1.0);
    Ok(scene)
}

fn path_on_ground(
    mesh: &NavMesh,
    [from, to]: [Vec3; 2],
    filter: &AreaFilter,
    settings: Option<CurveSettings>,
) -> Result<Vec<Vec3>> {
    let (mut path, mut points) = (Path::default(), Vec::new());
    Query::default().find_path_between(mesh, from, to, filter, &mut path);
    if !path.is_complete() {
        output::warn(format_args!("the path is not complete: {}", path.status()));
    }
    let Some(settings) = settings else {
        path.follow_ground(mesh, &mut points)?;
        return Ok(points);
    };
    let mut curve = Curve::new();
    Query::default().find_curve(mesh, &path, filter, &settings, &mut curve)?;
    if !curve.is_complete() {
        output::warn(format_args!("the curve is not complete: {}", curve.status()));
    }
    curve.follow_ground(mesh, &mut points)?;
    Ok(points)
}
