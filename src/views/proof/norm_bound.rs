//! `norm-bound`: the spectral norm of W beside its bound, and Remark 2: what happens when K < log n.

use crate::experiments::amp_error::final_errors;
use crate::experiments::family::Family;
use crate::experiments::norm::{norm_bound, spectral_norm};
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::settings::{H, LAW, Number, Parameter, SEED, Settings, T};
use crate::views::averages::{measured, samples, with_error};
use crate::views::claims::claimed;
use crate::views::survey::{Agenda, Batch, Findings, Survey, Table};
use crate::views::{Report, Tone};
use crate::{Law, Method, Model, Result};

const NEIGHBOURS: [usize; 7] = [4, 8, 16, 32, 64, 128, 256];
const LENGTHS: [usize; 4] = [100, 1000, 10_000, 100_000];
const ITERATIONS: usize = 12;

pub struct NormBound;

impl Survey for NormBound {
    const NAME: &str = "norm-bound";
    const TITLE: &str = "The norm of W";
    const PARAMETERS: &[Parameter] = &[
        T,
        H,
        LAW,
        SEED,
        Number::whole(300, 100_000).or(2000.0).log_slider(300.0, 20_000.0).named(
            "n",
            "sites $n$",
            "The length of the bands whose K varies.",
        ),
        Number::whole(1, 8).or(2.0).slider(1.0, 8.0, 1.0).named(
            "halfWidth",
            "half-width $w$",
            "Half the K of the bands whose length varies.",
        ),
        samples(12),
    ];

    fn points(settings: &Settings, agenda: &mut Agenda) -> Result<()> {
        // A short band has few sites to average over, and costs little.
        let count = |n: usize| (settings.whole("samples") * (10_000 / n).clamp(1, 30) / (1 + n / 100_000)).min(100_000);
        agenda.add("neighbours", &["t", "h", "halfWidth"], &NEIGHBOURS, &|_| settings.whole("samples"));
        agenda.add("error", &["n"], &LENGTHS, &count);
        agenda.add("length", &["t", "h", "n"], &LENGTHS, &count);
        Ok(())
    }

    async fn measure(Batch { part, size, settings, samples }: Batch, table: &mut Table) -> Result<()> {
        let (k, n) =
            if part == "neighbours" { (size, settings.whole("n")) } else { (2 * settings.whole("halfWidth"), size) };
        let (profile, seed) = (Family::Band.profile(k, n).await?, settings.seed());
        if part == "error" {
            let keep = &mut |means: &[f64], worst| table.push(&[means[0], worst]);
            return final_errors(&settings.model(profile)?, &[Method::Amp], ITERATIONS, seed, samples, keep).await;
        }
        // The norm is sqrt(t) times that at t = 1.
        let model = Model::new(profile, 1.0, 0.0)?.with_law(settings.law());
        for sample in samples {
            table.push(&[spectral_norm(&model, seed, sample).await?]);
        }
        Ok(())
    }

    fn draw(settings: &Settings, findings: &Findings, report: &mut Report) {
        if report.is_uncoupled(settings) {
            return;
        }
        let (t, n, k) = (settings.number("t"), settings.number("n"), 2.0 * settings.number("halfWidth"));
        let is_gaussian = settings.law() == Law::Gaussian;
        if !is_gaussian {
            report.verdict(Tone::Caution, "not Gaussian", "This form of the bound is proved for Gaussian couplings.");
        }
        let norms = |part: &str| findings.estimates(part, &|table| table.mean(0).times(t.sqrt()));
        let (by_k, by_n) = (norms("neighbours"), norms("length"));
        let (errors, worst) = (findings.means("error", 0), findings.means("error", 1));
        for (name, points) in [("norm", &by_k), ("sparseNorm", &by_n), ("amp", &errors), ("worstSite", &worst)] {
            report.estimates(name, points);
        }
        let bound = |k: f64| norm_bound(t, n, 1.0, 1.0 / k);
        by_k.iter().for_each(|&(k, _)| report.number(&format!("bound{k}"), bound(k)));
        if let Some(&(k, norm)) = by_k.last() {
            report.readout(
                format!("‖$W$‖ = {} at $K$ = {k}", with_error(norm)),
                "The mean spectral norm: the largest eigenvalue in size.",
            );
        }
        let limit = |ends: &[f64]| {
            Series::at("2√$t$, the limit for SK", Style::Dashed, Ink::Muted, ends, &|_| 2.0 * t.sqrt())
        };
        let sparse = |title: String, y: Axis| {
            Figure::new(title, Axis::log("sites $n$").including([1e2, 1e5]), y).with_x_zone(
                "$K$ < log $n$",
                Ink::Orange,
                libm::exp(k),
                1e9,
            )
        };
        report.figures = vec![
            Figure::new("The norm and its bound", Axis::sizes("neighbours $K$", &[4, 16, 64, 256]), Axis::log("‖$W$‖"))
                .with_x_zone("", Ink::Orange, 1.0, libm::log(n))
                .with(Series::at("bound $T$", claimed(is_gaussian), Ink::Green, &NEIGHBOURS.map(|k| k as f64), &bound))
                .with(limit(&[4.0, 256.0]))
                .with(measured("measured", Style::Dots, Ink::Blue, &by_k)),
            sparse(format!("The norm at $K$ = {k}"), Axis::linear("‖$W$‖").from(0.0).including([2.3 * t.sqrt()]))
                .with(limit(&[1e2, 1e5]))
                .with(measured("measured", Style::Joined, Ink::Blue, &by_n)),
        ];
        report.note("Open flat bands; bars are one standard error. The shading marks $K$ < log $n$, where Theorem 5 does not apply. AMP takes 12 steps, and is set against exact magnetisations.");
        if !report.is_trivial(settings) {
            report.figures.push(
                sparse(
                    format!("AMP's error at $K$ = {k}"),
                    Axis::log("$(m_i − Tanh x_i)^2$").including(errors.first().map(|(_, error)| error.value / 3.0)),
                )
                .with(measured("mean over sites", Style::Joined, Ink::Blue, &errors))
                .with(measured("worst site", Style::Joined, Ink::Red, &worst)),
            );
        }
    }
}
