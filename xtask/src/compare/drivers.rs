//! Builds each library's driver, runs it, and reads what it prints.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use detour::Vec3;

use super::case::Case;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Library {
    Ours,
    Cpp,
    /// The name of a folder in `benches/peers`.
    Peer(&'static str),
}

pub(super) struct Drivers {
    rounds: u32,
    folder: PathBuf,
    /// A peer is built when it is first needed, since that takes minutes.
    built_peers: RefCell<BTreeSet<&'static str>>,
}

impl Drivers {
    pub(super) fn build(rounds: u32) -> Result<Self> {
        let (root, folder) = (crate::root(), crate::root().join("target/peers"));
        fs::create_dir_all(&folder)?;
        eprintln!("building the C++ driver");
        let mut compile = Command::new("g++");
        compile.args(["-std=c++17", "-O2", "-I/usr/include/recastnavigation", "-o"]);
        compile.arg(folder.join("cpp-driver"));
        for entry in fs::read_dir(root.join("benches/cpp"))? {
            let path = entry?.path();
            compile.args(path.extension().is_some_and(|end| end == "cpp").then_some(&path));
        }
        compile.args(["-lRecast", "-lDetour", "-lDetourCrowd", "-lDetourTileCache"]);
        output_of(&mut compile)
            .context("the C++ driver needs `apt-get install g++ librecast-dev`")?;
        Ok(Self { rounds, folder, built_peers: RefCell::default() })
    }

    fn prepare(&self, library: Library) -> Result<()> {
        if let Library::Peer(name) = library
            && self.built_peers.borrow_mut().insert(name)
        {
            eprintln!("building {name}");
            let mut build = Command::new(env!("CARGO"));
            build.args(["build", "--release", "--target-dir"]).arg(&self.folder);
            output_of(build.current_dir(crate::root().join("benches/peers").join(name)))?;
        }
        Ok(())
    }

    pub(super) fn run(&self, library: Library, task: &str, case: &Case) -> Result<Answers> {
        self.prepare(library)?;
        let mut command = Command::new(match library {
            Library::Ours => env::current_exe()?,
            Library::Cpp => self.folder.join("cpp-driver"),
            Library::Peer(name) => self.folder.join(format!("release/{name}-driver")),
        });
        command.args((library == Library::Ours).then_some("driver"));
        Answers::parse(&output_of(command.arg(task).arg(case.folder()))?)
    }

    /// Runs the entries in turn, round after round, so that a busy moment hurts all alike.
    /// A peer that fails gives no answers.
    pub(super) fn race<const N: usize>(
        &self,
        case: &Case,
        entries: [(Library, &str); N],
    ) -> Result<[Answers; N]> {
        entries.iter().try_for_each(|&(library, _)| self.prepare(library))?;
        let mut all = [(); N].map(|()| Answers::default());
        for _ in 0..self.rounds {
            for (&(library, task), answers) in entries.iter().zip(&mut all) {
                if answers.is_slow() {
                    continue;
                }
                match self.run(library, task, case) {
                    Ok(new) => answers.keep_best(new),
                    Err(error) if matches!(library, Library::Peer(_)) => eprintln!("{error:#}"),
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(all)
    }
}

/// What a command prints, if it succeeds.
pub(super) fn output_of(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {name}"))?;
    ensure!(output.status.success(), "{name} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// A driver's lines, by key. A figure that is missing is NaN.
#[derive(Debug, Default)]
pub(super) struct Answers(BTreeMap<String, Vec<Vec<f64>>>);

impl Answers {
    fn parse(text: &str) -> Result<Self> {
        let mut lines = BTreeMap::<String, Vec<_>>::new();
        for mut words in text.lines().map(str::split_whitespace) {
            let key = words.next().unwrap_or_default().into();
            lines.entry(key).or_default().push(words.map(str::parse).collect::<Result<_, _>>()?);
        }
        Ok(Self(lines))
    }

    /// Keeps whichever run was faster at each timing. All else is the same from run to run.
    fn keep_best(&mut self, new: Self) {
        let better = |key: &&String| {
            let figure = if *key == "step_ms" { Self::mean } else { Self::least };
            !self.0.contains_key(*key)
                || (key.ends_with("_ms") && figure(&new, key) < figure(self, key))
        };
        for key in new.0.keys().filter(better).collect::<Vec<_>>() {
            self.0.insert(key.clone(), new.0[key].clone());
        }
    }

    /// Whether one run took so long that noise hardly matters, and another is not worth the wait.
    fn is_slow(&self) -> bool {
        let timings = self.0.keys().filter(|key| key.ends_with("_ms"));
        timings.flat_map(|key| self.figures(key)).sum::<f64>() > 8000.0
    }

    pub(super) fn figures(&self, key: &str) -> impl Iterator<Item = f64> {
        self.0.get(key).into_iter().flatten().flatten().copied()
    }

    pub(super) fn least(&self, key: &str) -> f64 {
        self.figures(key).fold(f64::NAN, f64::min)
    }

    pub(super) fn greatest(&self, key: &str) -> f64 {
        self.figures(key).fold(f64::NAN, f64::max)
    }

    pub(super) fn mean(&self, key: &str) -> f64 {
        self.figures(key).sum::<f64>() / self.figures(key).count() as f64
    }

    /// The points on each line with this key.
    pub(super) fn points(&self, key: &str) -> Vec<Vec<Vec3>> {
        let point = |xyz: &[f64; 3]| Vec3::from(xyz.map(|value| value as f32));
        let line = |numbers: &Vec<f64>| numbers.as_chunks().0.iter().map(point).collect();
        self.0.get(key).into_iter().flatten().map(line).collect()
    }
}
