//! The classes of entity that have a counterpart. The converter and the editor's definitions both
//! come from this table.

use crate::map::Team::{self, Blue, Red};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    World,
    Solid,
    /// Drawn, and not solid.
    Illusion,
    Door,
    Lift,
    Pad,
    Teleporter,
    Hurt,
    Ladder,
    /// A named place, which is also where pads and teleporters lead.
    Marker,
    Spawn(Option<Team>),
    /// A spawn, in a map that has no other.
    Start,
    Flag(Team),
    Lamp,
    Health(u8),
    Ammunition,
    Weapon(&'static str),
    /// It matters only to Quake or its compilers, and is not missed.
    Nothing,
}

/// The editor offers the first name of each row. One that ends in `*` stands for all that start so.
pub(super) const CLASSES: &[(Kind, &str)] = &[
    (Kind::World, "worldspawn"),
    (Kind::Illusion, "func_illusionary func_detail_illusionary func_water"),
    (Kind::Solid, "func_detail func_detail* func_group func_wall"),
    (Kind::Door, "func_door func_door_secret"),
    (Kind::Lift, "func_plat"),
    (Kind::Pad, "trigger_push"),
    (Kind::Teleporter, "trigger_teleport misc_teleporter"),
    (Kind::Hurt, "trigger_hurt"),
    (Kind::Ladder, "func_ladder"),
    (Kind::Marker, "info_teleport_destination misc_teleporter_dest target_position info_notnull"),
    (Kind::Spawn(None), "info_player_deathmatch"),
    (Kind::Spawn(Some(Red)), "info_player_team1 team_ctf_redspawn"),
    (Kind::Spawn(Some(Blue)), "info_player_team2 team_ctf_bluespawn"),
    (Kind::Start, "info_player_start info_player_coop"),
    (Kind::Flag(Red), "item_flag_team1 team_ctf_redflag"),
    (Kind::Flag(Blue), "item_flag_team2 team_ctf_blueflag"),
    (Kind::Lamp, "light light_*"),
    (Kind::Health(10), "item_health_small item_armor_shard"),
    (Kind::Health(50), "item_health_large item_armor*"),
    (Kind::Health(100), "item_health_mega"),
    (Kind::Health(25), "item_health"),
    (
        Kind::Ammunition,
        "item_ammunition item_shells item_spikes item_rockets item_cells item_weapon ammo_*",
    ),
    (Kind::Weapon("Condor"), "weapon_rocketlauncher weapon_bfg"),
    (Kind::Weapon("Puffin"), "weapon_grenadelauncher"),
    (Kind::Weapon("Shrike"), "weapon_supershotgun weapon_shotgun"),
    (Kind::Weapon("Heron"), "weapon_railgun weapon_lightning weapon_supernailgun"),
    (
        Kind::Weapon("Kestrel"),
        "weapon_nailgun weapon_machinegun weapon_chaingun weapon_hyperblaster weapon_plasmagun",
    ),
    (Kind::Nothing, "info_null info_intermission info_player_intermission func_areaportal"),
];

impl Kind {
    /// `class` is in lower case.
    pub(super) fn of(class: &str) -> Option<Self> {
        let fits = |name: &str| {
            name.strip_suffix('*').map_or(name == class, |start| class.starts_with(start))
        };
        CLASSES.iter().find(|(_, names)| names.split(' ').any(fits)).map(|&(kind, _)| kind)
    }
}
