//! A config for each profile of the settings file, so that a look at another one loses no tuning.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::{BakeConfig, Change, OnConflict};
use crate::project::Project;

/// A file without profiles has one, with no name.
#[derive(Clone, PartialEq)]
pub(crate) struct Profiles {
    configs: BTreeMap<Option<String>, BakeConfig>,
    chosen: Option<String>,
}

impl Profiles {
    /// As the files and flags give them. The first is chosen.
    pub(crate) fn of(project: &Project) -> Self {
        let configs = project.file.profiles.iter().map(|profile| {
            (profile.name.clone(), BakeConfig::new(profile.settings.clone(), project.conversion()))
        });
        Self { configs: configs.collect(), chosen: project.file.profiles[0].name.clone() }
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.configs.keys().filter_map(Option::as_deref).collect()
    }

    pub(crate) fn chosen(&self) -> Option<&str> {
        self.chosen.as_deref()
    }

    pub(crate) fn choose(&mut self, name: &str) -> Result<()> {
        let known = self.configs.keys().find(|known| known.as_deref() == Some(name));
        self.chosen = known.with_context(|| format!("there is no profile `{name}`"))?.clone();
        Ok(())
    }

    /// That of the chosen profile.
    pub(crate) fn config(&self) -> &BakeConfig {
        &self.configs[&self.chosen]
    }

    /// That of the profile which `other` has chosen.
    pub(crate) fn config_for(&self, other: &Self) -> &BakeConfig {
        self.configs.get(&other.chosen).unwrap_or(self.config())
    }

    /// Replaces the chosen profile's config.
    pub(crate) fn set(&mut self, config: BakeConfig) {
        self.configs.insert(self.chosen.clone(), config);
        self.share();
    }

    /// Changes the chosen profile's config, unless no bake could accept the result.
    pub(crate) fn edit(&mut self, change: &Change, in_file: &Self) -> Result<()> {
        let merged = change.applied_to(self.config(), in_file.config_for(self))?;
        self.set(merged.checked()?);
        Ok(())
    }

    /// These, with what differs between two versions of the file.
    pub(crate) fn after_save(&self, [old, new]: [&Self; 2]) -> Result<Self> {
        let mut merged = new.clone();
        for (name, config) in &mut merged.configs {
            // A new profile may be the chosen one under another name.
            let name = if self.configs.contains_key(name) { name } else { &self.chosen };
            let from = old.configs.get(name).unwrap_or(old.config());
            let change = Change { from, to: config, on_conflict: OnConflict::Replace };
            *config = change.applied_to(&self.configs[name], config)?;
        }
        if merged.configs.contains_key(&self.chosen) {
            merged.chosen.clone_from(&self.chosen);
        }
        merged.share();
        Ok(merged)
    }

    /// Gives all profiles what a settings file holds only once.
    fn share(&mut self) {
        let chosen = self.config().clone();
        for BakeConfig { settings, conversion } in self.configs.values_mut() {
            *conversion = chosen.conversion;
            settings.areas.clone_from(&chosen.settings.areas);
            settings.volumes.clone_from(&chosen.settings.volumes);
            settings.links.clone_from(&chosen.settings.links);
        }
    }
}
