//! Reads named columns of numbers from a CSV file, as programs and spreadsheets save it.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};

/// The header may follow a title of up to this many rows.
const TITLE_ROWS: usize = 20;

/// Calls `take` with each row's line number and its values, in the order of `names`. The last columns
/// may be absent or empty, if they have `defaults`.
pub(super) fn read<const N: usize>(
    path: &Path,
    names: [&str; N],
    defaults: &[f32],
    take: impl FnMut(u64, [f32; N]) -> Result<()>,
) -> Result<()> {
    parse(&crate::files::read_text(path)?, names, defaults, take)
        .with_context(|| path.display().to_string())
}

fn parse<const N: usize>(
    text: &str,
    names: [&str; N],
    defaults: &[f32],
    mut take: impl FnMut(u64, [f32; N]) -> Result<()>,
) -> Result<()> {
    for separator in *b",;\t" {
        let mut builder = ReaderBuilder::new();
        let reader = builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
        let mut rows = reader.from_reader(text.as_bytes()).into_records();
        let header = rows
            .by_ref()
            .take(TITLE_ROWS + 1)
            .flatten()
            .find_map(|row| Some((columns(&row, names, N - defaults.len())?, row.len())));
        let Some((columns, width)) = header else { continue };
        for row in rows {
            let row = row?;
            let line = line_of(&row, text);
            if row.iter().any(|field| !field.is_empty()) {
                let values = numbers(&row, (names, columns, defaults), width, separator);
                values
                    .and_then(|values| take(line, values))
                    .with_context(|| format!("line {line}"))?;
            }
        }
        return Ok(());
    }
    bail!(
        "there is no header with each of the columns {} once",
        names[..N - defaults.len()].join(",")
    )
}

/// The reader's own count is that of the end of the row before, and so misses blank lines.
fn line_of(row: &StringRecord, text: &str) -> u64 {
    row.position().map_or(0, |position| {
        let blank = text.bytes().skip(position.byte() as usize).take_while(|&byte| byte == b'\n');
        position.line() + blank.count() as u64
    })
}

/// Where each name is, if this row is the header.
fn columns<const N: usize>(
    row: &StringRecord,
    names: [&str; N],
    required: usize,
) -> Option<[Option<usize>; N]> {
    let mut columns = [None; N];
    for (column, name) in columns.iter_mut().zip(names) {
        let mut found = (0..row.len())
            .filter(|&at| row[at].replace([' ', '-'], "_").eq_ignore_ascii_case(name));
        *column = found.next();
        if found.next().is_some() {
            return None;
        }
    }
    columns[..required].iter().all(Option::is_some).then_some(columns)
}

fn numbers<const N: usize>(
    row: &StringRecord,
    (names, columns, defaults): ([&str; N], [Option<usize>; N], &[f32]),
    width: usize,
    separator: u8,
) -> Result<[f32; N]> {
    if row.iter().skip(width).any(|field| !field.is_empty()) {
        bail!(
            "there are {} values for {width} columns; write decimals with a point, as in 0.6",
            row.len()
        );
    }
    let mut values = [0.0; N];
    let required = N - defaults.len();
    values[required..].copy_from_slice(defaults);
    for (index, ((value, name), column)) in values.iter_mut().zip(names).zip(columns).enumerate() {
        let Some(field) = column.and_then(|at| row.get(at)).filter(|field| !field.is_empty())
        else {
            ensure!(index >= required, "{name} is missing");
            continue;
        };
        // Spreadsheets separate by semicolons where the comma is the decimal mark.
        let number =
            if separator == b';' { field.replace(',', ".").parse() } else { field.parse() };
        *value = number.ok().filter(|number: &f32| number.is_finite()).with_context(|| {
            format!(
                "{name} is `{}`, which is not a number such as -12.5",
                field.chars().take(40).collect::<String>().escape_debug()
            )
        })?;
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Result<Vec<(u64, [f32; 2])>, String> {
        let mut rows = Vec::new();
        let take = |line, values| {
            rows.push((line, values));
            Ok(())
        };
        parse(text, ["x", "target_x"], &[], take).map_err(|error| format!("{error:#}"))?;
        Ok(rows)
    }

    #[test]
    fn columns_are_found_by_name_under_a_title() {
        assert_eq!(
            rows("Guards\n\nname, Target X ,X\n\nAnn,2,\"-1.5\"\n,,\n"),
            Ok(vec![(5, [-1.5, 2.0])])
        );
    }

    #[test]
    fn semicolons_go_with_decimal_commas() {
        assert_eq!(rows("x;target_x\n1,5;2.5\n"), Ok(vec![(2, [1.5, 2.5])]));
    }

    #[test]
    fn doubtful_rows_are_refused_by_line_and_column() {
        for (text, message) in [
            ("x,target_x\n1,5,2,5", "line 2: there are 4 values for 2 columns"),
            ("x\ttarget_x\n1\t2\n1,234\t2", "line 3: x is `1,234`"),
            ("x,target_x\n1,NaN", "line 2: target_x is `NaN`"),
            ("x,target_x\n1", "line 2: target_x is missing"),
            ("x,x,target_x\n1,2,3", "there is no header"),
            ("", "there is no header"),
        ] {
            let error = rows(text).unwrap_err();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
