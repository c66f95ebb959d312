//! The physicists' temperature T = 1/sqrt(t), field H = hT and mean coupling J = mean T, as controls that stand in for
//! t, h and the mean.

use super::controls::Control;
use super::{Attributes, Form, Parameter, Readable, Source, real};
use crate::error::{Result, refuse, typed};
use crate::model::limits::LARGEST_H;
use crate::model::signal::LARGEST_MEAN;

/// Its least value is that of the largest t.
const TEMPERATURE: Parameter<f64> = real(0.2, 1e6)
    .slider(0.2, 3.0, 0.01)
    .main()
    .label("temperature $T$")
    .help("The temperature, in units of the couplings. The paper's t is 1/T^2.");

const FIELD: Parameter<f64> = real(-1e6, 1e6)
    .slider(0.0, 2.0, 0.01)
    .main()
    .label("field $H$")
    .help("The external field, in units of the couplings. The paper's h is H/T.");

const MEAN_COUPLING: Parameter<f64> = real(0.0, 1e6)
    .slider(0.0, 3.0, 0.01)
    .label("mean coupling $J$")
    .help("The mean of the couplings, in units of their spread. The mean of W is J/T.");

/// An energy, which the paper divides by the temperature. It stays as it is while T moves.
struct Energy {
    attribute: &'static str,
    symbol: &'static str,
    parameter: Parameter<f64>,
    /// Of the paper's number.
    largest: f64,
}

const ENERGIES: [Energy; 2] = [
    Energy { attribute: "h", symbol: "H", parameter: FIELD, largest: LARGEST_H },
    Energy { attribute: "mean", symbol: "J", parameter: MEAN_COUPLING, largest: LARGEST_MEAN },
];

fn rounded(value: f64, digits: usize) -> String {
    format!("{value:.*e}", digits - 1)
        .parse()
        .map_or_else(|_| "∞".into(), |value: f64| typed(value).replace("Infinity", "∞"))
}

/// The number in a control that plays a part.
fn number_in(controls: &[Control], attribute: &str) -> Option<f64> {
    controls.iter().find(|control| control.attribute == attribute && !control.is_idle)?.value.parse().ok()
}

/// At t = 0 the temperature is infinite, and so is any energy that still acts.
fn times_temperature(t: f64, value: f64) -> f64 {
    if value == 0.0 { 0.0 } else { value / t.sqrt() }
}

/// The same controls, with T, H and J in place of the paper's. They keep their attributes. A t that is no number stays
/// as it is, so that it can be mended.
pub fn in_physics_units(mut controls: Vec<Control>) -> Vec<Control> {
    let Some(t) = number_in(&controls, "t").filter(|&t| t >= 0.0) else { return controls };
    let mut shown = vec![(TEMPERATURE, "t", 1.0 / t.sqrt())];
    for Energy { attribute, parameter, .. } in ENERGIES {
        shown.extend(number_in(&controls, attribute).map(|value| (parameter, attribute, times_temperature(t, value))));
    }
    for (parameter, attribute, value) in shown {
        let declared = Form::declared(|form| parameter.read(form, attribute, "")).remove(0);
        for control in controls.iter_mut().filter(|control| control.attribute == attribute) {
            let is_main = declared.is_main || control.is_main;
            *control = Control { value: rounded(value, 4), is_physical: true, is_main, ..declared.clone() };
        }
    }
    controls
}

/// The attributes that set one of those controls to `text`, and leave the others where they are. `controls` are the
/// paper's.
pub fn from_physics_units(controls: &[Control], attribute: &str, text: &str) -> Result<Attributes> {
    let read = |parameter: Parameter<f64>, name: &str| {
        let given: Attributes = [(attribute, text)].into_iter().collect();
        let mut form = Form::new("", Source::attributes(&given));
        let value = parameter.read(&mut form, attribute, "");
        form.finish().map(|_| value).map_err(|error| crate::Error { field: name.into(), ..error })
    };
    let old_t = number_in(controls, "t").unwrap_or(1.0);
    let t = if attribute == "t" { libm::pow(read(TEMPERATURE, "T")?, -2.0) } else { old_t };
    // Twelve digits keep 1/0.2^2 at 25.
    let mut attributes: Attributes = [("t", rounded(t, 12))].into_iter().collect();
    for Energy { attribute: own, symbol, parameter, largest } in ENERGIES {
        let value = match number_in(controls, own) {
            Some(_) if own == attribute => read(parameter, symbol)? * t.sqrt(),
            Some(old) if old_t > 0.0 => times_temperature(old_t, old) * t.sqrt(),
            Some(old) => old,
            None => continue,
        };
        let text = rounded(value, 12);
        if text.parse().is_ok_and(|value: f64| value.abs() > largest) {
            refuse!(symbol, "would be more than {largest} times T; give a smaller {symbol} or a higher temperature");
        }
        // A mean of 0 is the default, and needs no place in a link.
        if own == "h" || own == attribute || value != 0.0 {
            attributes.set(own, &text);
        }
    }
    Ok(attributes)
}
