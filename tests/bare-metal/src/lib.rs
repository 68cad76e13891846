#![no_std]
#![forbid(unsafe_code)]

renamed::cast! { spinners: Spinner [8] { rate: f32 } }
renamed::pin_stores! { Spinner = 0 }

pub fn play() -> Option<u64> {
    let mut cast = Cast::new();
    cast.spawn(Spinner { rate: renamed::math::sin(renamed::Rng::new(1).f32()) }).ok()?;
    Some(cast.checksum())
}

/// A second panic handler is an error, so this proves that `std` is absent.
#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
