use recast::{Error, SettingsFile};

use crate::assert_refused;

const CASTLE: &str = "
output = 'castle-{profile}.nav'
level = { files = ['castle.glb'], up = 'z', scale = 0.01, exclude = ['Tree*'] }
bake = { max_climb = 0.3, generated_links = { area = 'water' } }
profile = { human = {}, ogre = { agent_radius = 1.2, seeds = [[1, 2, 3]] } }
area = [{ name = 'water', cost = 4, flags = 2, materials = ['Wat*'] }]
unwalkable.nodes = ['Roof']
volume = [{ area = 'water', margin = 0.1, box = [[0, 0, 0], [1, 1, 1]] }]
link = [{ start = [0, 0, 0], end = [0.1, 4, 0], area = 'water' }]
";

#[test]
fn profiles_inherit_and_are_chosen_by_name() {
    let file = SettingsFile::from_toml(CASTLE).unwrap();
    let ogre = file.settings(Some("ogre")).unwrap();
    assert_eq!((ogre.agent_radius, ogre.max_climb, ogre.links[0].flags), (1.2, 0.3, 2));
    assert_eq!(file.settings(Some("human")).unwrap().agent_radius, 0.6);
    assert_refused(file.settings(None), "choose one of: human, ogre");
    assert_refused(file.settings(Some("elf")), "no profile `elf`");
    assert_eq!(SettingsFile::from_toml("").unwrap(), SettingsFile::default());
    assert_eq!(SettingsFile::default().settings(None).unwrap(), &recast::Settings::default());
}

#[test]
fn a_file_is_written_back_whole_or_refused() {
    let mut file = SettingsFile::from_toml(CASTLE).unwrap();
    assert_eq!(SettingsFile::from_toml(&file.to_toml().unwrap()).unwrap(), file);
    file.profiles[0].settings.links[0].area = 9;
    assert_refused(file.to_toml(), "must share");
    file.profiles.truncate(1);
    assert_refused(file.to_toml(), "area 9 needs a name");
}

#[test]
fn links_may_be_wide() {
    let text = "
        bake.generated_links.wide = true
        profile = { human = {}, ogre = { generated_links.wide = false } }
        link = [{ start = [[0.1, 4, 0], [8, 4, 0]], end = [[0, 0, 2], [8.3, 0, 2]] },
                { start = [[0, 4, 0], [8, 4, 0]], end = [4, 0, 2] }]";
    let file = SettingsFile::from_toml(text).unwrap();
    let [human, ogre] = ["human", "ogre"].map(|name| file.settings(Some(name)).unwrap());
    assert!(human.generated_links.unwrap().wide && !ogre.generated_links.unwrap().wide);
    let wide =
        recast::detour::Link::wide([[0.1, 4., 0.], [8., 4., 0.]], [[0., 0., 2.], [8.3, 0., 2.]]);
    assert_eq!(human.links[0], wide);
    assert_eq!(human.links[1].edges().unwrap()[1], [recast::Vec3::new(4.0, 0.0, 2.0); 2]);
    assert_eq!(SettingsFile::from_toml(&file.to_toml().unwrap()).unwrap(), file);
    assert_refused(
        SettingsFile::from_toml("link = [{ start = [0, 0], end = [1, 1, 1] }]"),
        "or an edge",
    );
}

#[test]
fn an_error_has_its_line() {
    let error = SettingsFile::from_toml("\r\n[bake]\rclimb = 1").unwrap_err();
    assert!(matches!(error, Error::Syntax { line: 3, .. }), "{error}");
}

#[cfg(feature = "obj")]
#[test]
fn a_level_from_memory_is_marked() {
    let obj = b"v 0 0 0\nv 0 0 1\nv 1 0 0\no Roof\nf 1 2 3\no Pond\nusemtl Water\nf 1 2 3";
    let mut level = recast::Scene::from_obj(obj).unwrap().flatten(&Default::default()).unwrap();
    assert!(SettingsFile::from_toml(CASTLE).unwrap().mark(&mut level).is_empty());
    let roles: Vec<_> =
        level.parts().iter().map(|part| (part.is_walkable(), part.area())).collect();
    assert_eq!(roles, [(false, 0), (true, 1)]);
}
