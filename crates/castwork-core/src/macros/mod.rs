//! The three macros. They declare types and tables; ordinary functions do the work.
//!
//! None recurses per kind, field or attribute, so a cast of any size fits the recursion limit.
//! Every name is reached through `$crate` or `::core`, so nothing that a game shadows can matter.

mod cast;
mod methods;
mod pod;
mod pod_enum;

/// Pins each kind's number, which saving needs: a save names its kinds by number.
///
/// Write it after [`cast!`](crate::cast!), counting up from `base:`. A kind that is then moved,
/// removed or left unpinned is a compile error that names it. A retired kind keeps its pin, and
/// renaming a kind in both macros changes nothing.
///
/// ```
/// castwork::cast! {
///     base: 2;
///     spinners: Spinner [8] { rate: f32 }
///     retired: Bobber;
///     chasers: Chaser [4] { speed: f32 }
/// }
/// castwork::pin_stores! { Spinner = 2, Bobber = 3, Chaser = 4 }
/// ```
#[macro_export]
macro_rules! pin_stores {
    ($($Kind:ident = $number:literal),* $(,)?) => {
        const _: () = $crate::__private::check_pins(
            <Cast as $crate::AnyCast>::SCHEMA,
            &[$((::core::stringify!($Kind), $number)),*],
        );
        impl $crate::Pinned for Cast {}
        impl Cast {
            #[doc(hidden)]
            pub const __IS_PINNED: ::core::primitive::bool = true;
        }
    };
    ($($other:tt)*) => {
        ::core::compile_error!("`pin_stores!` takes each kind's number: `Spinner = 2, Bobber = 3`");
    };
}

/// Makes an error's `Debug` its message, so that an `unwrap`, or a `?` in `main`, says what to do.
#[doc(hidden)]
#[macro_export]
macro_rules! __debug_as_display {
    ($Error:ty) => {
        impl ::core::fmt::Debug for $Error {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Display::fmt(self, f)
            }
        }
    };
}
