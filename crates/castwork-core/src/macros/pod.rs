/// Declares plain structs and enums, for bodies, globals and the fields of kinds.
///
/// ```
/// use castwork::{Bool, List, Stored, pod};
///
/// pod! {
///     pub enum Mood { Calm, Angry }
///     pub enum Order { Wait, Buy(Gold), March { x: i16, y: i16 } }
///     pub struct Gold(pub u32);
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
/// A tuple struct has one field.
///
/// An **enum** is `Copy`, `Debug` and `PartialEq`, and `Eq` too if no variant has data. It has at
/// most 256 variants, whose data is plain. A field holds one as a [`Stored`](crate::Stored).
///
/// `#[cfg]` and `#[repr]` are refused, since the stored format would depend on the build.
#[macro_export]
macro_rules! pod {
    ($($(#[$($attr:tt)*])* $vis:vis $keyword:ident $Name:ident $body:tt $(;)?)*) => {$(
        $crate::__pod! { $keyword [$([$($attr)*])*] $vis $Name $body }
    )*};
    ($($other:tt)*) => {
        ::core::compile_error!(
            "`pod!` takes `struct Name { field: Type }`, `struct Name(Type);` and \
             `enum Name { Variant }`, with no generics"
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
        } {
            const POINTEE: (&'static ::core::primitive::str, $crate::schema::Referent) =
                (::core::stringify!($Name), $crate::schema::Referent::Kind(<$Name as $crate::ActorKind>::STORE));
        } }
    };

    (struct [$([$($attr:tt)*])*] $vis:vis $Name:ident {
        $($(#[$($field_attr:tt)*])* $field_vis:vis $field:ident: $ty:ty $(= $default:expr)?),* $(,)?
    } $({ $($of_kind:tt)* })?) => {
        $($crate::__pod! { attribute $Name $($attr)* })*
        $($($crate::__pod! { attribute $field $($field_attr)* })*)*

        #[derive(::core::clone::Clone, ::core::fmt::Debug, ::core::cmp::PartialEq)]
        $(#[$($attr)*])*
        #[repr(C)]
        $vis struct $Name {
            $($(#[$($field_attr)*])* $field_vis $field: $ty),*
        }

        $crate::__pod! { plain $Name [$($field: $ty $(= $default)?),*] $($($of_kind)*)? }
    };

    (struct [$([$($attr:tt)*])*] $vis:vis $Name:ident ($field_vis:vis $ty:ty $(= $default:expr)? $(,)?)) => {
        $($crate::__pod! { attribute $Name $($attr)* })*

        #[derive(::core::clone::Clone, ::core::fmt::Debug, ::core::cmp::PartialEq)]
        $(#[$($attr)*])*
        #[repr(C)]
        $vis struct $Name($field_vis $ty);

        $crate::__pod! { plain $Name [0: $ty $(= $default)?] }
    };

    (plain $Name:ident [$($field:tt: $ty:ty $(= $default:expr)?),*] $($of_kind:tt)*) => {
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

            $($of_kind)*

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

    (enum $attrs:tt $vis:vis $Name:ident $body:tt) => {
        $crate::__pod_enum! { $attrs $vis $Name $body }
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

    ($keyword:ident $attrs:tt $vis:vis $Name:ident ($($fields:tt)*)) => {
        ::core::compile_error!(::core::concat!(
            "`", ::core::stringify!($Name), "` can wrap only one type: give its fields names, in braces",
        ));
    };
    ($keyword:ident $attrs:tt $vis:vis $Name:ident $($body:tt)*) => {
        ::core::compile_error!(::core::concat!(
            "the fields of `", ::core::stringify!($Name),
            "` must each read `name: Type` or `name: Type = default`, separated by commas",
        ));
    };
}
