//! How AMP and its rivals look in figures.

use crate::figure::Ink;

/// For each of [`crate::Method::ALL`]: its name in `values`, its label and its colour.
pub const METHODS: [(&str, &str, Ink); 4] = [
    ("amp", "AMP", Ink::Blue),
    ("naive", "no Onsager term", Ink::Red),
    ("tap", "TAP", Ink::Green),
    ("bp", "BP", Ink::Purple),
];

pub const RIVALS: &str =
    "TAP takes the Onsager term from this sample's $W^2$ instead of its mean; BP is belief propagation.";
