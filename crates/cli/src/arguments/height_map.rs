//! The flags that give a height map its scales.

use anyhow::Result;
use recast::{HeightMapSettings, RawSample};

use super::{number, positive, usage};

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub(super) struct HeightMapArguments {
    /// The distance between the samples of a height map
    #[arg(long, value_name = "N|X,Z", value_parser = spacing)]
    spacing: Option<[f32; 2]>,
    /// The heights of black and of white in a height map
    #[arg(long, value_name = "BLACK,WHITE", value_parser = heights, allow_hyphen_values = true)]
    heights: Option<[f32; 2]>,
    /// The samples in a row of a raw height map [default: it is square]
    #[arg(long, value_name = "N")]
    columns: Option<usize>,
    /// What a sample of a raw height map is [default: u16, or f32 in an .r32]
    #[arg(long, value_name = "TYPE", ignore_case = true)]
    sample: Option<Sample>,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Sample {
    U8,
    U16,
    U16be,
    F32,
}

fn spacing(text: &str) -> Result<[f32; 2], String> {
    let (x, z) = text.split_once(',').unwrap_or((text, text));
    Ok([positive(x)?, positive(z)?])
}

fn heights(text: &str) -> Result<[f32; 2], String> {
    let (black, white) = text.split_once(',').ok_or("give two heights, such as 0,120")?;
    Ok([number(black)?, number(white)?])
}

impl HeightMapArguments {
    /// Overrides `settings` with the flags that were given.
    pub(super) fn apply(&self, settings: &mut Option<HeightMapSettings>) -> Result<()> {
        let settings = match (settings, self.spacing.zip(self.heights)) {
            _ if *self == Self::default() => return Ok(()),
            (Some(settings), _) => settings,
            (unset, Some((spacing, heights))) => {
                unset.insert(HeightMapSettings::new(spacing, heights))
            }
            _ => return Err(usage("a height map needs both --spacing and --heights")),
        };
        settings.spacing = self.spacing.unwrap_or(settings.spacing);
        settings.heights = self.heights.unwrap_or(settings.heights);
        settings.columns = self.columns.or(settings.columns);
        let sample = self.sample.map(|sample| match sample {
            Sample::U8 => RawSample::U8,
            Sample::U16 => RawSample::U16,
            Sample::U16be => RawSample::U16Be,
            Sample::F32 => RawSample::F32,
        });
        settings.sample = sample.or(settings.sample);
        Ok(())
    }
}
