//! Reads PLY, as text or binary: the positions of its vertices, and its faces or triangle strips.

mod header;
mod values;

use glam::Vec3;

use self::header::{Element, Encoding, Header};
use self::values::{BinaryValues, TextValues, Values};
use super::renumber::Renumbering;
use super::{Level, Scene, face, text};
use crate::{Error, Result};

impl Scene {
    /// Reads the contents of a PLY file, text or binary. A point cloud is refused.
    pub fn from_ply(bytes: &[u8]) -> Result<Self> {
        // Only text has a byte-order mark.
        let marked = encoding_rs::Encoding::for_bom(bytes).map(|(kind, _)| kind.decode(bytes).0);
        let (header, body) = Header::read(marked.as_deref().map_or(bytes, str::as_bytes))?;
        let mut reader = Reader::new(&header)?;
        if header.encoding == Some(Encoding::Text) {
            let body = String::from_utf8_lossy(body);
            let lines = text::lines(body.trim_end_matches(['\0', '\u{1a}']))
                .filter(|(_, line)| !line.is_empty())
                .map(|(number, line)| (header.lines + number, line));
            let mut values = TextValues { lines, line: header.lines, words: "".split_whitespace() };
            reader.read(&header, &mut values)?;
            if values.begin().is_ok() {
                return Err(values.error("the file has more records than its header says".into()));
            }
        } else {
            let is_big_endian = header.encoding == Some(Encoding::BigEndian);
            reader.read(&header, &mut BinaryValues { bytes: body, is_big_endian })?;
        }
        reader.into_level().map(Self::of_mesh)
    }
}

/// What a property is to a level.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Coordinate(usize),
    Face,
    /// Triangle strips, parted by -1.
    Strips,
    Other,
}

fn roles(element: &Element) -> impl Iterator<Item = Role> {
    element.properties.iter().map(|property| {
        match (&*element.name, &*property.name, property.length) {
            ("vertex", "x", None) => Role::Coordinate(0),
            ("vertex", "y", None) => Role::Coordinate(1),
            ("vertex", "z", None) => Role::Coordinate(2),
            ("face", "vertex_indices" | "vertex_index", Some(_)) => Role::Face,
            ("tristrips", "vertex_indices" | "vertex_index", Some(_)) => Role::Strips,
            _ => Role::Other,
        }
    })
}

/// Faces are cut into triangles last, since they may come before their vertices.
#[derive(Default)]
struct Reader {
    vertex_count: usize,
    vertices: Vec<Vec3>,
    corners: Vec<u32>,
    /// Where each face ends among the corners.
    ends: Vec<usize>,
}

impl Reader {
    fn new(header: &Header) -> Result<Self> {
        let count = |wanted: &[Role]| {
            let has_role = |element: &&Element| {
                wanted.iter().all(|&wanted| roles(element).any(|role| role == wanted))
            };
            let elements = header.elements.iter().filter(has_role);
            elements.fold(0usize, |sum, element| sum.saturating_add(element.count))
        };
        let (vertex_count, faces) = (count(&[0, 1, 2].map(Role::Coordinate)), count(&[Role::Face]));
        let has_face_element =
            header.elements.iter().any(|element| element.name == "face" && element.count > 0);
        let problem = match (vertex_count, faces.max(count(&[Role::Strips]))) {
            (0, _) => "the file has no vertices with x, y and z".into(),
            (_, 0) if has_face_element => "the faces have no list named vertex_indices".into(),
            (_, 0) => format!(
                "the file is a point cloud, with {vertex_count} points and no faces: make a \
                 surface of it first, as MeshLab, CloudCompare and Open3D can"
            ),
            _ => {
                Level::check_size(vertex_count, faces, 1)?;
                return Ok(Self { vertex_count, ..Self::default() });
            }
        };
        Err(Error::malformed(problem))
    }

    fn read(&mut self, header: &Header, values: &mut impl Values) -> Result<()> {
        // An element without properties takes no room, however many there are said to be.
        for element in header.elements.iter().filter(|element| !element.properties.is_empty()) {
            let roles: Vec<Role> = roles(element).collect();
            for index in 0..element.count {
                self.record(element, &roles, values).map_err(|problem| {
                    let Element { name, count, .. } = element;
                    values.error(format!("{name} {} of {count}: {problem}", index + 1))
                })?;
            }
        }
        Ok(())
    }

    fn record(
        &mut self,
        element: &Element,
        roles: &[Role],
        values: &mut impl Values,
    ) -> Result<(), String> {
        values.begin()?;
        let (mut point, first) = ([None; 3], self.corners.len());
        for (property, &role) in element.properties.iter().zip(roles) {
            let length = property.length.map_or(Ok(1.0), |kind| values.next(kind))?;
            if length < 0.0 || length.fract() != 0.0 {
                return Err(format!("{length} is not the length of a list"));
            }
            let mut strip = Vec::new();
            for _ in 0..length as usize {
                let value = values.next(property.value)?;
                match role {
                    Role::Coordinate(axis) => point[axis] = Some(value as f32),
                    Role::Face => self.corners.push(self.index(value)?),
                    Role::Strips if value == -1.0 => strip.clear(),
                    Role::Strips => {
                        strip.push(self.index(value)?);
                        if let [.., a, b, c] = strip[..] {
                            self.corners.extend(if strip.len() % 2 == 1 {
                                [a, b, c]
                            } else {
                                [b, a, c]
                            });
                            self.ends.push(self.corners.len());
                        }
                    }
                    Role::Other => {}
                }
            }
            if role == Role::Face && self.corners.len() > first {
                self.ends.push(self.corners.len());
            }
        }
        if let [Some(x), Some(y), Some(z)] = point {
            self.vertices.push(Vec3::new(x, y, z));
        }
        values.end()
    }

    fn index(&self, value: f64) -> Result<u32, String> {
        let count = self.vertex_count;
        let is_known = value >= 0.0 && value < count as f64 && value.fract() == 0.0;
        let problem = || format!("it uses vertex {value}, but they run from 0 to {}", count - 1);
        is_known.then_some(value as u32).ok_or_else(problem)
    }

    fn into_level(self) -> Result<Level> {
        // Scanners write NaN for what they missed, so only the vertices in use must be finite.
        let is_finite = |&index: &u32| self.vertices[index as usize].is_finite();
        if let Some(index) = self.corners.iter().find(|index| !is_finite(index)) {
            return Err(Error::geometry(format!(
                "a face uses vertex {index}, which is not finite"
            )));
        }
        let (mut triangles, mut start) = (Vec::with_capacity(self.ends.len()), 0);
        for &end in &self.ends {
            // A face of fewer corners is a loose edge or point.
            if end - start >= 3 {
                face::triangulate(&self.corners[start..end], &self.vertices, &mut triangles)
                    .map_err(Error::malformed)?;
            }
            start = end;
        }
        Level::new(Renumbering::default().extract(&self.vertices, &mut triangles), triangles)
    }
}
