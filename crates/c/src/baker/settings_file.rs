//! The TOML file that the command reads too.

use std::sync::RwLock;

use recast::{Settings, SettingsFile};

use super::level::navmesh_level;
use super::settings::navmesh_settings;
use crate::boundary::*;

/// One profile of a settings file, as `navmesh bake` reads it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_settings_file {
    pub id: u64,
}
handle!(navmesh_settings_file, "settings file", RwLock<ChosenProfile>);

pub(crate) struct ChosenProfile {
    file: SettingsFile,
    pub(super) settings: Settings,
}

/// Reads a file. `profile` is null unless it has several.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_settings_file_load(
    path: *const c_char,
    profile: *const c_char,
    file: Option<&mut MaybeUninit<navmesh_settings_file>>,
) -> navmesh_result {
    Handle::create(file, || {
        // SAFETY: the header's rule for strings.
        let (path, profile) = unsafe { (file_path(path)?, optional_text(profile, "profile")?) };
        let file = SettingsFile::load(path)?;
        Ok(ChosenProfile { settings: file.settings(profile)?.clone(), file })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_settings_file_destroy(file: navmesh_settings_file) -> navmesh_result {
    file.destroy()
}

/// Its settings, which you may change. They name the file for its lists, so keep that while you use them.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_settings_file_settings(
    file: navmesh_settings_file,
    settings: Option<&mut MaybeUninit<navmesh_settings>>,
) -> navmesh_result {
    call(|| put(settings, navmesh_settings { file, ..(&file.read()?.settings).into() }))
}

/// Makes a level of the files that it names, and marks it. It gives warnings of unused patterns.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_settings_file_load_level(
    file: navmesh_settings_file,
    level: Option<&mut MaybeUninit<navmesh_level>>,
) -> navmesh_result {
    Handle::create(level, || {
        let (level, warnings) = file.read()?.file.load_level()?;
        set_warnings(warnings);
        Ok(level)
    })
}

/// Changes a level of your own by the file's patterns for materials and nodes. It gives warnings.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_settings_file_mark(
    file: navmesh_settings_file,
    level: navmesh_level,
) -> navmesh_result {
    call(|| {
        set_warnings(file.read()?.file.mark(&mut *level.write()?));
        Ok(())
    })
}
