//! glam's padding-free types, described as structs of their public fields.

use super::plain;
use crate::schema::{Field, Name, Shape, Shared};
use glam::*;

macro_rules! structs {
    ($($ty:ident, align $align:literal, $part:ty: $($field:ident $index:literal)*;)*) => {$(
        plain!($ty, align $align, stringify!($ty), Shape::Struct(Shared::Static(&[$(Field {
            name: Name::Borrowed(stringify!($field)),
            offset: $index * size_of::<$part>(),
            ty: Shared::Static(<$part>::TYPE),
            default: None,
        }),*])));
        static_assertions::assert_eq_size!($ty, [$part; [$($index),*].len()]);
    )*};
}

structs! {
    Vec2, align 4, f32: x 0 y 1;
    Vec3, align 4, f32: x 0 y 1 z 2;
    Vec4, align 16, f32: x 0 y 1 z 2 w 3;
    Quat, align 16, f32: x 0 y 1 z 2 w 3;
    DVec2, align 8, f64: x 0 y 1;
    DVec3, align 8, f64: x 0 y 1 z 2;
    DVec4, align 8, f64: x 0 y 1 z 2 w 3;
    DQuat, align 8, f64: x 0 y 1 z 2 w 3;
    IVec2, align 4, i32: x 0 y 1;
    IVec3, align 4, i32: x 0 y 1 z 2;
    IVec4, align 4, i32: x 0 y 1 z 2 w 3;
    UVec2, align 4, u32: x 0 y 1;
    UVec3, align 4, u32: x 0 y 1 z 2;
    UVec4, align 4, u32: x 0 y 1 z 2 w 3;
    Mat2, align 16, Vec2: x_axis 0 y_axis 1;
    Mat3, align 4, Vec3: x_axis 0 y_axis 1 z_axis 2;
    Mat4, align 16, Vec4: x_axis 0 y_axis 1 z_axis 2 w_axis 3;
}
