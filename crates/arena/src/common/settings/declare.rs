//! Declaring settings.

use super::{Form, Setting};

/// What is known of a setting before it has a value.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Key {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) form: Form,
    /// The type of its value in Python.
    pub(crate) python: &'static str,
    /// As the help shows it. One that takes no value gives true, or false if it begins with `--no-`.
    pub(crate) flag: Option<&'static str>,
    /// Another flag that must be given with it, and one that must not.
    pub(crate) needs: Option<&'static str>,
    pub(crate) excludes: Option<&'static str>,
    pub(crate) may_change: bool,
}

impl Key {
    pub(crate) const fn new<T: Setting>(name: &'static str, help: &'static str) -> Key {
        let (help, form, python) = (help.trim_ascii(), T::FORM, T::PYTHON);
        Key { name, help, form, python, flag: None, needs: None, excludes: None, may_change: false }
    }

    /// Gives it a flag, such as `--games N`, and the keyword of that name in Python.
    pub(crate) const fn flag(self, flag: &'static str) -> Key {
        Key { flag: Some(flag), ..self }
    }

    pub(crate) const fn needs(self, flag: &'static str) -> Key {
        Key { needs: Some(flag), ..self }
    }

    pub(crate) const fn excludes(self, flag: &'static str) -> Key {
        Key { excludes: Some(flag), ..self }
    }

    /// Lets it change when a run is continued, as it only says when to stop or what to show.
    pub(crate) const fn may_change(self) -> Key {
        Key { may_change: true, ..self }
    }
}

/// Declares a struct of settings, with its `KEYS`, a `read` that fills in the defaults, and `Serialize`.
///
/// ```text
/// /// The help
/// name: Type = default, in range, .flag("--name VALUE").may_change();
/// ```
///
/// The type is a [`Setting`], and what follows the dot are methods of [`Key`]. A default or a range
/// may use the fields above it, and the arguments after the struct's name, of which the first is the
/// [`Section`](super::Section). What several share goes in `let` statements after those arguments.
/// Fields under `derived` follow from the rest, and are not stored.
macro_rules! settings {
    ($(#[$about:meta])* $vis:vis struct $name:ident($table:ident $(, $arg:ident: $arg_type:ty)*)
    $(let $local:pat = $definition:expr;)* {$(
        $(#[doc = $help:literal])+
        $field_vis:vis $field:ident: $type:ty = $default:expr
            $(, in $range:expr)? $(, $(.$method:ident($($word:expr)?))+)?;
    )*} $(derived {$(
        $(#[$derived_about:meta])* $derived_vis:vis $derived:ident: $derived_type:ty = $value:expr;
    )*})?) => {
        $(#[$about])*
        #[derive(Clone, Debug)]
        $vis struct $name {
            $($(#[doc = $help])+ $field_vis $field: $type,)*
            $($($(#[$derived_about])* $derived_vis $derived: $derived_type,)*)?
        }

        const _: () = {
            use $crate::common::settings::{Key, Section, Setting};

            impl $name {
                pub(crate) const KEYS: &[Key] = &[$(
                    Key::new::<$type>(stringify!($field), concat!($($help),+))$($(.$method($($word)?))+)?
                ),*];

                pub(crate) fn read($table: &mut Section $(, $arg: $arg_type)*) -> $crate::Result<Self> {
                    $(let $local = $definition;)*
                    $(let range = None$(.or(Some($range)))?;
                    let $field: $type = match Setting::read($table, stringify!($field), range)? {
                        Some(given) => given,
                        None => $default,
                    };)*
                    $($(let $derived = $value;)*)?
                    Ok(Self { $($field,)* $($($derived,)*)? })
                }
            }

            impl serde::Serialize for $name {
                fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
                    let values = Self::KEYS.iter().zip([$(self.$field.written()),*]);
                    to.collect_map(values.filter_map(|(key, value)| Some((key.name, value?))))
                }
            }
        };
    };
}

pub(crate) use settings;
