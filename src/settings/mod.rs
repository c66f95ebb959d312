//! Parameters. One declaration of each gives its type, its default, its range, its errors, its control and its
//! place in a link, whether it arrives through the API or as an attribute.

pub mod attributes;
pub mod controls;
mod form;
mod input;
pub mod model;
pub mod painting;
mod parameter;
pub mod profiles;
pub mod switching;
pub mod units;

pub use attributes::Attributes;
pub use form::{Filled, Form, Source};
pub use input::Input;
pub use parameter::{
    Chosen, Declaration, Kind, Number, Parameter, Readable, choice, flag, frame, like, list, mixed, one_of, real, seed,
    some_of, text, whole,
};

/// A struct of checked settings, declared by [`parameters!`].
pub trait Parameters: Sized {
    /// It never fails. The form keeps the first error, and a bad value reads as its default.
    fn read(form: &mut Form) -> Self;
}

impl Parameters for () {
    fn read(_: &mut Form) {}
}

/// Declares a plain struct of settings, with each field's [`Parameter`] after its type and its help as its
/// comment. A parameter may use the fields above it by name.
macro_rules! parameters {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident {
            $($(#[doc = $help:literal])* $field:ident: $type:ty = $parameter:expr,)+
        }
    ) => {
        $(#[$attribute])*
        $visibility struct $name {
            $($(#[doc = $help])* pub $field: $type,)+
        }

        impl $crate::settings::Parameters for $name {
            fn read(form: &mut $crate::settings::Form) -> Self {
                $(let $field: $type =
                    $crate::settings::Readable::read($parameter, form, stringify!($field), concat!($($help),*));)+
                Self { $($field),+ }
            }
        }
    };
}
pub(crate) use parameters;
