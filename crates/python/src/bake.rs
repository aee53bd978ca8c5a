//! Bakes. Their settings arrive as the tables of a settings file, so that names, defaults and checks
//! are that file's.

use std::path::PathBuf;
use std::sync::Mutex;

use detour::Vec3;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use recast::debug::{Scope, View};
use recast::{Baked, Baker, Connection, Explanation, GeometrySet, Settings, SettingsFile, Shard};

use crate::convert::Data;
use crate::drawing::{Arrays, arrays};
use crate::error::{Error, Result};
use crate::level::Level;
use crate::mesh::Mesh;
use crate::threads::{Pool, lock, released};

/// The tables of a `.toml` or `.gset` file, as they stand for one profile.
#[pyfunction]
pub(crate) fn read_settings_file(
    path: PathBuf,
    profile: Option<&str>,
) -> Result<Data<toml::Table>> {
    let mut file = SettingsFile::default();
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gset")) {
        let set = GeometrySet::load(&path)?;
        (file.levels, file.profiles[0].settings) = (vec![set.level], set.settings);
    } else {
        file = SettingsFile::load(&path)?;
    }
    let mut only = recast::Profile::default();
    only.settings = file.settings(profile)?.clone();
    file.profiles = vec![only];
    Ok(Data(file.to_toml()?.parse().map_err(Error::invalid)?))
}

#[pyfunction]
pub(crate) fn merge_shards(py: Python, shards: Vec<PyBackedBytes>) -> Result<(Mesh, Vec<String>)> {
    let pool = Pool::new()?;
    let merge = || {
        let shards = shards.iter().map(|bytes| Shard::from_bytes(bytes));
        Ok(finished(Shard::merge(shards.collect::<recast::Result<Vec<_>>>()?)?))
    };
    released(py, || pool.install(merge))
}

fn finished(baked: Baked) -> (Mesh, Vec<String>) {
    (baked.mesh.into(), baked.report.warnings().map(String::from).collect())
}

/// Settings that have been checked.
#[pyclass(frozen, module = "navmesh._native")]
pub(crate) struct Plan(SettingsFile);

impl Plan {
    pub(crate) fn settings(&self) -> &Settings {
        &self.0.profiles[0].settings
    }

    /// Runs `work` until Ctrl-C, and tells `progress` the tiles that are done and their total.
    fn with_baker<T: Send>(
        &self,
        py: Python,
        progress: Option<Py<PyAny>>,
        work: impl Fn(Baker) -> recast::Result<T> + Sync,
    ) -> Result<T> {
        let counts = Mutex::new(None);
        let report = |py: Python| {
            let counts = *lock(&counts);
            progress
                .as_ref()
                .zip(counts)
                .map_or(Ok(()), |(to, counts)| to.call1(py, counts).map(drop))
        };
        let count = |now: recast::Progress| {
            let mut counts = lock(&counts);
            *counts = Some((now.done, now.total)).max(*counts);
        };
        let result = Pool::new()?.interruptible(
            py,
            |cancel| Ok(work(Baker::new(self.settings())?.cancel_flag(cancel).on_progress(count))?),
            &report,
        )?;
        report(py)?;
        Ok(result)
    }
}

/// Whether all is well, the sentences, the setting to change, what was measured, and where.
type Finding = (bool, String, Option<&'static str>, Option<f32>, Option<(f32, f32, f32)>);

#[pymethods]
impl Plan {
    #[new]
    fn new(tables: Data<toml::Table>, levels: Vec<PathBuf>) -> Result<Self> {
        let text = toml::to_string(&tables.0).map_err(Error::invalid)?;
        // The caller has never seen the text, so its line numbers and headings are no help.
        let mut file = SettingsFile::from_toml(&text).map_err(|error| match error {
            recast::Error::Syntax { problem, .. } => {
                Error::invalid(match problem.split_once('\n') {
                    Some((problem, line)) => format!("{}: {problem}", line.trim()),
                    None => problem,
                })
            }
            other => Error::invalid(other.to_string().trim_start_matches("[bake]: ")),
        })?;
        file.levels = levels;
        Ok(Self(file))
    }

    fn load_level(&self, py: Python) -> Result<(Level, Vec<String>)> {
        let (level, warnings) = released(py, || Ok(self.0.load_level()?))?;
        Ok((Level(level), warnings))
    }

    /// The level with the areas and roles that the settings give its parts, and what looks wrong.
    fn mark(&self, py: Python, level: &Level) -> Result<(Level, Vec<String>)> {
        released(py, || {
            let mut level = level.0.clone();
            let mut warnings = self.0.mark(&mut level);
            let guesses = level.warnings(self.settings().agent_height);
            warnings.extend(guesses.iter().map(ToString::to_string));
            Ok((Level(level), warnings))
        })
    }

    fn bake(
        &self,
        py: Python,
        level: &Level,
        progress: Option<Py<PyAny>>,
    ) -> Result<(Mesh, Vec<String>)> {
        self.with_baker(py, progress, |baker| baker.bake(&level.0)).map(finished)
    }

    fn bake_shard(&self, py: Python, level: &Level, number: u32, count: u32) -> Result<Vec<u8>> {
        self.with_baker(py, None, |baker| Ok(baker.bake_shard(&level.0, number, count)?.to_bytes()))
    }

    fn draw_stage(&self, py: Python, level: &Level, stage: &str) -> Result<Arrays> {
        let view = View::from_name(stage).ok_or_else(|| {
            let names: Vec<_> = View::ALL.iter().map(|view| view.name()).collect();
            Error::invalid(format!("stage must be one of: {}", names.join(", ")))
        })?;
        let diagram =
            self.with_baker(py, None, |baker| baker.draw(&level.0, view, &Scope::default()))?;
        Ok(arrays(&diagram.drawing))
    }

    /// Explains the ground at a point, or with a goal, the way there. Points come back in the level's
    /// own axes, since the sentences hold them too.
    fn why(
        &self,
        py: Python,
        level: &Level,
        point: [f32; 3],
        goal: Option<[f32; 3]>,
    ) -> Result<Finding> {
        let (level, settings, pool) = (&level.0, self.settings(), Pool::new()?);
        let axes = detour::Conversion::new(level.conversion().up, 1.0);
        let turn = |point: Vec3| axes.to_source(point);
        let ground = |explanation: &Explanation, is_fine, text| {
            let (measured, at) = match *explanation {
                Explanation::Walkable { ground, .. } => (None, Some(ground)),
                Explanation::Removed { ground, measured, .. } => (measured, Some(ground)),
                _ => (None, None),
            };
            let setting = explanation.removal().map(|removal| removal.setting());
            (is_fine, text, setting, measured, at.map(|at| turn(at).into()))
        };
        let Some(goal) = goal else {
            let found = released(py, || Ok(pool.install(|| recast::why(level, settings, point))?))?;
            return Ok(ground(
                &found,
                matches!(found, Explanation::Walkable { .. }),
                found.to_string(),
            ));
        };
        let between = || recast::why_between(level, settings, point, goal);
        let mut found = released(py, || Ok(pool.install(between)?))?;
        match &mut found {
            Connection::OffMesh { point, .. } => *point = turn(*point),
            Connection::Apart(barrier) => barrier.at = turn(barrier.at),
            _ => {}
        }
        let text = found.to_string();
        Ok(match found {
            Connection::OffMesh { explanation, .. } => ground(&explanation, false, text),
            Connection::Apart(it) => {
                (false, text, it.setting(), Some(it.measured), Some(it.at.into()))
            }
            _ => (true, text, None, None, None),
        })
    }
}
