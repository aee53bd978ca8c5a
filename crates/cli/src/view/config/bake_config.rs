//! All that the page can set about a bake, and its form as JSON, which the API calls a "recipe".

use anyhow::{Context, Result, ensure};
use detour::{AreaKind, Conversion, MeshSettings, NavMesh};
use recast::{Settings, VolumeEffect};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BakeConfig {
    pub settings: Settings,
    pub conversion: Conversion,
}

impl BakeConfig {
    pub(crate) fn new(mut settings: Settings, conversion: Conversion) -> Self {
        name_areas(&mut settings);
        Self { settings, conversion }
    }

    /// As JSON, with the links' user ids as text, since JavaScript would round them.
    pub(crate) fn to_page(&self) -> Result<Value> {
        // By way of text, an `f32` keeps its shortest digits.
        let mut value: Value = serde_json::from_str(&serde_json::to_string(self)?)?;
        user_ids(&mut value).for_each(|id| *id = id.to_string().into());
        Ok(value)
    }

    /// The reverse of [`to_page`](Self::to_page).
    pub(crate) fn from_page(mut value: Value) -> Result<Self> {
        for id in user_ids(&mut value) {
            let number = id.as_str().and_then(|text| text.parse::<u64>().ok());
            *id = number.context("a link's user_id must be a whole number, as text")?.into();
        }
        Ok(serde_json::from_value(value)?)
    }

    /// Refuses what no bake could accept.
    pub(crate) fn checked(self) -> Result<Self> {
        let Self { settings, conversion } = self;
        settings.validate()?;
        let scale = conversion.scale;
        ensure!(
            scale > 0.0 && scale.is_finite(),
            "conversion.scale must be more than 0, not {scale}"
        );
        // An empty mesh checks the areas and links as the baked one will.
        let mut blank = MeshSettings::default();
        blank.areas.clone_from(&settings.areas);
        let mut trial = NavMesh::new(blank)?;
        settings.links.iter().try_for_each(|&link| trial.add_link(link).map(drop))?;
        Ok(Self::new(settings, conversion))
    }
}

/// Gives a name to each area that a volume or a link has, as a settings file needs.
fn name_areas(settings: &mut Settings) {
    let of_volumes = settings.volumes.iter().filter_map(|volume| match volume.effect {
        VolumeEffect::Area(area) => Some(area),
        _ => None,
    });
    for area in of_volumes.chain(settings.links.iter().map(|link| link.area)) {
        let is_plain = area == 0 && settings.areas.iter().all(|kind| kind.name != "ground");
        if !is_plain && settings.areas.iter().all(|kind| kind.id != area) {
            settings.areas.push(AreaKind::new(area, format!("area_{area}")));
        }
    }
}

fn user_ids(config: &mut Value) -> impl Iterator<Item = &mut Value> {
    let links = config.pointer_mut("/settings/links").and_then(Value::as_array_mut);
    links.into_iter().flatten().filter_map(|link| link.get_mut("user_id"))
}
