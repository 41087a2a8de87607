//! The shaders of `assets/shaders`, built in.

use bevy::asset::uuid_handle;
use bevy::prelude::*;

macro_rules! shaders {
    ($($name:ident = $file:literal $id:tt,)*) => {
        $(pub(crate) const $name: Handle<Shader> = uuid_handle!($id);)*

        pub(super) fn plugin(app: &mut App) {
            let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
            $(
                let source = include_str!(concat!("../../../assets/shaders/", $file));
                shaders.insert(&$name, Shader::from_wgsl(source, $file)).expect("a UUID is never stale");
            )*
        }
    };
}

shaders! {
    NOISE = "noise.wgsl" "6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a01",
    PATTERNS = "patterns.wgsl" "6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a02",
    TAG = "tag.wgsl" "6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a0d",
    BAKED = "baked.wgsl" "6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a0e",
    PAINT = "paint.wgsl" "6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a0f",
    TOON = "toon.wgsl" "6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a03",
    PREPASS = "prepass.wgsl" "6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a04",
    SURFACE = "surface.wgsl" "6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a05",
    STILL = "still.wgsl" "6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a10",
    GRASS = "grass.wgsl" "6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a06",
    SKY = "sky.wgsl" "6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a07",
    INK = "ink.wgsl" "6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a08",
    PARTICLE = "particle.wgsl" "6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a09",
    BACKDROP = "backdrop.wgsl" "6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a0a",
    FLARE = "flare.wgsl" "6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a0b",
    SKETCH = "sketch.wgsl" "6f0d3c52-41a7-4a53-9b1e-0c7d1b5e8a0c",
}
