//! What the command prints: results and warnings.
//!
//! Nothing here panics when a pipe closes, which `println!` does.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use detour::NavMesh;
use serde::Serialize;

/// How results are written to standard output.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct Output {
    /// Print the result as one JSON object
    #[arg(long, global = true, help_heading = "Output")]
    pub(crate) json: bool,
}

impl Output {
    /// Prints a result on lines of its own, for a person or as JSON.
    pub(crate) fn print(self, result: &(impl Serialize + Display)) -> Result<()> {
        let text = if self.json { serde_json::to_string(result)? } else { result.to_string() };
        write_standard_output(|out| writeln!(out, "{}", Escaped(&text)))
    }
}

/// Text with whatever would command a terminal, or reorder its line, spelt out as JSON spells it.
/// Names come from files, and may hold anything.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let is_unsafe = |letter: char| {
            (letter.is_control() && !matches!(letter, '\n' | '\t'))
                || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        let mut rest = self.0;
        while let Some((place, letter)) = rest.char_indices().find(|&(_, letter)| is_unsafe(letter))
        {
            write!(out, "{}\\u{:04x}", &rest[..place], u32::from(letter))?;
            rest = &rest[place + letter.len_utf8()..];
        }
        out.write_str(rest)
    }
}

/// The result of a subcommand that only writes a file.
#[derive(Debug, Serialize)]
pub(crate) struct Written {
    output: String,
}

impl Written {
    pub(crate) fn to(path: &Path) -> Self {
        Self { output: path.display().to_string() }
    }
}

impl Display for Written {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "wrote {}", self.output)
    }
}

/// Writes to standard output. A reader that has left, as `head` does, is no failure.
pub(crate) fn write_standard_output(
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Writes a line to standard error.
pub(crate) fn note(message: impl Display) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(io::stderr(), "{}", Escaped(&message.to_string()));
}

/// Writes a warning to standard error.
pub(crate) fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// Warns of the links that have an end on no ground.
pub(crate) fn warn_of_loose_links(mesh: &NavMesh) {
    for link in mesh.loose_links().filter_map(|id| mesh.link(id)) {
        let [start, end] = [link.start, link.end].map(point_text);
        warn(format_args!("the link from {start} to {end} has an end that attaches to nothing"));
    }
}

/// A count with its noun: "1 tile", "2 tiles".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// An enum's variant as JSON names it: `NearWall` is `near_wall`.
pub(crate) fn json_name(variant: impl fmt::Debug) -> String {
    heck::ToSnakeCase::to_snake_case(format!("{variant:?}").as_str())
}

/// A duration as the JSON fields give it.
pub(crate) fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}

/// A point as the command line takes it, rounded for reading.
pub(crate) fn point_text(point: impl Into<[f32; 3]>) -> String {
    let [x, y, z] = point.into();
    format!("{x:.2},{y:.2},{z:.2}")
}
