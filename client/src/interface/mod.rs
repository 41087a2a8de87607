//! What lies over and around the world: the HUD, the menus, the loading screen and the window.

pub(crate) mod pace;

pub(crate) mod hud;

pub(crate) mod timeline;

pub(crate) mod menu;

pub(crate) mod rehearsal;

pub(crate) mod display;
