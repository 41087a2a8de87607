//! Maps on disk: what is read with them, what is not, and what happens when they are saved.

use std::path::{Path, PathBuf};

use glam::Vec3;
use holdover_shared::files::{Recipe, Watcher};
use holdover_shared::map::Stops;

const ROOM: &str = include_str!("maps/room separate.gltf");

/// A folder with a secret in it, and a map's folder two levels down that holds a Blender export.
struct Disk {
    root: tempfile::TempDir,
}

impl Disk {
    fn new() -> Self {
        let disk = Self { root: tempfile::tempdir().unwrap() };
        disk.write("props/room.gltf", ROOM);
        disk.write("props/room separate.bin", include_bytes!("maps/room separate.bin"));
        for secret in ["../../secret", "../../secret.bin", "identity.pem"] {
            disk.write(secret, "hunter2".repeat(300));
        }
        disk
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.root.path().join("maps/yard").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, contents).unwrap();
        path
    }
}

fn recipe(map: &Path) -> Recipe {
    Recipe { map: map.display().to_string(), weapons: None, rate: Default::default() }
}

#[test]
fn a_toml_map_places_models_as_props_and_its_bundle_builds_the_same_map() {
    let disk = Disk::new();
    let text = "version = 1\n[[prop]]\nmodel = 'props/room.gltf'\n\
                [[prop]]\nmodel = 'props\\room.gltf'\nat = [0, 20, 0]\nyaw = 90\nscale = 2\nstops = 'players'\n\
                repeat = { count = 2, step = [0, 20, 0] }";
    let level = recipe(&disk.write("Yard.TOML", text)).load().unwrap();
    let (map, rebuilt) = (&level.rules.map, level.bundle.build().unwrap());
    assert_eq!(
        (map.name.as_str(), map.spawns.len(), map.targets.len(), map.warnings.len()),
        ("Yard", 6, 9, 0)
    );
    assert!(map.bounds[1].abs_diff_eq(Vec3::new(30.0, 46.0, 20.0), 1e-4), "{:?}", map.bounds);
    let pieces: Vec<_> =
        map.pieces.iter().map(|piece| (piece.material.stops, piece.triangles.len())).collect();
    assert_eq!(pieces, [(Stops::Everything, 24), (Stops::Players, 48)]);
    assert!(map.pieces.iter().zip(&rebuilt.pieces).all(|(a, b)| a.triangles == b.triangles));
    assert!(!level.bundle.bytes.windows(7).any(|bytes| bytes == b"hunter2"));
}

#[test]
fn a_map_that_refers_to_anything_outside_its_folder_is_refused() {
    let disk = Disk::new();
    let refusal =
        |name: &str, text: String| recipe(&disk.write(name, text)).load().unwrap_err().to_string();
    let absolute = disk.root.path().join("secret.bin").display().to_string().replace('\\', "/");
    for path in ["../../secret", "..%2F..%2Fsecret.bin", "props/../../../secret.bin", &absolute] {
        let message = refusal("a.gltf", ROOM.replace("room%20separate.bin", path));
        assert!(message.contains("outside the map's folder"), "{message}");
    }
    let message = refusal("a.toml", "version = 1\nprop = [{ model = '../../secret' }]".into());
    assert!(
        message.contains("line 2") && message.contains("outside the map's folder"),
        "{message}"
    );
    let message = refusal("a.gltf", ROOM.replace("room%20separate.bin", "identity.pem"));
    assert!(message.contains("does not end in .bin"), "{message}");

    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&absolute, disk.root.path().join("maps/yard/link.bin")).unwrap();
        let message = refusal("a.gltf", ROOM.replace("room%20separate.bin", "link.bin"));
        assert!(message.contains("leads outside"), "{message}");
    }
}

#[test]
fn a_missing_data_file_a_blend_file_and_an_oversized_map_are_each_named() {
    let disk = Disk::new();
    let huge = disk.write("huge.glb", "");
    std::fs::File::options().write(true).open(&huge).unwrap().set_len(257 << 20).unwrap();
    for (path, cause) in [
        (disk.write("alone.gltf", ROOM), "\"room separate.bin\") is missing"),
        (disk.write("yard.blend", "BLENDER"), "File > Export"),
        (disk.write("half.glb", &include_bytes!("maps/room.glb")[..2000]), "cut short"),
        (huge, "256 MiB"),
    ] {
        let message = recipe(&path).load().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_watcher_follows_the_map_its_props_and_the_weapons_through_a_faulty_save() {
    let disk = Disk::new();
    let weapons = include_str!("../../assets/weapons.toml");
    let map = disk.write("a.toml", "version = 1\nprop = [{ model = 'props/room.gltf' }]");
    let recipe = Recipe { weapons: Some(disk.write("w.toml", weapons)), ..recipe(&map) };
    let mut watcher = Watcher::new(recipe.clone(), recipe.load().unwrap().watched);
    let mut save = |name, text: &str| {
        assert!(watcher.poll().is_none(), "nothing has changed");
        disk.write(name, text);
        assert!(watcher.poll().is_none(), "the save may not be over");
        watcher.poll().unwrap()
    };
    assert_eq!(
        save("props/room.gltf", &ROOM.replace("target.002", "other"))
            .unwrap()
            .rules
            .map
            .targets
            .len(),
        2
    );
    assert_eq!(
        save("w.toml", &weapons.replace("magazine = 50", "magazine = 7"))
            .unwrap()
            .rules
            .weapon(0)
            .magazine,
        7
    );
    let typo = save("a.toml", "version = 1\nprp = []").unwrap_err().in_brief();
    assert!(
        typo.starts_with("a.toml: TOML parse error at line 2")
            && typo.ends_with("did you mean `prop`?"),
        "{typo}"
    );
    assert!(save("a.toml", "version = 1\nprop = [{ model = 'new.gltf' }]").is_err());
    assert!(save("new.gltf", &ROOM.replace("room%20", "props/room%20")).is_ok());
}

#[test]
fn the_manuals_toml_examples_make_one_map_without_a_warning() {
    let disk = Disk::new();
    disk.write("props/shed.glb", include_bytes!("maps/custom-properties.glb"));
    let blocks = include_str!("../../docs/maps.md").split("```");
    let examples = String::from_iter(blocks.filter_map(|part| part.strip_prefix("toml")));
    let map = recipe(&disk.write("a.toml", examples)).load().unwrap().rules.map.clone();
    assert_eq!(map.warnings, [""; 0]);
    assert_eq!((map.spawns.len(), map.features.len(), map.movers.len()), (2, 7, 2));
    assert_eq!(
        (map.drills.len(), map.light.lamps.len(), map.life.spare_magazines),
        (2, 1, Some(2))
    );
}
