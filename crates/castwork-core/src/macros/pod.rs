/// Declares plain structs and fieldless enums, for bodies, globals and the fields of kinds.
///
/// ```
/// use castwork::{Bool, List, Stored, pod};
///
/// pod! {
///     pub enum Mood { Calm, Angry }
///
///     /// Doc comments and derives pass through.
///     #[derive(Eq, Hash)]
///     pub struct Stats {
///         pub bag: List<u8, 4>,
///         pub hp: u16 = 100,
///         pub mood: Stored<Mood> = Mood::Angry,
///         pub awake: Bool = true,
///     }
/// }
///
/// let stats = Stats::default();
/// assert_eq!((stats.hp, stats.mood.get(), stats.awake.get()), (100, Mood::Angry, true));
/// ```
///
/// A **struct** is `Copy`, `Debug`, `PartialEq`, `Pod` and [`Plain`](crate::Plain), as its fields
/// must be. Padding is a compile error that says where it is. If a field declares a default, the
/// struct implements `Default`, and old saves that lack the field load with that value.
///
/// An **enum** is `Copy`, `Debug` and `Eq`, and has at most 256 variants. A field holds one as a
/// [`Stored`](crate::Stored).
///
/// `#[cfg]` and `#[repr]` are refused, since the stored format would depend on the build.
#[macro_export]
macro_rules! pod {
    ($($(#[$($attr:tt)*])* $vis:vis $keyword:ident $Name:ident { $($body:tt)* })*) => {$(
        $crate::__pod! { $keyword [$([$($attr)*])*] $vis $Name { $($body)* } }
    )*};
    ($($other:tt)*) => {
        ::core::compile_error!(
            "`pod!` takes `struct Name { field: Type }` and `enum Name { Variant }`, \
             with no generics and no tuple structs"
        );
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __pod {
    // A kind of a cast, whose fields are all public.
    (kind $attrs:tt $Name:ident {
        $($(#[$($field_attr:tt)*])* $field_vis:vis $field:ident: $ty:ty $(= $default:expr)?),* $(,)?
    }) => {
        $crate::__pod! { struct $attrs pub $Name {
            $($(#[$($field_attr)*])* pub $field: $ty $(= $default)?),*
        } }
    };

    (struct [$([$($attr:tt)*])*] $vis:vis $Name:ident {
        $($(#[$($field_attr:tt)*])* $field_vis:vis $field:ident: $ty:ty $(= $default:expr)?),* $(,)?
    }) => {
        $($crate::__pod! { attribute $Name $($attr)* })*
        $($($crate::__pod! { attribute $field $($field_attr)* })*)*

        #[derive(::core::clone::Clone, ::core::fmt::Debug, ::core::cmp::PartialEq)]
        $(#[$($attr)*])*
        #[repr(C)]
        $vis struct $Name {
            $($(#[$($field_attr)*])* $field_vis $field: $ty),*
        }

        // With a derive, a `String` field would be met first by `Copy`'s error, not by our advice at
        // that field. The `for` keeps an unmet bound from being an error here.
        impl ::core::marker::Copy for $Name where $(for<'any> $ty: ::core::marker::Copy),* {}

        const _: () = {
            $crate::__private::check_padding(<$Name as $crate::Plain>::TYPE);
            // What keeps a `List` of these free of padding.
            ::core::assert!(
                ::core::mem::size_of::<<$Name as $crate::Plain>::ListHeader>()
                    .is_multiple_of(::core::mem::align_of::<$Name>())
            );
        };
        // SAFETY: `TYPE` below compiles only if every field is `Plain`, and so `Pod`.
        unsafe impl $crate::__private::Zeroable for $Name {}
        // SAFETY: likewise; it is `repr(C)`, and `check_padding` above finds no padding.
        unsafe impl $crate::__private::Pod for $Name where $(for<'any> $ty: ::core::marker::Copy),* {}

        impl $crate::__private::Sealed for $Name {}
        impl $crate::Plain for $Name where $(for<'any> $ty: ::core::marker::Copy),* {
            const TYPE: &'static $crate::schema::Type = &$crate::schema::Type {
                name: $crate::schema::Name::Borrowed(::core::stringify!($Name)),
                size: ::core::mem::size_of::<$Name>(),
                shape: $crate::schema::Shape::Struct($crate::schema::Shared::Static(&[$(
                    $crate::schema::Field {
                        name: $crate::schema::Name::Borrowed(::core::stringify!($field)),
                        offset: ::core::mem::offset_of!($Name, $field),
                        ty: $crate::schema::Shared::Static(<$ty as $crate::Plain>::TYPE),
                        default: $crate::__pod!(default_writer $ty $(= $default)?),
                    }
                ),*])),
            };

            type ListHeader = [::core::primitive::u8; $crate::__private::list_header(&[
                $(::core::mem::size_of::<<$ty as $crate::Plain>::ListHeader>()),*
            ])];

            #[inline]
            fn write_defaults(&mut self) {$(
                <$ty as $crate::Plain>::write_defaults(&mut self.$field);
                $(self.$field = $crate::__private::DefaultFor::<$ty>::into_field($default);)?
            )*}
        }

        $crate::__pod! { impl_default $Name $($($default;)?)* }
    };

    (enum [$([$($attr:tt)*])*] $vis:vis $Name:ident {
        $($(#[$($variant_attr:tt)*])* $Variant:ident $(= $number:expr)?),+ $(,)?
    }) => {
        $($crate::__pod! { attribute $Name $($attr)* })*
        $($($crate::__pod! { attribute $Variant $($variant_attr)* })*)*

        #[derive(
            ::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug,
            ::core::cmp::PartialEq, ::core::cmp::Eq,
        )]
        $(#[$($attr)*])*
        $vis enum $Name {
            $($(#[$($variant_attr)*])* $Variant $(= $number)?),+
        }

        const _: () = ::core::assert!(
            <$Name as $crate::PodEnum>::ALL.len() <= 256,
            ::core::concat!("`", ::core::stringify!($Name), "` has more than 256 variants: store a `u16` instead"),
        );

        impl $crate::__private::Sealed for $Name {}
        impl $crate::PodEnum for $Name {
            const ALL: &'static [Self] = &[$(Self::$Variant),+];
            const TYPE: &'static $crate::schema::Type = &$crate::schema::Type {
                name: $crate::schema::Name::Borrowed(::core::stringify!($Name)),
                size: 1,
                shape: $crate::schema::Shape::Enum($crate::schema::Shared::Static(&[
                    $($crate::schema::Name::Borrowed(::core::stringify!($Variant))),+
                ])),
            };

            #[inline]
            fn position(self) -> ::core::primitive::u8 {
                enum Position { $($Variant),+ }
                match self {
                    $(Self::$Variant => Position::$Variant as ::core::primitive::u8),+
                }
            }
        }

        $crate::__encode_as! {
            $Name,
            $crate::Stored<$Name>,
            <$crate::Stored<$Name> as ::core::convert::From<$Name>>::from,
            |stored| ::core::result::Result::Ok($crate::Stored::get(stored))
        }
    };

    (default_writer $ty:ty) => { ::core::option::Option::None };
    (default_writer $ty:ty = $default:expr) => {
        ::core::option::Option::Some(|bytes| {
            let value = $crate::__private::DefaultFor::<$ty>::into_field($default);
            bytes.copy_from_slice($crate::__private::bytes_of(&value));
        })
    };

    // With no declared default, `Default` is left for the user to derive.
    (impl_default $Name:ident) => {};
    (impl_default $Name:ident $($default:expr;)+) => {
        impl ::core::default::Default for $Name {
            #[inline]
            fn default() -> Self {
                <Self as $crate::Plain>::initial()
            }
        }
    };

    (attribute $on:ident cfg $($rest:tt)*) => { $crate::__pod! { refuse cfg $on } };
    (attribute $on:ident repr $($rest:tt)*) => { $crate::__pod! { refuse repr $on } };
    (attribute $($any:tt)*) => {};
    (refuse $attribute:ident $on:ident) => {
        ::core::compile_error!(::core::concat!(
            "`", ::core::stringify!($on), "` cannot have a `#[", ::core::stringify!($attribute),
            "]`: remove it, since what is stored must be laid out alike in every build",
        ));
    };

    (enum $attrs:tt $vis:vis $Name:ident $body:tt) => {
        ::core::compile_error!(::core::concat!(
            "`", ::core::stringify!($Name), "` needs one or more variants with no fields, separated by commas",
        ));
    };
    ($keyword:ident $attrs:tt $vis:vis $Name:ident $body:tt) => {
        ::core::compile_error!(::core::concat!(
            "the fields of `", ::core::stringify!($Name),
            "` must each read `name: Type` or `name: Type = default`, separated by commas",
        ));
    };
}
