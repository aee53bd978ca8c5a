//! The header of a PLY file: its encoding, and the layout of each kind of element.

use crate::level::text::quoted;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy)]
pub(super) enum Scalar {
    Signed { bytes: usize },
    Unsigned { bytes: usize },
    Float,
    Double,
}

pub(super) struct Property {
    pub name: String,
    /// The type of a list's length, if it is a list.
    pub length: Option<Scalar>,
    pub value: Scalar,
}

pub(super) struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

#[derive(Default)]
pub(super) struct Header {
    pub encoding: Option<Encoding>,
    pub elements: Vec<Element>,
    pub lines: usize,
}

impl Header {
    /// The header, and all that follows it.
    pub(super) fn read(bytes: &[u8]) -> Result<(Self, &[u8])> {
        let (mut header, mut rest) = (Self::default(), bytes);
        let (mut has_begun, mut has_crlf) = (false, false);
        while !rest.is_empty() {
            let end = rest.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(rest.len());
            let line = String::from_utf8_lossy(&rest[..end]).to_ascii_lowercase();
            let is_last = line.trim() == "end_header";
            // Binary data may begin with a line feed, so the last line ends as the one before did.
            has_crlf = rest[end..].starts_with(b"\r\n") && (has_crlf || !is_last);
            rest = rest.get(end + 1 + usize::from(has_crlf)..).unwrap_or_default();
            header.lines += 1;
            let outcome = match line.trim() {
                "" => Ok(()),
                "ply" => {
                    has_begun = true;
                    Ok(())
                }
                line if line.contains('\0') && !has_begun => {
                    Err("this is no PLY, or is UTF-16 without a byte-order mark".into())
                }
                _ if !has_begun => Err("a PLY file begins with the line \"ply\"".into()),
                _ if is_last && header.encoding.is_some() => return Ok((header, rest)),
                _ if is_last => Err("the header has no \"format\" line".into()),
                line => header.statement(line),
            };
            outcome.map_err(|problem| Error::Syntax { line: header.lines, problem })?;
        }
        let problem =
            if has_begun { "the file ends before \"end_header\"" } else { "the file is empty" };
        Err(Error::malformed(problem.into()))
    }

    fn statement(&mut self, line: &str) -> Result<(), String> {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["comment" | "obj_info", ..] => {}
            ["format", "ascii", ..] => self.encoding = Some(Encoding::Text),
            ["format", "binary_little_endian", ..] => self.encoding = Some(Encoding::LittleEndian),
            ["format", "binary_big_endian", ..] => self.encoding = Some(Encoding::BigEndian),
            ["element", name, count] => {
                let count = count.parse().map_err(|_| format!("{} is no count", quoted(count)))?;
                self.elements.push(Element { name: name.into(), count, properties: Vec::new() });
            }
            ["property", "list", length, value, name] => {
                self.add_property(name, Some(scalar(length)?), value)?;
            }
            ["property", value, name] => self.add_property(name, None, value)?,
            _ => return Err(format!("{} is not a line of a PLY header", quoted(line))),
        }
        Ok(())
    }

    fn add_property(
        &mut self,
        name: &str,
        length: Option<Scalar>,
        value: &str,
    ) -> Result<(), String> {
        let element = self.elements.last_mut().ok_or("a property comes before any element")?;
        element.properties.push(Property { name: name.into(), length, value: scalar(value)? });
        Ok(())
    }
}

fn scalar(name: &str) -> Result<Scalar, String> {
    Ok(match name {
        "char" | "int8" => Scalar::Signed { bytes: 1 },
        "short" | "int16" => Scalar::Signed { bytes: 2 },
        "int" | "int32" => Scalar::Signed { bytes: 4 },
        "int64" => Scalar::Signed { bytes: 8 },
        "uchar" | "uint8" => Scalar::Unsigned { bytes: 1 },
        "ushort" | "uint16" => Scalar::Unsigned { bytes: 2 },
        "uint" | "uint32" => Scalar::Unsigned { bytes: 4 },
        "uint64" => Scalar::Unsigned { bytes: 8 },
        "float" | "float32" => Scalar::Float,
        "double" | "float64" => Scalar::Double,
        _ => return Err(format!("{} is not a type of PLY", quoted(name))),
    })
}
