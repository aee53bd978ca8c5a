//! Reads Wavefront OBJ: positions, faces, and the names of objects, groups and materials.
//!
//! Each object is a node and each group a node below it. Faces are cut into triangles only once
//! the file has been read, because one may use vertices that come after it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, Vec3};

use super::renumber::Renumbering;
use super::text::{self, quoted};
use super::{Level, Scene, face};
use crate::{Error, Result};

/// The statements of the format that hold nothing for a navigation mesh.
const SKIPPED: &str = "vt vn vp s l p mtllib maplib usemap cstype deg bmat step curv curv2 surf parm \
    trim hole scrv sp end con mg bevel c_interp d_interp lod shadow_obj trace_obj ctech stech";

impl Scene {
    /// Reads the contents of an OBJ file. Material libraries are not needed.
    ///
    /// ```
    /// let scene = recast::Scene::from_obj(b"o Floor\nv 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4")?;
    /// let level = scene.flatten(&Default::default())?;
    /// assert_eq!((level.triangles().len(), level.parts()[0].name()), (2, Some("Floor")));
    /// # Ok::<(), recast::Error>(())
    /// ```
    #[doc(alias = "rcMeshLoaderObj")]
    pub fn from_obj(bytes: &[u8]) -> Result<Self> {
        Reader::read(bytes)?.into_scene()
    }
}

/// Comments and `mtllib` do not continue: exporters end them with the backslash of a folder.
/// Nor does a name that ends in one, which in Shift JIS, GBK and Big5 may be half of a letter.
fn is_continued(keyword: &str, line: &str) -> bool {
    let Some(before) = line.strip_suffix('\\') else { return false };
    let takes_name = || {
        ["o", "g", "usemtl", "usemap", "maplib"]
            .iter()
            .any(|known| keyword.eq_ignore_ascii_case(known))
    };
    !line.contains('#')
        && !keyword.starts_with("mtllib")
        && (before.ends_with([' ', '\t']) || !takes_name())
}

/// The faces of an OBJ file as they are written, not cut into triangles. This suits a navigation
/// mesh that was modelled by hand.
#[derive(Clone, Debug)]
pub struct ObjFaces {
    vertices: Vec<Vec3>,
    corners: Vec<u32>,
    faces: Vec<Face>,
}

impl ObjFaces {
    /// Reads the contents of an OBJ file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Reader { vertices, corners, faces, .. } = Reader::read(bytes)?;
        Ok(Self { vertices, corners, faces })
    }

    /// Every vertex, in the file's order and coordinates.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// Each face's line in the file, and its three or more corners as indices into the vertices.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = (usize, &[u32])> {
        self.faces.iter().map(|face| (face.line, &self.corners[face.corners.clone()]))
    }
}

#[derive(Clone, Debug)]
struct Face {
    /// A range in the list of all corners.
    corners: Range<usize>,
    line: usize,
}

/// Consecutive faces with one node and one material.
struct Run {
    first_face: usize,
    node: usize,
    material: Option<Arc<str>>,
}

#[derive(Default)]
struct Reader {
    scene: Scene,
    vertices: Vec<Vec3>,
    corners: Vec<u32>,
    faces: Vec<Face>,
    runs: Vec<Run>,
    /// Nodes by parent and name, since a file may return to a group.
    nodes: BTreeMap<(Option<usize>, String), usize>,
    object: Option<usize>,
    group: Option<usize>,
    material: Option<Arc<str>>,
    /// The error for the first unknown statement, in case the file is no OBJ at all.
    unknown: Option<Error>,
}

impl Reader {
    fn read(bytes: &[u8]) -> Result<Self> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        text::check_is_text(&text)?;
        let mut reader = Self::default();
        let mut lines = text::lines(text.trim_end_matches(['\0', '\u{1a}']));
        let mut joined = String::new();
        while let Some((number, mut line)) = lines.next() {
            if reader.plain_statement(line, number).is_some() {
                continue;
            }
            let keyword = if line.ends_with('\\') { text::split_keyword(line).0 } else { "" };
            if is_continued(keyword, line) {
                joined.clear();
                while is_continued(keyword, line) {
                    joined.extend([&line[..line.len() - 1], " "]);
                    line = lines.next().map_or("", |(_, next)| next);
                }
                joined.push_str(line);
                line = joined.trim();
            }
            reader
                .statement(line, number)
                .map_err(|problem| Error::Syntax { line: number, problem })?;
        }
        if let Some(error) = reader.unknown.take().filter(|_| reader.vertices.is_empty()) {
            return Err(error);
        }
        reader.check_indices()?;
        Ok(reader)
    }

    fn check_indices(&self) -> Result<()> {
        let count = self.vertices.len();
        let Some(place) = self.corners.iter().position(|&index| index as usize >= count) else {
            return Ok(());
        };
        let line = self.faces[self.faces.partition_point(|face| face.corners.end <= place)].line;
        let problem = format!(
            "a face uses vertex {}, but the file has only {count} vertices",
            self.corners[place] + 1
        );
        Err(Error::Syntax { line, problem })
    }

    /// A quick way through the vertices and triangles that make up most of a file. Anything unusual
    /// or wrong gives `None`, and changes nothing.
    fn plain_statement(&mut self, line: &str, number: usize) -> Option<()> {
        match line.as_bytes() {
            [b'v', b' ', ..] => {
                let mut words = line[2..].split_ascii_whitespace();
                let mut next = || words.next()?.parse().ok();
                let vertex = Vec3::new(next()?, next()?, next()?);
                (vertex.is_finite() && !line.ends_with('\\')).then(|| self.vertices.push(vertex))
            }
            [b'f', rest @ ..] => {
                let (a, rest) = plain_corner(rest)?;
                let (b, rest) = plain_corner(rest)?;
                let (c, _) = plain_corner(rest).filter(|(_, rest)| rest.is_empty())?;
                self.corners.extend([a, b, c]);
                self.end_face(self.corners.len() - 3, number);
                Some(())
            }
            _ => None,
        }
    }

    fn statement(&mut self, line: &str, number: usize) -> Result<(), String> {
        let (keyword, rest) = text::split_keyword(line.trim_start_matches('\u{feff}'));
        match keyword {
            "v" | "V" => self.vertex(rest)?,
            "f" | "F" | "fo" => self.face(rest, number)?,
            "o" | "O" => (self.object, self.group) = (Some(self.node(None, name(rest))), None),
            "g" | "G" => {
                let group = self.node(self.object, name(rest));
                (self.group, self.scene.nodes[group].is_list) = (Some(group), true);
            }
            "usemtl" | "USEMTL" => self.material = (!rest.is_empty()).then(|| name(rest).into()),
            "" | "vt" | "vn" => {}
            _ if keyword.starts_with('#') => {}
            _ if is_misspelt_geometry(keyword) => {
                return Err(format!(
                    "{} is not an OBJ statement; put spaces between the words",
                    quoted(keyword)
                ));
            }
            _ if self.unknown.is_some() || SKIPPED.split(' ').any(|known| known == keyword) => {}
            _ => {
                let problem = format!(
                    "{} is not an OBJ statement, and the file has no vertices",
                    quoted(keyword)
                );
                self.unknown = Some(Error::Syntax { line: number, problem });
            }
        }
        Ok(())
    }

    fn vertex(&mut self, rest: &str) -> Result<(), String> {
        let mut words = text::without_comment(rest).split_whitespace();
        let mut next = || text::number(words.next().ok_or("a vertex needs three numbers")?);
        self.vertices.push(Vec3::new(next()?, next()?, next()?));
        Ok(())
    }

    fn face(&mut self, rest: &str, line: usize) -> Result<(), String> {
        let start = self.corners.len();
        for word in text::without_comment(rest).split_whitespace() {
            let index = self.vertex_index(word)?;
            self.corners.push(index);
        }
        // Some exporters write loose edges as faces of two corners.
        if self.corners.len() - start < 3 {
            self.corners.truncate(start);
        } else {
            self.end_face(start, line);
        }
        Ok(())
    }

    /// Makes a face of the corners from `start` on.
    fn end_face(&mut self, start: usize, line: usize) {
        let node = self.group.or(self.object).unwrap_or_else(|| self.node(None, ""));
        self.group = Some(node);
        if !self.runs.last().is_some_and(|run| run.node == node && run.material == self.material) {
            self.runs.push(Run {
                first_face: self.faces.len(),
                node,
                material: self.material.clone(),
            });
        }
        self.faces.push(Face { corners: start..self.corners.len(), line });
    }

    fn vertex_index(&self, word: &str) -> Result<u32, String> {
        let digits = &word[..word.bytes().position(|byte| byte == b'/').unwrap_or(word.len())];
        let written: i32 =
            digits.parse().map_err(|_| format!("{} is not a vertex number", quoted(word)))?;
        let count = self.vertices.len();
        match written {
            0 => Err("a face uses vertex 0, but vertices are counted from 1".into()),
            1.. => Ok(written as u32 - 1),
            _ => u32::try_from(count as i64 + i64::from(written)).map_err(|_| {
                format!("a face uses vertex {written}, but only {count} vertices come before it")
            }),
        }
    }

    fn node(&mut self, parent: Option<usize>, name: &str) -> usize {
        let entry = self.nodes.entry((parent, name.to_owned()));
        *entry.or_insert_with(|| self.scene.push_node(parent, name, DAffine3::IDENTITY))
    }

    fn into_scene(mut self) -> Result<Scene> {
        Level::check_size(
            self.vertices.len(),
            self.corners.len() - 2 * self.faces.len(),
            self.runs.len(),
        )?;
        let mut renumbering = Renumbering::default();
        for (index, run) in self.runs.iter().enumerate() {
            let mut triangles = self.triangles_of(index)?;
            let mut mesh =
                Level::new(renumbering.extract(&self.vertices, &mut triangles), triangles)?;
            mesh.parts[0].material = run.material.clone();
            let mesh = self.scene.add_mesh(mesh);
            self.scene.nodes[run.node].meshes.push(mesh.0);
        }
        Ok(self.scene)
    }

    fn triangles_of(&self, run: usize) -> Result<Vec<[u32; 3]>> {
        let first = self.runs[run].first_face;
        let last = self.runs.get(run + 1).map_or(self.faces.len(), |next| next.first_face);
        let mut triangles = Vec::with_capacity(last - first);
        for face in &self.faces[first..last] {
            face::triangulate(&self.corners[face.corners.clone()], &self.vertices, &mut triangles)
                .map_err(|problem| Error::Syntax { line: face.line, problem })?;
        }
        Ok(triangles)
    }
}

/// Reads a space and a corner such as `7` or `7/2/5`. Gives its vertex index, and what follows.
#[inline]
fn plain_corner(text: &[u8]) -> Option<(u32, &[u8])> {
    let (mut rest, mut written) = (text.strip_prefix(b" ")?, 0);
    while let [digit @ b'0'..=b'9', after @ ..] = rest
        && written < 100_000_000
    {
        (written, rest) = (10 * written + u32::from(digit - b'0'), after);
    }
    if rest.first() == Some(&b'/') {
        while let [b'/' | b'0'..=b'9', after @ ..] = rest {
            rest = after;
        }
    }
    Some((written.checked_sub(1)?, rest))
}

/// A name may hold a `#`, as in `Material #25`, so only one that stands alone starts a comment.
fn name(rest: &str) -> &str {
    rest.split_once(" # ").map_or(rest, |(before, _)| before.trim_end())
}

/// Skipping a line such as `v,1,2,3` would renumber every later vertex.
fn is_misspelt_geometry(keyword: &str) -> bool {
    keyword
        .strip_prefix(['v', 'f'])
        .is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphabetic() || c == '_'))
}
