//! Puts measured tables into `docs/performance.md`, each between `<!-- NAME -->` and `<!-- end -->`.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use super::chart::{self, Bar};
use super::drivers::output_of;

#[derive(Default)]
pub(super) struct Page {
    blocks: Vec<(&'static str, String)>,
    bars: Vec<Bar>,
    /// For each measure and rival, the levels on which the rival does better.
    losses: BTreeMap<String, Vec<String>>,
}

impl Page {
    /// Prints a table, and keeps it for the page.
    pub(super) fn table<const N: usize>(
        &mut self,
        name: &'static str,
        head: [&str; N],
        rows: Vec<[String; N]>,
    ) {
        let is_text = |column: usize| {
            rows.iter().any(|row| row[column].contains(|c: char| c.is_ascii_alphabetic()))
        };
        let rule =
            std::array::from_fn(|column| if is_text(column) { "---" } else { "---:" }.to_owned());
        let lines = [head.map(String::from), rule].into_iter().chain(rows.iter().cloned());
        let text: String = lines.map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
        println!("{text}");
        self.blocks.push((name, text));
    }

    /// Adds to the chart how many times faster than the C++ library we are.
    pub(super) fn bar(&mut self, work: &'static str, level: &str, speed: f64) {
        self.bars.push(Bar { work, level: level.into(), speed });
    }

    /// Notes a loss, if our time or size is more than 1 as a `ratio` of a rival's.
    pub(super) fn contest(&mut self, what: &str, rival: &str, level: &str, ratio: f64) {
        if ratio > 1.0 {
            let levels = self.losses.entry(format!("{what}, beside {rival}")).or_default();
            levels.push(format!("{ratio:.2}× on {level}"));
        }
    }

    /// The chart, the losses and the versions are written only after a `complete` run.
    pub(super) fn write(mut self, complete: bool) -> Result<()> {
        let docs = crate::root().join("docs");
        if complete {
            let loss = |(what, levels): (&String, &Vec<String>)| {
                format!("- {what}: {}.\n", levels.join(", "))
            };
            self.blocks.push(("losses", self.losses.iter().map(loss).collect()));
            self.blocks.push(("machine", machine()?));
            fs::write(docs.join("images/performance.svg"), chart::svg(&self.bars))?;
        }
        let path = docs.join("performance.md");
        let mut text = fs::read_to_string(&path)?;
        for (name, block) in &self.blocks {
            text = spliced(&text, name, block)
                .with_context(|| format!("the page has no place for `{name}`"))?;
        }
        Ok(fs::write(path, text)?)
    }
}

fn spliced(text: &str, name: &str, block: &str) -> Option<String> {
    let opening = format!("<!-- {name} -->");
    let (before, rest) = text.split_once(&opening)?;
    Some(format!("{before}{opening}\n\n{block}\n{}", &rest[rest.find("<!-- end -->")?..]))
}

fn machine() -> Result<String> {
    let processors = fs::read_to_string("/proc/cpuinfo")?;
    let model =
        processors.lines().find_map(|line| line.strip_prefix("model name")?.split(": ").nth(1));
    let cores = std::thread::available_parallelism()?;
    let rust = output_of(Command::new("rustc").arg("--version"))?;
    let package =
        output_of(Command::new("dpkg-query").args(["-W", "-f=${Version}", "librecast-dev"]));
    let mut peers = Vec::new();
    for name in ["rerecast", "polyanya", "landmass", "navmesh"] {
        let manifest =
            fs::read_to_string(crate::root().join(format!("benches/peers/{name}/Cargo.toml")))?;
        let pinned = manifest.split('"').find_map(|word| word.strip_prefix('='));
        peers.push(format!("{name} {}", pinned.context("a peer's version is not pinned")?));
    }
    Ok(format!(
        "- Machine: {}, {cores} cores, Linux.\n- Compiler: {rust}- C++ library: librecast-dev {}.\n- Rust peers: {}.\n",
        model.unwrap_or(std::env::consts::ARCH),
        package.unwrap_or("of an unknown version".into()),
        peers.join(", "),
    ))
}

/// A number to at least three digits, or a dash for one that was not measured.
pub(super) fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0, 1.0].iter().filter(|&&step| value.abs() < step).count();
    if value.is_nan() { "-".into() } else { format!("{value:.decimals$}") }
}

pub(super) fn times(ratio: f64) -> String {
    if ratio.is_nan() {
        "-".into()
    } else {
        format!("{ratio:.*}×", if ratio < 1.0 { 2 } else { 1 })
    }
}

pub(super) fn percent(share: f64, decimals: usize) -> String {
    if share.is_nan() { "-".into() } else { format!("{:.decimals$}%", share * 100.0) }
}

pub(super) fn megabytes(bytes: f64) -> String {
    figure(bytes / 1e6)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_replaces_only_its_own_old_text() {
        let page = "a\n<!-- one -->\nold\n<!-- end -->\n<!-- two -->\nkept\n<!-- end -->\n";
        assert_eq!(spliced(page, "one", "new\n").unwrap(), page.replace("old\n", "\nnew\n\n"));
        assert_eq!(spliced(page, "three", "new\n"), None);
    }
}
