//! The `glam` feature gives the same bits everywhere, though this package turns on `glam/std`.

use castwork::Rng;
use castwork::glam::{Vec2, Vec4};

#[test]
fn trigonometry_is_not_the_platforms() {
    let mut rng = Rng::new(1);
    for _ in 0..10_000 {
        let [x, y] = [(); 2].map(|()| rng.range_f32(-9.0..9.0));
        assert_eq!(Vec2::new(x, y).to_angle().to_bits(), castwork::math::atan2(y, x).to_bits());
        assert_eq!(Vec2::splat(x).exp().x.to_bits(), castwork::math::exp(x).to_bits());
    }
}

#[test]
fn a_dot_product_adds_from_left_to_right() {
    let mut rng = Rng::new(2);
    for _ in 0..10_000 {
        let [a, b] = [(); 2].map(|()| Vec4::from([(); 4].map(|()| rng.range_f32(-9.0..9.0))));
        assert_eq!(a.dot(b), a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
    }
}
