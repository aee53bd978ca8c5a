//! Lines and numbers of the text formats.

use crate::{Error, Result};

/// The lines of a text, numbered from 1 and trimmed. They may end in LF, CRLF or a lone CR.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(lines.map(str::trim))
}

/// Refuses what would otherwise read as a file full of unknown records.
pub(super) fn check_is_text(text: &str) -> Result<()> {
    if text.trim_end_matches('\0').contains('\0') {
        let problem =
            "this is binary data, or UTF-16 without a byte-order mark; save it as UTF-8 text";
        return Err(Error::Format(problem.into()));
    }
    Ok(())
}

/// Splits a trimmed line into its first word and the rest.
pub(super) fn split_keyword(line: &str) -> (&str, &str) {
    let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (keyword, rest.trim_start())
}

pub(super) fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(before, _)| before)
}

pub(super) fn number(word: &str) -> Result<f32, String> {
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
pub(super) fn quoted(word: &str) -> String {
    format!("{:?}", word.chars().take(40).collect::<String>())
}
