//! Reads STL, as text or binary. Each solid of a text file is a node.
//!
//! The order of a facet's corners says which way it faces. Its normal is not read, since many
//! exporters leave it zero.

use glam::Vec3;

use super::text::{self, quoted};
use super::{Level, Scene, face};
use crate::{Error, Result};

/// A comment of 80 bytes, and the number of facets.
const HEADER_BYTES: usize = 84;
/// A normal, three corners and two spare bytes.
const FACET_BYTES: usize = 50;

impl Scene {
    /// Reads the contents of an STL file, text or binary.
    ///
    /// ```
    /// let text = "solid Floor\nfacet normal 0 1 0\nouter loop\n\
    ///             vertex 0 0 0\nvertex 0 0 9\nvertex 9 0 0\nendloop\nendfacet\nendsolid";
    /// let level = recast::Scene::from_stl(text.as_bytes())?.flatten(&Default::default())?;
    /// assert_eq!((level.triangles().len(), level.parts()[0].name()), (1, Some("Floor")));
    /// # Ok::<(), recast::Error>(())
    /// ```
    pub fn from_stl(bytes: &[u8]) -> Result<Self> {
        // A binary file may begin with "solid" too, but its count of facets has a zero byte.
        let (start, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(HEADER_BYTES)]);
        let is_solid = start.trim_start().to_ascii_lowercase().starts_with("solid");
        let has_count = bytes.get(HEADER_BYTES - 4..).and_then(<[u8]>::first_chunk).map(|count| {
            let facets = u64::from(u32::from_le_bytes(*count));
            facets * FACET_BYTES as u64 == (bytes.len() - HEADER_BYTES) as u64
        });
        if has_count != Some(true) && !start.contains('\0') && (is_solid || start.is_ascii()) {
            return read_text(&encoding_rs::UTF_8.decode(bytes).0);
        }
        read_binary(bytes).map(Self::of_mesh)
    }
}

fn read_binary(bytes: &[u8]) -> Result<Level> {
    let Some((&[.., a, b, c, d], body)) = bytes.split_first_chunk::<HEADER_BYTES>() else {
        return Err(Error::malformed("the file is too short for binary STL".into()));
    };
    let (facets, rest) = body.as_chunks::<FACET_BYTES>();
    let count = match u32::from_le_bytes([a, b, c, d]) as usize {
        // An exporter that writes to a pipe cannot go back to fill in the count.
        0 if rest.is_empty() => facets.len(),
        count => count,
    };
    let Some(facets) = facets.get(..count) else {
        return Err(Error::malformed(format!(
            "the header says {count} facets, but the file holds {}: it is cut short, is no STL, or \
             is UTF-16 without a byte-order mark",
            facets.len()
        )));
    };
    Level::check_size(3 * count, count, 1)?;
    let corners = |facet: &[u8; FACET_BYTES]| {
        let number = |index: usize| f32::from_le_bytes(facet.as_chunks().0[index]);
        [3, 6, 9].map(|first| Vec3::new(number(first), number(first + 1), number(first + 2)))
    };
    let triangles = (0..count as u32).map(|facet| [0, 1, 2].map(|corner| 3 * facet + corner));
    Level::new(facets.iter().flat_map(corners), triangles)
}

#[derive(Default)]
struct Solid<'a> {
    name: &'a str,
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    /// The corners of the loop that is being read.
    corners: Vec<u32>,
}

fn read_text(text: &str) -> Result<Scene> {
    text::check_is_text(text)?;
    let (mut scene, mut open, mut last) = (Scene::new(), None::<Solid>, 1);
    for (number, line) in text::lines(text.trim_end_matches(['\0', '\u{1a}'])) {
        let wrong = |problem: String| Error::Syntax { line: number, problem };
        let (keyword, rest) = text::split_keyword(line.trim_start_matches('\u{feff}'));
        let is = |word: &str| keyword.eq_ignore_ascii_case(word);
        last = number;
        match open.as_mut() {
            _ if keyword.is_empty() => {}
            None if is("solid") => open = Some(Solid { name: rest, ..Solid::default() }),
            None => return Err(wrong(format!("expected \"solid\", found {}", quoted(keyword)))),
            Some(solid) if is("endsolid") || (is("end") && rest.starts_with("solid")) => {
                solid.end_loop().map_err(wrong)?;
                let Solid { name, vertices, triangles, .. } = open.take().unwrap_or_default();
                scene.push_mesh(name, Level::new(vertices, triangles)?);
            }
            Some(solid) => solid.statements(line).map_err(wrong)?,
        }
    }
    let problem = match open {
        Some(_) => "the file ends before \"endsolid\": it is cut short",
        None if scene.nodes.is_empty() => "the file is empty",
        None => return Ok(scene),
    };
    Err(Error::Syntax { line: last, problem: problem.into() })
}

impl Solid<'_> {
    fn statements(&mut self, line: &str) -> Result<(), String> {
        let mut words = line.split_whitespace();
        while let Some(word) = words.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            if is("vertex") {
                let mut next = || text::number(words.next().ok_or("a vertex needs three numbers")?);
                self.corners.push(self.vertices.len() as u32);
                self.vertices.push(Vec3::new(next()?, next()?, next()?));
            } else if is("normal") || is("color") {
                words.nth(2);
            } else if is("facet") || is("endloop") {
                self.end_loop()?;
            } else if !["outer", "loop", "endfacet"].into_iter().any(is) {
                return Err(format!("{} is not a word of STL here", quoted(word)));
            }
        }
        Ok(())
    }

    fn end_loop(&mut self) -> Result<(), String> {
        match self.corners.len() {
            0 => {}
            count @ 1..3 => return Err(format!("a facet needs three vertices, and has {count}")),
            _ => face::triangulate(&self.corners, &self.vertices, &mut self.triangles)?,
        }
        self.corners.clear();
        Ok(())
    }
}
