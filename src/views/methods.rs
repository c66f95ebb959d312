//! What the views that compare AMP with its rivals share.

use crate::figure::Ink;
use crate::settings::{Number, Parameter};

pub const ITERATIONS: Parameter = Number::whole(1, 200).or(12.0).slider(1.0, 60.0, 1.0).named(
    "iterations",
    "iterations",
    "How many steps each method takes.",
);

/// For each of [`crate::Method::ALL`]: its name in `values`, its label and its colour.
pub const METHODS: [(&str, &str, Ink); 4] = [
    ("amp", "AMP", Ink::Blue),
    ("naive", "no Onsager term", Ink::Red),
    ("tap", "TAP", Ink::Green),
    ("bp", "BP", Ink::Purple),
];

pub const RIVALS: &str =
    "TAP takes the Onsager term from this sample's $W^2$ instead of its mean; BP is belief propagation.";
