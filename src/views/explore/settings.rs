//! The settings of `sweep`. Which are offered, and with what ranges, depends on the model and on each other.

use super::comparison::{self, Comparison, Curve, symbol};
use super::range::{Range, Scale};
use crate::calls::sweep::measures::{self, MEASURES, Measure};
use crate::calls::sweep::template::{ITERATIONS, Template, variable_choices};
use crate::calls::sweep::{SAMPLES, SWEEPS};
use crate::error::Error;
use crate::figure::Axis;
use crate::settings::controls::{Choice, Control};
use crate::settings::model::{SEED, with_profile, with_signal};
use crate::settings::{Chosen, Form, Parameters, Source, choice, flag, one_of, parameters, some_of};

/// Each may need a figure.
const MOST_MEASURES: usize = 4;

parameters! {
    struct Question {
        /// What is drawn. Measures of the same kind share a figure, unless curves are compared.
        measure: Vec<Chosen> = some_of(measures::choices).main().label("measure"),
        /// The number along the horizontal axis.
        vary: Chosen = one_of(variable_choices).main().label("against").resetting(&["at", "scale", "from", "to", "points"]),
        /// What differs from one curve to the next.
        compare: Chosen = one_of(comparison::choices).main().label("compare").resetting(&["among"]),
    }
}

parameters! {
    pub struct Details {
        /// Fits a straight line on the axes as they are drawn. On log axes its slope is an exponent.
        fit: bool = flag(false).label("fit a slope"),
        /// How the measure is drawn.
        y_scale: Scale = choice().label("vertical scale"),
        samples: usize = SAMPLES.or(40.0),
        seed: u32 = SEED,
        iterations: usize = ITERATIONS,
        sweeps: usize = SWEEPS,
    }
}

pub struct Settings {
    pub measures: Vec<&'static Measure>,
    pub curves: Vec<Curve>,
    pub x: Axis,
    /// What a sentence calls the variable.
    pub symbol: &'static str,
    pub details: Details,
}

/// Narrows a menu to what the model has, and to what is chosen, right or wrong.
fn offer_only(form: &mut Form, attribute: &str, chosen: &'static str, is_offered: &dyn Fn(&Choice) -> bool) {
    form.adjust(attribute, |control| {
        control.choices.retain(|choice| choice.value == chosen || is_offered(choice));
        control.value = chosen.into();
    });
}

impl Parameters for Settings {
    fn read(form: &mut Form) -> Self {
        let model = with_signal(with_profile("profile=band&n=200&half-width=6"))(form);
        let model_error = form.take_error();
        let of_model: Vec<Control> = form.controls().cloned().collect();
        of_model.iter().for_each(|control| {
            form.adjust(&control.attribute, |control| control.is_main = control.attribute == "profile")
        });
        let outline = Template::new(model.clone(), &of_model, 30, 0);
        let is_parameter = |choice: &Choice| outline.parameters.iter().any(|control| control.name == choice.value);

        if model.profile.is_given() {
            form.suggest("measure", "logZPerSite");
        }
        let Question { measure, vary, compare } = Question::read(form);
        let measures: Vec<&Measure> = measure.iter().map(|chosen| &MEASURES[chosen.0]).collect();
        if measures.len() > MOST_MEASURES {
            form.refuse(Error::new("measure", format!("names {}; give up to {MOST_MEASURES}", measures.len())));
        }
        let varied = variable_choices()[vary.0].value;
        let compared = comparison::choices()[compare.0].value;
        offer_only(form, "vary", varied, &is_parameter);
        let is_comparable = |choice: &Choice| ["nothing", "profile"].contains(&choice.value) || is_parameter(choice);
        offer_only(form, "compare", compared, &|choice| choice.value != varied && is_comparable(choice));
        let variable = outline.variable("vary", varied, &measures).or_else(|error| {
            form.refuse(error);
            outline.variable("vary", "t", &measures)
        });
        let comparison = Comparison::read(form, compared, &outline, &measures);
        let range = Range::read(form, variable.unwrap_or_else(|_| unreachable!("every model has a t")));
        let details = Details::read(form);

        let swept: Vec<&Control> = comparison.parameter().into_iter().chain([&range.variable]).collect();
        swept.iter().for_each(|control| form.set_aside(outline.attribute_behind(control)));
        for (attribute, option) in
            [("samples", "seed"), ("seed", "seed"), ("iterations", "iterations"), ("sweeps", "sweeps")]
        {
            if !measures.iter().any(|measure| measure.uses(option)) {
                form.set_aside(attribute);
            }
        }

        let template = Template::new(model, &of_model, details.iterations, details.samples);
        let curves = form.take_error().map_or_else(|| comparison.curves(&template, &range, &measures), Err);
        // A number that the sweep replaces has no control, so it must not matter that it no longer fits the others.
        let is_replaced = |error: &Error| {
            let is_from_page = matches!(form.source(), Source::Attributes { .. });
            is_from_page && error.field.starts_with("profile.") && swept.iter().any(|control| control.in_profile)
        };
        let curves = match model_error {
            Some(error) if curves.is_err() || !is_replaced(&error) => Err(error),
            _ => curves,
        };
        let curves = curves.map_err(|error| form.refuse(error)).unwrap_or_default();
        Self { measures, x: range.axis(&curves), curves, symbol: symbol(&range.variable), details }
    }
}
