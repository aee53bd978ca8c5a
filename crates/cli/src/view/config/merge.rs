//! A three-way merge: carries the difference between two configs over to a third.
//!
//! Edits, undos and saved settings files all arrive this way, so that none of them disturbs what it
//! does not mention. Settings merge one by one, and lists by their items. Areas are known by name,
//! since two sides may have given the same number to different ones.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use detour::AreaKind;
use recast::{Settings, VolumeEffect};
use serde_json::{Value, json};

use super::BakeConfig;

pub(crate) struct Change<'a> {
    pub from: &'a BakeConfig,
    pub to: &'a BakeConfig,
    pub on_conflict: OnConflict,
}

/// What becomes of a setting that something else has changed too.
#[derive(Clone, Copy, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum OnConflict {
    #[default]
    Replace,
    Keep,
}

impl Change<'_> {
    /// The areas of `in_file` stay, with their numbers, because the level's parts are marked with them.
    pub(super) fn applied_to(
        &self,
        current: &BakeConfig,
        in_file: &BakeConfig,
    ) -> Result<BakeConfig> {
        let mut known = in_file.settings.areas.clone();
        let mut renumbered = |config: &BakeConfig| -> Result<Value> {
            let mut config = config.clone();
            renumber_areas(&mut config.settings, &mut known)?;
            Ok(json!(config))
        };
        let (mut merged, from, to) =
            (renumbered(current)?, renumbered(self.from)?, renumbered(self.to)?);
        self.merge(&mut merged, &from, &to);

        let mut merged: BakeConfig = serde_json::from_value(merged)?;
        let mut needed: HashSet<u8> = area_uses(&mut merged.settings).map(|id| *id).collect();
        needed.extend(in_file.settings.areas.iter().map(|kind| kind.id));
        merged.settings.areas.iter().for_each(|kind| _ = needed.remove(&kind.id));
        merged.settings.areas.extend(known.into_iter().filter(|kind| needed.contains(&kind.id)));
        Ok(merged)
    }

    fn merge(&self, current: &mut Value, from: &Value, to: &Value) {
        match (current, from, to) {
            _ if from == to => {}
            (current, ..) if current == from => *current = to.clone(),
            (Value::Object(fields), Value::Object(_), Value::Object(new)) => {
                // Some settings are left out while they have their defaults.
                new.keys().for_each(|name| _ = fields.entry(name).or_insert(Value::Null));
                for (name, field) in fields.iter_mut() {
                    match (field, &from[name], &to[name]) {
                        // The bounds are one value, though they look like a list.
                        (Value::Array(items), Value::Array(from), Value::Array(to))
                            if name != "bounds" =>
                        {
                            self.merge_list(items, from, to);
                        }
                        (field, from, to) => self.merge(field, from, to),
                    }
                }
                fields.retain(|_, field| !field.is_null());
            }
            (current, ..) if self.on_conflict == OnConflict::Replace => *current = to.clone(),
            _ => {}
        }
    }

    fn merge_list(&self, items: &mut Vec<Value>, from: &[Value], to: &[Value]) {
        if items == from {
            return to.clone_into(items);
        }
        let (old, new) = (by_identity(from), by_identity(to));
        let mut kept: Vec<_> = identities(items).zip(items.iter().cloned()).collect();
        kept.retain(|(identity, _)| new.contains_key(identity) || !old.contains_key(identity));
        for (identity, item) in &mut kept {
            if let Some((from, to)) = old.get(identity).zip(new.get(identity)) {
                self.merge(item, from, to);
            }
        }
        // Where areas overlap the later one wins, so an item goes before the one that followed it.
        let mut place = kept.len();
        for (identity, item) in identities(to).zip(to).collect::<Vec<_>>().into_iter().rev() {
            match kept.iter().rposition(|(other, _)| *other == identity) {
                Some(found) => place = found,
                None if !old.contains_key(&identity) => {
                    kept.insert(place, (identity, item.clone()))
                }
                None => {}
            }
        }
        *items = kept.into_iter().map(|(_, item)| item).collect();
    }
}

/// An area's number, or all of any other item; and how many equal ones come before it.
type Identity<'a> = (&'a Value, usize);

fn identities(items: &[Value]) -> impl Iterator<Item = Identity<'_>> {
    let mut counts = HashMap::new();
    items.iter().map(move |item| {
        let key = item.get("id").unwrap_or(item);
        (key, *counts.entry(key).and_modify(|count| *count += 1).or_insert(0))
    })
}

fn by_identity(items: &[Value]) -> HashMap<Identity<'_>, &Value> {
    identities(items).zip(items).collect()
}

/// Gives each area the number that its name has in `known`, and adds those that are new there.
fn renumber_areas(settings: &mut Settings, known: &mut Vec<AreaKind>) -> Result<()> {
    let mut numbers = HashMap::new();
    // Area 0 is plain ground under any name.
    for kind in settings.areas.iter_mut().filter(|kind| kind.id != 0) {
        let old = kind.id;
        if let Some(same) = known.iter().find(|other| other.name == kind.name) {
            kind.id = same.id;
        } else {
            let is_free = |id: &u8| known.iter().all(|other| other.id != *id);
            let free = [old].into_iter().chain(1..=u8::MAX).find(is_free);
            kind.id = free.context("there can be 255 areas at most")?;
            known.push(kind.clone());
        }
        numbers.insert(old, kind.id);
    }
    area_uses(settings).for_each(|id| *id = *numbers.get(id).unwrap_or(id));
    Ok(())
}

fn area_uses(settings: &mut Settings) -> impl Iterator<Item = &mut u8> {
    let of_volumes = settings.volumes.iter_mut().filter_map(|volume| match &mut volume.effect {
        VolumeEffect::Area(area) => Some(area),
        _ => None,
    });
    of_volumes
        .chain(settings.links.iter_mut().map(|link| &mut link.area))
        .chain(settings.generated_links.iter_mut().map(|links| &mut links.area))
        .chain(settings.low_ceilings.iter_mut().map(|ceiling| &mut ceiling.area))
}
