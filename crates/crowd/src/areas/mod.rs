//! After each move: the speed that an agent's area allows, and events about the areas that it visits.
//!
//! A crowd that has given no area any settings skips all of this.

mod ahead;
mod visits;

use glam::Vec3Swizzles;

use self::ahead::Entry;
use crate::agent::{Agent, Footing, Ground};
use crate::{AreaSettings, Event};

/// The settings that the game has given to areas.
#[derive(Clone, Debug, Default)]
pub(crate) struct AreaRules {
    /// By area, as far as the highest that has been set.
    settings: Vec<AreaSettings>,
    has_events: bool,
    longest_notice: f32,
}

impl AreaRules {
    pub(crate) fn set(&mut self, area: u8, settings: AreaSettings) {
        let count = self.settings.len().max(usize::from(area) + 1);
        self.settings.resize(count, AreaSettings::default());
        self.settings[usize::from(area)] = settings;
        self.has_events = self.settings.iter().any(|area| area.events);
        self.longest_notice = self.settings.iter().map(|area| area.notice).fold(0.0, f32::max);
    }

    pub(crate) fn of(&self, area: u8) -> AreaSettings {
        self.settings.get(usize::from(area)).copied().unwrap_or_default()
    }

    pub(crate) fn all(&self) -> &[AreaSettings] {
        &self.settings
    }
}

/// The events of some agents in one slice, with working memory.
#[derive(Debug, Default)]
pub(crate) struct AreaReport {
    pub events: Vec<Event>,
    entries: Vec<Entry>,
}

impl Agent {
    /// Takes in where the last `seconds` have brought it. The game's own moves took `elapsed`.
    pub(crate) fn notice_areas(
        &mut self,
        ground: &mut Ground<'_>,
        (rules, report): (&AreaRules, &mut AreaReport),
        [seconds, elapsed]: [f32; 2],
        tick: u32,
    ) {
        let is_reporting = rules.has_events || self.area_visits().next().is_some();
        let here = match self.machine.footing() {
            Footing::Unbound if is_reporting => ground.nearest(self.point).filter(|nearest| {
                nearest.point.xz().distance(self.point.xz()) <= self.settings.radius
            }),
            _ => self.position(),
        };
        let here = here.and_then(|here| Some((here, ground.mesh.polygon(here.polygon)?.area())));
        self.adapt_speed(here.map_or(1.0, |(_, area)| rules.of(area).speed_factor), seconds);
        if !is_reporting {
            return;
        }
        self.notice_link(ground, rules, report);
        let mut log = self.visit_log(rules, &mut report.events);
        match here {
            Some((here, area)) => log.stand(ground, here, area, elapsed),
            None => log.stand_off_ground(),
        }
        if tick.wrapping_add(self.id.index).is_multiple_of(ahead::PERIOD) {
            let interval = ahead::PERIOD as f32 * seconds;
            self.look_ahead(ground, here, (rules, &mut report.entries), interval);
            let mut log = self.visit_log(rules, &mut report.events);
            log.expect(&mut report.entries, here.map(|(_, area)| area), interval);
        }
    }

    /// Reports the area of the link that it is on, if any.
    pub(crate) fn notice_link(
        &mut self,
        ground: &Ground<'_>,
        rules: &AreaRules,
        report: &mut AreaReport,
    ) {
        if let Some(area) = self.link_area(ground) {
            self.visit_log(rules, &mut report.events).cross_link(area);
        }
    }

    fn link_area(&self, ground: &Ground<'_>) -> Option<u8> {
        Some(ground.mesh.link(self.rare.crossing.as_ref()?.way.link)?.area)
    }

    /// One that comes in too fast brakes as it would for anything else.
    fn adapt_speed(&mut self, factor: f32, seconds: f32) {
        self.speed_factor = if factor < self.speed_factor {
            let braked = self.velocity.length() - self.settings.acceleration * seconds;
            (braked / self.settings.speed).clamp(factor, self.speed_factor)
        } else {
            factor
        };
    }
}
