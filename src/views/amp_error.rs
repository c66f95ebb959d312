//! `amp-error`: the error that Theorem 5 says vanishes, against the number of neighbours K.

use super::Report;
use super::averages::{line, measured, samples, with_error};
use super::methods::{ITERATIONS, METHODS, RIVALS};
use super::survey::{Agenda, Batch, Findings, Survey, Table};
use crate::Result;
use crate::algorithms::estimator::Method;
use crate::experiments::amp_error::final_errors;
use crate::experiments::family::Family;
use crate::figure::{Axis, Figure, Ink, Style};
use crate::settings::{H, LAW, Number, Parameter, SEED, Settings, T};

const NEIGHBOURS: [usize; 6] = [4, 8, 12, 16, 24, 32];

pub const BAND_LENGTH: Parameter =
    Number::whole(40, 4096).or(256.0).log_slider(40.0, 2000.0).named("n", "sites $n$", "The length of the bands.");

pub struct AmpError;

impl Survey for AmpError {
    const NAME: &str = "amp-error";
    const TITLE: &str = "AMP's error against K";
    const PARAMETERS: &[Parameter] = &[T, H, LAW, SEED, BAND_LENGTH, ITERATIONS, samples(100)];

    fn points(settings: &Settings, agenda: &mut Agenda) -> Result<()> {
        // The widest band costs most and varies least, so it takes half the samples.
        agenda.add("band", &[], &NEIGHBOURS, &|k| settings.whole("samples") / if k > 24 { 2 } else { 1 });
        Ok(())
    }

    async fn measure(Batch { size, settings, samples, .. }: Batch, table: &mut Table) -> Result<()> {
        let model = settings.model(Family::Band.profile(size, settings.whole("n")).await?)?;
        let (iterations, keep) = (settings.whole("iterations"), &mut |means: &[f64], _| table.push(means));
        final_errors(&model, &Method::ALL, iterations, settings.seed(), samples, keep).await
    }

    fn draw(settings: &Settings, findings: &Findings, report: &mut Report) {
        report.hypothesis(settings, 1.0);
        let amp = findings.means("band", 0);
        let (false, Some(&(widest, floor))) = (report.is_trivial(settings), amp.last()) else { return };
        let x = Axis::sizes("neighbours $K$", &NEIGHBOURS);
        let mut figure = Figure::new("Error against $K$", x, Axis::log("mean $(m_i − Tanh x_i)^2$"));
        for (method, (name, label, ink)) in METHODS.into_iter().enumerate() {
            let errors = findings.means("band", method);
            report.estimates(name, &errors);
            figure = figure.with(measured(label, if method == 0 { Style::Dots } else { Style::Joined }, ink, &errors));
        }
        let scaled = floor.times(widest);
        report.estimate("scaledFloor", scaled);
        report.readout(
            format!("$K$ × error = {} at $K$ = {widest}", with_error(scaled)),
            "AMP's error times K, which levels off if the error falls like 1/K.",
        );
        report.slope("slope", "AMP's slope", &amp);
        report.note("Open flat bands against their exact magnetisations; bars are one standard error. The theorem gives no rate, so the 1/$K$ line is only a guide.");
        report.note(RIVALS);
        let guide = line("1/$K$ (a guide)", Style::Dashed, Ink::Blue, &|k| scaled.value / k, 4.0, 32.0);
        report.figures.push(figure.with(guide));
    }
}
