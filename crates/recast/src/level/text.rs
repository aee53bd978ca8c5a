//! Lines and numbers of the text formats.

use crate::{Error, Result};

/// The lines of a text, numbered from 1 and trimmed. They may end in LF, CRLF or a lone CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(lines.map(str::trim))
}

/// Refuses what would otherwise read as a file full of unknown records.
pub(crate) fn check_is_text(text: &str) -> Result<()> {
    let Some(place) = text.trim_end_matches('\0').find('\0') else { return Ok(()) };
    let problem = "a NUL byte: the file is damaged, binary, or UTF-16 without a byte-order mark; save it as UTF-8";
    Err(Error::Syntax { line: lines(&text[..place]).count(), problem: problem.into() })
}

/// Splits a trimmed line into its first word and the rest.
pub(crate) fn split_keyword(line: &str) -> (&str, &str) {
    let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (keyword, rest.trim_start())
}

pub(crate) fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(before, _)| before)
}

pub(crate) fn number(word: &str) -> Result<f32, String> {
    match word.parse::<f32>() {
        Ok(value) if value.is_finite() => Ok(value),
        Ok(_) => Err(format!("{} is not a finite number", quoted(word))),
        Err(_) if word.contains(',') => Err(format!(
            "{} is not a number; write decimals with a point, and put spaces between numbers",
            quoted(word)
        )),
        Err(_) => Err(format!("{} is not a number", quoted(word))),
    }
}

/// A word for a message: in quotes, with invisible characters spelt out, and not too long.
pub(crate) fn quoted(word: &str) -> String {
    format!("{:?}", word.chars().take(40).collect::<String>())
}
