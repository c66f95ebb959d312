//! Changes the kind of a profile, and keeps its number of sites.

use super::controls::Control;
use super::profiles::{KINDS, USUAL_SITES};
use super::{Attributes, Form};

/// The attributes that start a profile of this kind, after the one that `controls` describe.
pub fn switch_kind(controls: &[Control], kind: &str) -> Attributes {
    let mut attributes: Attributes = [("profile", kind)].into_iter().collect();
    let number = |attribute: &str| {
        let is_wanted = |control: &&Control| control.in_profile && !control.is_idle && control.attribute == attribute;
        controls.iter().find(is_wanted)?.value.replace(char::is_whitespace, "").parse::<f64>().ok()
    };
    // At the usual size, each kind has a default that suits it.
    let sites = number("n").or(number("side").map(|side| side * side)).filter(|&n| n != USUAL_SITES);
    let fields = KINDS.iter().filter(|known| known.name == kind).flat_map(|kind| Form::declared(kind.read));
    for field in fields {
        let wanted = match field.attribute.as_str() {
            "n" => sites,
            "side" => sites.map(f64::sqrt),
            _ => None,
        };
        if let Some((wanted, slider)) = wanted.zip(field.slider) {
            attributes.set(&field.attribute, &wanted.clamp(slider.min, slider.max).round().to_string());
        }
    }
    attributes
}
