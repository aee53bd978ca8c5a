//! All that the build without the baker leaves out.

mod level;

mod shapes;

mod volume;

mod settings;

mod settings_file;

mod bake;

mod world;

mod edits;

mod jobs;
