//! Stage 3: the velocity that each agent would have if it were alone, and what lies ahead on its path.

mod curve;
mod narrows;
mod steering;

pub(crate) use narrows::Section;
