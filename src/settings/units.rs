//! The physicists' temperature T = 1/sqrt(t) and field H = hT, as controls that stand in for t and h.

use super::controls::Control;
use super::{Attributes, Form, Parameter, Readable, Source, real};
use crate::error::{Result, refuse, typed};
use crate::model::limits::LARGEST_H;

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

fn rounded(value: f64, digits: usize) -> String {
    format!("{value:.*e}", digits - 1)
        .parse()
        .map_or_else(|_| "∞".into(), |value: f64| typed(value).replace("Infinity", "∞"))
}

/// The number in a control that plays a part.
fn number_in(controls: &[Control], attribute: &str) -> Option<f64> {
    controls.iter().find(|control| control.attribute == attribute && !control.is_idle)?.value.parse().ok()
}

/// At t = 0 the temperature is infinite, and so is any field that still acts.
fn field(t: f64, h: f64) -> f64 {
    if h == 0.0 { 0.0 } else { h / t.sqrt() }
}

/// The same controls, with T and H in place of t and h. They keep those attributes. A t that is no number stays
/// as it is, so that it can be mended.
pub fn in_physics_units(mut controls: Vec<Control>) -> Vec<Control> {
    let Some(t) = number_in(&controls, "t").filter(|&t| t >= 0.0) else { return controls };
    let temperature = (TEMPERATURE, "t", 1.0 / t.sqrt());
    let field = number_in(&controls, "h").map(|h| (FIELD, "h", field(t, h)));
    for (parameter, attribute, value) in [Some(temperature), field].into_iter().flatten() {
        let declared = Form::declared(|form| parameter.read(form, attribute, "")).remove(0);
        for control in controls.iter_mut().filter(|control| control.attribute == attribute) {
            *control = Control { value: rounded(value, 4), is_physical: true, ..declared.clone() };
        }
    }
    controls
}

/// The t and h that set one of those controls to `text`, and leave the other where it is. `controls` are the paper's.
pub fn from_physics_units(controls: &[Control], attribute: &str, text: &str) -> Result<Attributes> {
    let read = |parameter: Parameter<f64>, name: &str| {
        let given: Attributes = [(attribute, text)].into_iter().collect();
        let mut form = Form::new("", Source::attributes(&given));
        let value = parameter.read(&mut form, attribute, "");
        form.finish().map(|_| value).map_err(|error| crate::Error { field: name.into(), ..error })
    };
    let old_t = number_in(controls, "t").unwrap_or(1.0);
    let old_h = number_in(controls, "h");
    let t = if attribute == "t" { libm::pow(read(TEMPERATURE, "T")?, -2.0) } else { old_t };
    let h = match old_h {
        Some(_) if attribute == "h" => Some(read(FIELD, "H")? * t.sqrt()),
        Some(h) if old_t > 0.0 => Some(field(old_t, h) * t.sqrt()),
        unchanged => unchanged,
    };
    // Twelve digits keep 1/0.2^2 at 25.
    let h = h.map(|h| rounded(h, 12));
    if h.as_ref().is_some_and(|h| h.parse().is_ok_and(|h: f64| h.abs() > LARGEST_H)) {
        refuse!("H", "would be more than {LARGEST_H} times T; give a weaker field or a higher temperature");
    }
    Ok([("t", rounded(t, 12))].into_iter().chain(h.map(|h| ("h", h))).collect())
}
