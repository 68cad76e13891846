/// The enums of `pod!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __pod_enum {
    // With no data, it is `Eq` and can list its variants.
    ([$([$($attr:tt)*])*] $vis:vis $Name:ident {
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

        impl $crate::PodEnum for $Name {
            const ALL: &'static [Self] = &[$(Self::$Variant),+];

            #[inline]
            fn position(self) -> ::core::primitive::u8 {
                let mut tag = [0];
                $crate::Storable::write(self, &mut tag);
                tag[0]
            }
        }

        $crate::__pod_enum! { storable $Name $($Variant)+ }
    };

    ([$([$($attr:tt)*])*] $vis:vis $Name:ident {$(
        $(#[$($variant_attr:tt)*])* $Variant:ident
        $(($($item:ty),* $(,)?))?
        $({ $($(#[$($field_attr:tt)*])* $field:ident: $ty:ty $(= $default:expr)?),* $(,)? })?
    ),+ $(,)?}) => {
        $($crate::__pod! { attribute $Name $($attr)* })*
        $($($crate::__pod! { attribute $Variant $($variant_attr)* })*)*
        $($($($($crate::__pod! { attribute $field $($field_attr)* })*)*)?)+

        #[derive(::core::clone::Clone, ::core::fmt::Debug, ::core::cmp::PartialEq)]
        $(#[$($attr)*])*
        $vis enum $Name {$(
            $(#[$($variant_attr)*])* $Variant $(($($item),*))? $({ $($(#[$($field_attr)*])* $field: $ty),* })?
        ),+}

        // As for a struct, this lets our advice about a field's type come first.
        impl ::core::marker::Copy for $Name
        where
            $($($(for<'any> $item: ::core::marker::Copy,)*)? $($(for<'any> $ty: ::core::marker::Copy,)*)?)+
        {}

        $crate::__pod_enum! {
            storable $Name $($Variant $(($($item),*))? $({ $($field: $ty $(= $default)?),* })?)+
        }
    };

    (storable $Name:ident $(
        $Variant:ident $(($($item:ty),*))? $({ $($field:ident: $ty:ty $(= $default:expr)?),* })?
    )+) => {
        impl $crate::__private::Sealed for $Name {}

        const _: () = {
            #[allow(clippy::enum_variant_names)]
            enum __Tag { $($Variant),+ }

            ::core::assert!(
                [$(__Tag::$Variant),+].len() <= 256,
                ::core::concat!("`", ::core::stringify!($Name), "` has more than 256 variants: store a `u16` instead"),
            );

            impl $crate::Storable for $Name
            where
                $($($(for<'any> $item: ::core::marker::Copy,)*)? $($(for<'any> $ty: ::core::marker::Copy,)*)?)+
            {
                const TYPE: &'static $crate::schema::Type = &$crate::schema::Type {
                    name: $crate::schema::Name::Borrowed(::core::stringify!($Name)),
                    size: ::core::mem::size_of::<Self::Bytes>(),
                    shape: $crate::schema::Shape::Enum($crate::schema::Shared::Static(&[$(
                        $crate::schema::Variant {
                            name: $crate::schema::Name::Borrowed(::core::stringify!($Variant)),
                            fields: $crate::schema::Shared::Static(&$crate::__private::variants::fields([
                                $($(("", <$item as $crate::Plain>::TYPE, ::core::option::Option::None),)*)?
                                $($((
                                    ::core::stringify!($field),
                                    <$ty as $crate::Plain>::TYPE,
                                    $crate::__pod!(default_writer $ty $(= $default)?),
                                ),)*)?
                            ])),
                        }
                    ),+])),
                };

                type Bytes = [::core::primitive::u8; $crate::__private::variants::size(&[$(
                    0 $($(+ ::core::mem::size_of::<$item>())*)? $($(+ ::core::mem::size_of::<$ty>())*)?
                ),+])];

                #[inline]
                #[allow(unused_mut, unused_variables)]
                fn read(bytes: &[::core::primitive::u8]) -> Self {
                    let known = (bytes[0] as ::core::primitive::usize) < [$(__Tag::$Variant),+].len();
                    let (tag, mut data) = (if known { bytes[0] } else { 0 }, &bytes[1..]);
                    match tag {
                        $(_ if tag == __Tag::$Variant as ::core::primitive::u8 => Self::$Variant
                            $(($($crate::__private::variants::take::<$item>(&mut data)),*))?
                            $({ $($field: $crate::__private::variants::take::<$ty>(&mut data)),* })?,
                        )+
                        _ => ::core::unreachable!(),
                    }
                }

                #[inline]
                #[allow(irrefutable_let_patterns)]
                fn write(self, mut bytes: &mut [::core::primitive::u8]) {
                    match self {$(
                        Self::$Variant { $($($field,)*)? .. } => {
                            $crate::__private::variants::put(&mut bytes, __Tag::$Variant as ::core::primitive::u8);
                            $($($crate::__private::variants::put::<$ty>(&mut bytes, $field);)*)?
                            $($crate::__pod_enum! { put_items self bytes $Variant [] $($item),* })?
                        }
                    )+}
                }
            }
        };

        $crate::__encode_as! {
            $Name,
            $crate::Stored<$Name>,
            <$crate::Stored<$Name> as ::core::convert::From<$Name>>::from,
            |stored| ::core::result::Result::Ok($crate::Stored::get(stored))
        }
    };

    // A tuple's fields have no names to repeat over. It has at most 12, so this recursion is short.
    (put_items $self:ident $bytes:ident $Variant:ident $before:tt) => {};
    (put_items $self:ident $bytes:ident $Variant:ident [$($before:tt)*] $item:ty $(, $rest:ty)*) => {
        if let Self::$Variant($($before,)* value, ..) = $self {
            $crate::__private::variants::put::<$item>(&mut $bytes, value);
        }
        $crate::__pod_enum! { put_items $self $bytes $Variant [$($before)* _] $($rest),* }
    };

    ($attrs:tt $vis:vis $Name:ident $body:tt) => {
        ::core::compile_error!(::core::concat!(
            "`", ::core::stringify!($Name), "` needs one or more variants, separated by commas: ",
            "`Idle`, `Chase(Type)` or `Flee { field: Type }`. Only an enum with no data can number them",
        ));
    };
}
