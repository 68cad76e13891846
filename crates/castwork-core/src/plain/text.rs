use super::{DefaultFor, Plain, Sealed};
use crate::schema::{Name, Shape, Type};
use core::{fmt, ops::Deref};

/// Up to `N` bytes of UTF-8 stored in place, for names and messages. It derefs to a `str`.
///
/// It takes exactly `N` bytes, and never cuts a character: text that does not fit is refused whole.
///
/// ```
/// use castwork::Text;
///
/// let mut name = Text::<8>::new("Zoë")?;
/// name.push_str(" II")?;
/// assert!(name.push_str("I!").is_err());
/// assert_eq!(format!("{name} {name:?}"), r#"Zoë II "Zoë II""#);
/// # Ok::<(), castwork::TextError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Text<const N: usize>([u8; N]);

#[allow(unsafe_code)]
// SAFETY: a transparent array of bytes.
unsafe impl<const N: usize> bytemuck::Zeroable for Text<N> {}
#[allow(unsafe_code)]
// SAFETY: a transparent array of bytes, which `deref` checks before they become a `str`.
unsafe impl<const N: usize> bytemuck::Pod for Text<N> {}

impl<const N: usize> Sealed for Text<N> {}
impl<const N: usize> Plain for Text<N> {
    const TYPE: &'static Type = &Type { name: Name::Borrowed("Text"), size: N, shape: Shape::Text };
    type ListHeader = [u8; 4];
}

/// Why a [`Text`] refused a string. It is unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextError {
    /// It holds at most this many bytes.
    TooLong(usize),
    /// The string has a NUL, which marks the end of the stored bytes.
    Nul,
}

impl fmt::Display for TextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLong(capacity) => write!(f, "the text can be at most {capacity} bytes"),
            Self::Nul => f.write_str("the text cannot hold a NUL character"),
        }
    }
}

impl core::error::Error for TextError {}

/// The text that stored bytes hold. Forged ones read as far as they are sound.
pub(crate) fn text_in(bytes: &[u8]) -> &str {
    let before_nul = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    before_nul.utf8_chunks().next().map_or("", |chunk| chunk.valid())
}

impl<const N: usize> Text<N> {
    /// This string, if it fits.
    pub fn new(text: &str) -> Result<Self, TextError> {
        let mut new = Self::default();
        new.push_str(text).map(|()| new)
    }

    /// Adds to the end, if all of it fits.
    pub fn push_str(&mut self, text: &str) -> Result<(), TextError> {
        if text.contains('\0') {
            return Err(TextError::Nul);
        }
        let len = self.len();
        let room = self.0[len..].split_at_mut_checked(text.len());
        let (room, rest) = room.ok_or(TextError::TooLong(N))?;
        room.copy_from_slice(text.as_bytes());
        rest.fill(0);
        Ok(())
    }
}

impl<const N: usize> Default for Text<N> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize> Deref for Text<N> {
    type Target = str;

    fn deref(&self) -> &str {
        text_in(&self.0)
    }
}

impl<const N: usize> TryFrom<&str> for Text<N> {
    type Error = TextError;

    fn try_from(text: &str) -> Result<Self, TextError> {
        Self::new(text)
    }
}

impl<const N: usize> DefaultFor<Text<N>> for &str {
    fn into_field(self) -> Text<N> {
        Text::new(self).unwrap_or_else(|error| panic!("{self:?} cannot be a default: {error}"))
    }
}

impl<const N: usize> PartialEq<&str> for Text<N> {
    fn eq(&self, other: &&str) -> bool {
        **self == **other
    }
}

/// For `write!`, which fails at the first piece that does not fit.
impl<const N: usize> fmt::Write for Text<N> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push_str(text).map_err(|_| fmt::Error)
    }
}

impl<const N: usize> fmt::Display for Text<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl<const N: usize> fmt::Debug for Text<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}
