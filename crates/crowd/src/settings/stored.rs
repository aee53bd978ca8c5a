//! [`AgentSettings`] in serde's formats.
//!
//! A binary format may have no names, and then cannot tell that a field is missing. So there the fields stay those of
//! release 0.1.0, and later ones that differ from their defaults ride in a further variant of `control`.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{AgentSettings, Control, FilterId};

/// Declares both forms from one list of the fields before `control`, and one of those after it.
macro_rules! forms {
    ([$($early:ident: $early_type:ty),*], [$($late:ident: $late_type:ty),*]) => {
        #[derive(Serialize, Deserialize)]
        #[serde(remote = "AgentSettings", rename = "AgentSettings", default = "AgentSettings::default")]
        struct Readable {
            $($early: $early_type,)*
            control: Control,
            $($late: $late_type,)*
            leeway: f32,
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            keeps_radius: bool,
            #[serde(skip_serializing_if = "is_default")]
            wall_distance: f32,
            #[serde(skip_serializing_if = "is_default")]
            corner_radius: f32,
            #[serde(skip_serializing_if = "is_default")]
            turning_radius: f32,
            #[serde(skip_serializing_if = "is_default")]
            may_reverse: bool,
            #[serde(skip_serializing_if = "is_default")]
            turn_rate: f32,
            #[serde(skip_serializing_if = "is_default_mass")]
            mass: f32,
        }

        #[derive(Serialize, Deserialize)]
        #[serde(rename = "AgentSettings", default)]
        struct Binary {
            $($early: $early_type,)*
            control: ControlAndMore,
            $($late: $late_type,)*
        }

        impl Binary {
            fn of(settings: &AgentSettings) -> Self {
                Self { $($early: settings.$early,)* control: ControlAndMore::of(settings), $($late: settings.$late,)* }
            }

            fn restore(self) -> AgentSettings {
                self.control.apply(AgentSettings { $($early: self.$early,)* $($late: self.$late,)* ..Default::default() })
            }
        }
    };
}

forms!(
    [radius: f32, height: f32, speed: f32, acceleration: f32, arrival_distance: f32, priority: u8,
     pushable: bool, layers: u32, avoids: u32, filter: Option<FilterId>],
    [manual_links: bool, mesh: u8, oversized: bool, user_id: u64]
);

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn is_default_mass(mass: &f32) -> bool {
    *mass == AgentSettings::default().mass
}

fn unless_default<T: Default + PartialEq>(value: T) -> Option<T> {
    Some(value).filter(|value| !is_default(value))
}

impl Default for Binary {
    fn default() -> Self {
        Self::of(&AgentSettings::default())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Control")]
enum ControlAndMore {
    Crowd,
    Physics,
    Game,
    More(Control, Vec<LaterField>),
}

/// New variants go last.
#[derive(Serialize, Deserialize)]
enum LaterField {
    Leeway(f32),
    KeepsRadius,
    WallDistance(f32),
    CornerRadius(f32),
    TurningRadius(f32),
    MayReverse(bool),
    TurnRate(f32),
    Mass(f32),
}

impl ControlAndMore {
    fn of(settings: &AgentSettings) -> Self {
        let mut later = Vec::new();
        if settings.leeway != AgentSettings::default().leeway {
            later.push(LaterField::Leeway(settings.leeway));
        }
        later.extend(settings.keeps_radius.then_some(LaterField::KeepsRadius));
        later.extend(unless_default(settings.wall_distance).map(LaterField::WallDistance));
        later.extend(unless_default(settings.corner_radius).map(LaterField::CornerRadius));
        later.extend(unless_default(settings.turning_radius).map(LaterField::TurningRadius));
        later.extend(unless_default(settings.may_reverse).map(LaterField::MayReverse));
        later.extend(unless_default(settings.turn_rate).map(LaterField::TurnRate));
        later.extend((!is_default_mass(&settings.mass)).then_some(LaterField::Mass(settings.mass)));
        match settings.control {
            control if !later.is_empty() => Self::More(control, later),
            Control::Crowd => Self::Crowd,
            Control::Physics => Self::Physics,
            Control::Game => Self::Game,
        }
    }

    fn apply(self, mut settings: AgentSettings) -> AgentSettings {
        let (control, later) = match self {
            Self::Crowd => (Control::Crowd, Vec::new()),
            Self::Physics => (Control::Physics, Vec::new()),
            Self::Game => (Control::Game, Vec::new()),
            Self::More(control, later) => (control, later),
        };
        for field in later {
            match field {
                LaterField::Leeway(leeway) => settings.leeway = leeway,
                LaterField::KeepsRadius => settings.keeps_radius = true,
                LaterField::WallDistance(value) => settings.wall_distance = value,
                LaterField::CornerRadius(value) => settings.corner_radius = value,
                LaterField::TurningRadius(value) => settings.turning_radius = value,
                LaterField::MayReverse(value) => settings.may_reverse = value,
                LaterField::TurnRate(value) => settings.turn_rate = value,
                LaterField::Mass(value) => settings.mass = value,
            }
        }
        settings.with_control(control)
    }
}

impl Serialize for AgentSettings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            Readable::serialize(self, serializer)
        } else {
            Binary::of(self).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for AgentSettings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            Readable::deserialize(deserializer)
        } else {
            Binary::deserialize(deserializer).map(Binary::restore)
        }
    }
}
