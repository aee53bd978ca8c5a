//! `navmesh import`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use detour::{Conversion, Error, MeshBuilder, MeshSettings, Vec3};
use recast::{LevelSettings, ObjFaces, Scene};

use crate::arguments::{self, LevelArguments};
use crate::files::{self, SaveArguments};
use crate::output::Output;
use crate::project::Project;

const EXAMPLES: &str = "\
Examples:
  navmesh import walkable.obj -o level.nav
  navmesh import scene.glb --only NavMesh -o level.nav";

/// Turn an artist's polygons into a mesh as they are, without voxels
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The walkable faces, as .obj, .gltf, .glb, .ply or .stl
    polygons: PathBuf,
    /// The mesh to write
    #[arg(short, long, value_name = "MESH")]
    output: PathBuf,
    /// How near a vertex must be to another, or to an edge, to join it [default: 0.001]
    #[arg(long, value_name = "N", value_parser = arguments::positive)]
    weld_distance: Option<f32>,
    #[command(flatten)]
    level: LevelArguments,
    #[command(flatten)]
    save: SaveArguments,
}

/// Faces in the mesh's coordinates, each with the words by which its artist can find it.
struct Faces {
    vertices: Vec<Vec3>,
    faces: Vec<(Vec<u32>, String)>,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<()> {
    let path = &arguments.polygons;
    let format = arguments.save.format(&arguments.output)?;
    files::keep_inputs(Scene::external_files(path)?.iter().chain([path]), &arguments.output)?;
    let mut level_settings = LevelSettings::default();
    arguments.level.apply(&mut level_settings);
    let mut settings = MeshSettings::default();
    settings.conversion = Conversion::new(level_settings.up, level_settings.scale);

    // Only a whole OBJ keeps its faces as drawn; a scene is flattened to triangles.
    let Faces { vertices, faces } =
        if files::extension(path) == "obj" && !arguments.level.selects_nodes() {
            obj_faces(path, settings.conversion)?
        } else {
            triangles(arguments)?
        };
    let mut builder = MeshBuilder::new(settings);
    if let Some(distance) = arguments.weld_distance {
        builder.set_weld_distance(distance);
    }
    for vertex in vertices {
        builder.add_vertex(vertex);
    }
    for (corners, _) in &faces {
        builder.add_face(corners, 0, 1);
    }
    let name = |face: u32| &faces[face as usize].1;
    let mesh = builder.build().map_err(|error| match error {
        Error::Face { face, problem, .. } => anyhow!("{} {problem}", name(face)),
        Error::Overlap { faces: [a, b], edge: [from, to], .. } => {
            anyhow!("{} and {} overlap along the edge from {from} to {to}", name(a), name(b))
        }
        other => other.into(),
    });
    let mesh = mesh.with_context(|| path.display().to_string())?;
    ensure!(mesh.polygon_count() > 0, "{} has no faces with any area", path.display());
    format.save(&mesh, &arguments.output)?;
    output.print(&mesh.summary())
}

fn obj_faces(path: &Path, conversion: Conversion) -> Result<Faces> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let file = ObjFaces::from_bytes(&bytes).with_context(|| path.display().to_string())?;
    let face =
        |(line, corners): (_, &[u32])| (corners.to_vec(), format!("the face on line {line}"));
    Ok(Faces {
        vertices: file.vertices().iter().map(|&vertex| conversion.to_mesh(vertex)).collect(),
        faces: file.faces().map(face).collect(),
    })
}

fn triangles(arguments: &Arguments) -> Result<Faces> {
    let level = Project::open(&[&arguments.polygons], &arguments.level, &Default::default())?
        .load_level()?;
    let mut faces = Vec::new();
    for part in level.parts() {
        let node = part.name().unwrap_or("an unnamed node");
        let numbered = (1..).zip(&level.triangles()[part.triangles()]);
        faces.extend(
            numbered.map(|(number, corners)| {
                (corners.to_vec(), format!("triangle {number} of {node}"))
            }),
        );
    }
    Ok(Faces { vertices: level.vertices().to_vec(), faces })
}
