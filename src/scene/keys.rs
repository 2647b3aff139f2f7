//! Declares the keys of a table once, for reading, checking, widgets and the reference alike.

use glam::{DVec3, UVec2, Vec2, Vec3};

use super::entry::parse_value;
use crate::{
    curve::Controls,
    param::{Kind, Limits, Param, Role, Slot, Value, Values},
};

/// A table of a scene file, as a struct.
pub trait Keys: Sized {
    fn params() -> Vec<Param>;

    /// Takes one value for each of [`Self::params`], in order.
    fn take<'a>(values: &mut impl Iterator<Item = &'a Value>) -> Self;

    /// Those that are declared, whatever a scene makes of them.
    fn defaults() -> Self {
        Self::take(&mut Self::params().iter().map(|param| &param.default))
    }

    fn read(values: &Values, section: usize, instance: Option<u32>) -> Self {
        Self::take(&mut (0..).map(|key| values.get(Slot { section, instance, key })))
    }
}

/// The type of one key.
pub trait Field {
    fn kind() -> Kind;
    /// From a value that [`Self::kind`] has accepted.
    fn from_value(value: &Value) -> Self;
}

/// `name: Type = default => refinement(..);`, where the default is TOML and may be left out.
macro_rules! keys {
    ($(#[$meta:meta])* $table:ident $(includes $($part:ident: $part_type:ty),+)? {
        $($(#[doc = $doc:literal])+ $name:ident: $type:ty $(= $default:tt)?
            $(=> $($refine:ident($($argument:expr),*)).+)?;)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug)]
        pub struct $table {
            $($(#[doc = $doc])+ pub $name: $type,)*
            $($(pub $part: $part_type,)+)?
        }

        impl Keys for $table {
            fn params() -> Vec<Param> {
                let own = vec![$(
                    Key::new::<$type>(stringify!($name), concat!($($doc),+))
                        $(.default(stringify!($default)))?
                        $($(.$refine($($argument),*))+)?
                        .0
                ),*];
                [own $($(, <$part_type>::params())+)?].concat()
            }

            fn take<'a>(values: &mut impl Iterator<Item = &'a Value>) -> Self {
                Self {
                    $($name: Field::from_value(values.next().unwrap_or(&Value::Unset)),)*
                    $($($part: Keys::take(values),)+)?
                }
            }
        }
    };
}

/// An enum whose variants are words in a scene file.
macro_rules! choice {
    ($name:ident { $first:ident = $first_word:literal $(, $variant:ident = $word:literal)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $first, $($variant),* }

        impl Field for $name {
            fn kind() -> Kind {
                Kind::Choice(&[$first_word, $($word),*])
            }

            fn from_value(value: &Value) -> Self {
                match value.text() {
                    $(Some($word) => Self::$variant,)*
                    _ => Self::$first,
                }
            }
        }
    };
}

pub(super) use {choice, keys};

pub(super) struct Key(pub Param);

impl Key {
    pub fn new<T: Field>(name: &str, doc: &str) -> Self {
        Self(Param { doc: doc.trim().into(), ..Param::new(name, T::kind(), Value::Unset) })
    }

    pub fn default(mut self, toml: &str) -> Self {
        self.0.default = self.0.kind.accept(parse_value(toml)).expect("a default fits its key");
        self
    }

    pub fn range(mut self, min: f64, max: f64) -> Self {
        self.0.range = Some((min, max));
        self
    }

    pub fn limits(mut self, min: i64, max: i64) -> Self {
        self.0.kind = Kind::Integer { min, max };
        self
    }

    pub fn within(mut self, limits: Limits) -> Self {
        self.0.limits = Some(limits);
        self
    }

    pub fn files(mut self) -> Self {
        self.0.names_files = true;
        self
    }

    pub fn fixed(mut self) -> Self {
        self.0.role = Role::Fixed;
        self
    }
}

/// Linear.
#[derive(Clone, Copy, Debug)]
pub struct Color(pub Vec3);

#[derive(Clone, Debug)]
pub struct PictureName(pub String);

fn floats<const N: usize>(value: &Value) -> [f32; N] {
    let mut numbers = value.numbers();
    std::array::from_fn(|_| numbers.next().unwrap_or_default() as f32)
}

fn text(value: &Value) -> String {
    value.text().unwrap_or_default().into()
}

macro_rules! fields {
    ($($type:ty: $kind:expr, $read:expr;)*) => {$(
        impl Field for $type {
            fn kind() -> Kind {
                $kind
            }

            fn from_value(value: &Value) -> Self {
                let read: fn(&Value) -> Self = $read;
                read(value)
            }
        }
    )*};
}

fields! {
    f32: Kind::Float, |value| floats::<1>(value)[0];
    f64: Kind::Float, |value| value.number().unwrap_or_default();
    u32: Kind::Integer { min: 0, max: u32::MAX.into() }, |value| f64::from_value(value) as u32;
    bool: Kind::Switch, |value| *value == Value::Switch(true);
    Vec2: Kind::Vector(2), |value| floats(value).into();
    Vec3: Kind::Vector(3), |value| floats(value).into();
    DVec3: Kind::Vector(3), |value| DVec3::from_array(std::array::from_fn(|axis| value.numbers().nth(axis).unwrap_or_default()));
    UVec2: Kind::Vector(2), |value| Vec2::from_value(value).as_uvec2();
    Color: Kind::Color(3), |value| Color(floats(value).into());
    String: Kind::Text, text;
    Option<Controls>: Kind::Curve, Value::controls;
    PictureName: Kind::Picture, |value| PictureName(text(value));
}

impl<T: Field> Field for Option<T> {
    fn kind() -> Kind {
        T::kind()
    }

    fn from_value(value: &Value) -> Self {
        (*value != Value::Unset).then(|| T::from_value(value))
    }
}

impl<T: Field> Field for Vec<T> {
    fn kind() -> Kind {
        Kind::List(Box::new(T::kind()))
    }

    fn from_value(value: &Value) -> Self {
        value.items().iter().map(T::from_value).collect()
    }
}
