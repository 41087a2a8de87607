//! Builds a model out of simple coloured shapes, as one mesh.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use holdover_shared::map::Triangle;

#[derive(Default)]
pub(crate) struct Kit {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    colors: Vec<Vec4>,
}

impl Kit {
    /// A flat face, anticlockwise from outside.
    pub(crate) fn face(&mut self, [a, b, c]: Triangle, color: Color) -> &mut Self {
        self.positions.extend([a, b, c]);
        self.normals.extend([(b - a).cross(c - a).normalize_or(Vec3::Y); 3]);
        self.colors.extend([color.to_linear().to_vec4(); 3]);
        self
    }

    /// One of Bevy's own shapes.
    pub(crate) fn shape(
        &mut self,
        shape: impl Into<Mesh>,
        place: Transform,
        color: Color,
    ) -> &mut Self {
        let mesh = shape.into().transformed_by(place).with_duplicated_vertices();
        let vectors = |attribute| {
            let values = mesh.attribute(attribute).and_then(|values| values.as_float3());
            values.expect("Bevy's shapes have both").iter().copied().map(Vec3::from)
        };
        self.positions.extend(vectors(Mesh::ATTRIBUTE_POSITION));
        self.normals.extend(vectors(Mesh::ATTRIBUTE_NORMAL));
        self.colors.resize(self.positions.len(), color.to_linear().to_vec4());
        self
    }

    pub(crate) fn capsule(&mut self, from: Vec3, to: Vec3, radius: f32, color: Color) -> &mut Self {
        let capsule = Capsule3d::new(radius, from.distance(to)).mesh().longitudes(16).latitudes(8);
        self.shape(capsule, Self::along(from, to), color)
    }

    pub(crate) fn tube(&mut self, from: Vec3, to: Vec3, radius: f32, color: Color) -> &mut Self {
        let tube = Cylinder::new(radius, from.distance(to)).mesh().resolution(14);
        self.shape(tube, Self::along(from, to), color)
    }

    /// A convex outline of (z, y) points, given a `width` about `x`, with bevelled edges.
    pub(crate) fn slab(
        &mut self,
        outline: &[(f32, f32)],
        x: f32,
        width: f32,
        color: Color,
    ) -> &mut Self {
        let corners: Vec<_> = outline.iter().map(|&(z, y)| Vec3::new(x, y, z)).collect();
        let centre = corners.iter().sum::<Vec3>() / corners.len() as f32;
        let bevel = width * 0.16;
        let ring = |side: f32, inset: f32| -> Vec<_> {
            let shrunk = |&corner: &Vec3| {
                let reach = corner - centre;
                corner - reach.signum() * (reach.abs() * 0.4).min(Vec3::splat(inset))
            };
            corners
                .iter()
                .map(|corner| shrunk(corner) + Vec3::X * side * (width / 2.0 - bevel + inset))
                .collect()
        };
        let rings = [ring(-1.0, bevel), ring(-1.0, 0.0), ring(1.0, 0.0), ring(1.0, bevel)];
        let mut outward = |[a, b, c]: Triangle| {
            let flipped = (b - a).cross(c - a).dot(a - centre) < 0.0;
            self.face(if flipped { [a, c, b] } else { [a, b, c] }, color);
        };
        for (this, next) in (0..corners.len()).map(|index| (index, (index + 1) % corners.len())) {
            for pair in rings.windows(2) {
                outward([pair[0][this], pair[0][next], pair[1][next]]);
                outward([pair[0][this], pair[1][next], pair[1][this]]);
            }
            if this > 0 && next > 0 {
                [&rings[0], &rings[3]]
                    .into_iter()
                    .for_each(|cap| outward([cap[0], cap[this], cap[next]]));
            }
        }
        self
    }

    /// A bevelled box.
    pub(crate) fn block(
        &mut self,
        centre: [f32; 3],
        [width, height, depth]: [f32; 3],
        color: Color,
    ) -> &mut Self {
        let corner = |(z, y): (f32, f32)| (centre[2] + z * depth, centre[1] + y * height);
        let outline = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(corner);
        self.slab(&outline, centre[0], width, color)
    }

    /// Puts a shape's Y axis on the line between two points.
    pub(crate) fn along(from: Vec3, to: Vec3) -> Transform {
        let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
        Transform::from_translation(from.midpoint(to)).with_rotation(turn)
    }

    pub(crate) fn build(&mut self) -> Mesh {
        let Self { positions, normals, colors } = std::mem::take(self);
        triangle_list(positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
    }
}

/// A mesh of these corners, three by three.
pub(crate) fn triangle_list(corners: Vec<Vec3>) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
}
