//! Which effects are drawn: those of a preset, but for any that the player has switched.

use holdover_shared::document::within;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Preset {
    Low,
    Medium,
    High,
}

impl Preset {
    pub(crate) const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Effect {
    Toon,
    Outlines,
    Sketch,
    Shadows,
    Ssao,
    LensFlare,
    Grass,
    Mirrors,
    Monitors,
}

impl Effect {
    /// With what a player calls each, and the lowest preset that has it.
    pub(crate) const ALL: [(Self, &str, Option<Preset>); 9] = [
        (Self::Toon, "Toon shading", Some(Preset::Low)),
        (Self::Outlines, "Ink outlines", Some(Preset::Low)),
        (Self::Sketch, "Pencil sketch", None),
        (Self::Shadows, "Shadows", Some(Preset::Medium)),
        (Self::Ssao, "Ambient occlusion", Some(Preset::High)),
        (Self::LensFlare, "Lens flare", Some(Preset::Medium)),
        (Self::Grass, "Grass", Some(Preset::Medium)),
        (Self::Mirrors, "Mirrors", Some(Preset::High)),
        (Self::Monitors, "Monitors", Some(Preset::Medium)),
    ];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum AntiAliasing {
    Off,
    Fxaa,
    #[default]
    Smaa,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Graphics {
    preset: Option<Preset>,
    pub(crate) anti_aliasing: AntiAliasing,
    #[serde(deserialize_with = "shadow_distance")]
    pub(crate) shadow_distance: Option<f32>,
    toon: Option<bool>,
    outlines: Option<bool>,
    sketch: Option<bool>,
    shadows: Option<bool>,
    ssao: Option<bool>,
    lens_flare: Option<bool>,
    grass: Option<bool>,
    mirrors: Option<bool>,
    monitors: Option<bool>,
}

fn shadow_distance<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Option<f32>, D::Error> {
    within::<_, _, 10, 2000>(input).map(Some)
}

impl From<Preset> for Graphics {
    fn from(preset: Preset) -> Self {
        Self { preset: Some(preset), ..Self::default() }
    }
}

impl Graphics {
    pub(crate) fn preset(self) -> Preset {
        self.preset.unwrap_or(Preset::High)
    }

    pub(crate) fn has(mut self, effect: Effect) -> bool {
        let by_preset = Effect::ALL[effect as usize].2.is_some_and(|least| self.preset() >= least);
        self.choice(effect).unwrap_or(by_preset)
    }

    pub(crate) fn switch(&mut self, effect: Effect, on: bool) {
        *self.choice(effect) = Some(on);
    }

    /// In metres.
    pub(crate) fn shadow_reach(self) -> f32 {
        self.shadow_distance.unwrap_or([80.0, 120.0, 300.0][self.preset() as usize])
    }

    /// The side of each split's shadow map, in texels.
    pub(crate) fn shadow_texels(self) -> usize {
        [1024, 1024, 2048][self.preset() as usize]
    }

    fn choice(&mut self, effect: Effect) -> &mut Option<bool> {
        match effect {
            Effect::Toon => &mut self.toon,
            Effect::Outlines => &mut self.outlines,
            Effect::Sketch => &mut self.sketch,
            Effect::Shadows => &mut self.shadows,
            Effect::Ssao => &mut self.ssao,
            Effect::LensFlare => &mut self.lens_flare,
            Effect::Grass => &mut self.grass,
            Effect::Mirrors => &mut self.mirrors,
            Effect::Monitors => &mut self.monitors,
        }
    }
}
