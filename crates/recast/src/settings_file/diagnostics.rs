//! Error messages that say where a settings file is wrong, and what was probably meant.

use std::fmt::Display;

use crate::{Error, Result, Settings};

pub(super) fn refuse<T>(problem: impl Into<String>) -> Result<T> {
    Err(Error::malformed(problem.into()))
}

/// Puts the name of a table or a key before an error.
pub(super) fn within<E: Display>(place: impl Display) -> impl Fn(E) -> Error {
    move |error| Error::malformed(format!("{place}: {error}"))
}

/// Names the line, shows it, and suggests what a misspelt word should have been.
pub(super) fn explain(error: &toml::de::Error, text: &str) -> Error {
    let message = error.message();
    // Serde says: unknown field `given`, expected one of `first`, `second`.
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let problem = match quoted.split_first() {
        Some((key, _)) if message.starts_with("unknown field") && is_bake_key(key) => {
            format!("`{key}` belongs under [bake] or a [profile.NAME]")
        }
        Some((key, known)) if message.starts_with("unknown field") => {
            format!("unknown key `{key}`{}", suggestion(key, known))
        }
        Some((value, known)) if message.starts_with("unknown variant") => {
            format!("unknown value `{value}`{}", suggestion(value, known))
        }
        _ => message.to_owned(),
    };
    let Some(before) = error.span().and_then(|span| text.get(..span.start)) else {
        return Error::malformed(problem);
    };
    let index = before.matches('\n').count();
    let line: String =
        text.lines().nth(index).unwrap_or_default().trim().chars().take(100).collect();
    Error::Syntax { line: index + 1, problem: format!("{problem}\n    {line}") }
}

fn is_bake_key(key: &str) -> bool {
    let named_otherwise = ["areas", "volumes", "links"].contains(&key);
    let defaults = serde_json::to_value(Settings::default());
    !named_otherwise && defaults.is_ok_and(|settings| settings.get(key).is_some())
}

/// The end of a sentence that offers the known word most like `given`, or else all of them.
pub(super) fn suggestion(given: &str, known: &[&str]) -> String {
    let given = given.to_lowercase();
    let similarity = |word: &str| {
        let part = if word.contains(&given) || given.contains(word) { 0.4 } else { 0.0 };
        strsim::normalized_damerau_levenshtein(&given, word) + part
    };
    match known.iter().max_by(|a, b| similarity(a).total_cmp(&similarity(b))) {
        Some(best) if similarity(best) >= 0.5 => format!("; did you mean `{best}`?"),
        _ => format!("; expected one of: {}", known.join(", ")),
    }
}
