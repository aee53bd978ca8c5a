//! The surface as Wavefront OBJ.

use std::fmt::{self, Write};

use super::triangles::by_area;
use crate::NavMesh;

impl NavMesh {
    /// The [surface](Self::to_triangles) as the text of an OBJ file. Each area is an object with a
    /// material, both named after it.
    pub fn to_obj(&self) -> String {
        let mut text = String::new();
        // A string takes whatever is written to it.
        let _ = write(self, &mut text);
        text
    }
}

fn write(mesh: &NavMesh, out: &mut String) -> fmt::Result {
    let mut first = 1;
    for (area, part) in by_area(mesh) {
        let name = mesh.settings().area_name(area).replace(char::is_whitespace, "_");
        writeln!(out, "o {name}\nusemtl {name}")?;
        for vertex in &part.vertices {
            writeln!(out, "v {} {} {}", vertex.x, vertex.y, vertex.z)?;
        }
        for [a, b, c] in part.triangles {
            writeln!(out, "f {} {} {}", first + a, first + b, first + c)?;
        }
        first += part.vertices.len() as u32;
    }
    Ok(())
}
