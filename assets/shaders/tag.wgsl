// Reads the bits that `tag.rs` packs.
#define_import_path holdover::tag

const MAX_LIGHT = 2.0;

fn share(tag: u32, first: u32, count: u32, most: f32) -> f32 {
    return f32(extractBits(tag, first, count)) / most;
}

fn wearers_color(tag: u32) -> vec3<f32> {
    let root = vec3(share(tag, 0u, 5u, 31.0), share(tag, 5u, 5u, 31.0), share(tag, 10u, 5u, 31.0));
    return root * root;
}

fn wearers_rim(tag: u32) -> f32 {
    return share(tag, 15u, 1u, 1.0);
}

fn wearers_shield(tag: u32) -> f32 {
    return share(tag, 16u, 3u, 7.0);
}

fn measured_light(tag: u32) -> vec3<f32> {
    let root = share(tag, 19u, 6u, 63.0);
    let offset = vec2(share(tag, 25u, 4u, 14.0), share(tag, 29u, 3u, 6.0)) - 0.5;
    let stops = offset * abs(offset) * 8.0;
    let hue = exp2(vec3(stops.x, stops.y, -stops.x));
    return hue / max(hue.r, max(hue.g, hue.b)) * root * root * MAX_LIGHT;
}
