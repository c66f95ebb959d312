//! `norm-bound`: the spectral norm of W beside its bound, and Remark 2: what happens when K < log n.

use serde::Serialize;

use crate::experiments::amp_error::{ByMethod, FinalErrors, SquaredError};
use crate::experiments::average::{Curve, MOST_SAMPLES, mean_of};
use crate::experiments::norm::{Norm, norm_bound};
use crate::experiments::truths::SWEEPS;
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::assumptions::Assumptions;
use crate::model::cost::Cost;
use crate::model::profile::Recipe;
use crate::settings::model::{Conditions, SEED};
use crate::settings::{parameters, whole};
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::views::averages::{SAMPLES, measured, with_error};
use crate::views::claims::{claimed, trivial, uncoupled, unless};
use crate::views::family::{ChosenFamily, Members};
use crate::views::findings::findings_of;
use crate::views::view::View;
use crate::views::{Report, Tone};
use crate::{Law, Method, Result};

const NEIGHBOURS: [usize; 7] = [4, 8, 16, 32, 64, 128, 256];
const LENGTHS: [usize; 4] = [100, 1000, 10_000, 100_000];
const ITERATIONS: usize = 12;

parameters! {
    pub struct Settings {
        conditions: Conditions = Conditions::read,
        family: ChosenFamily = ChosenFamily::read,
        seed: u32 = SEED,
        /// The size of the profiles whose K varies.
        n: usize = whole(300, 100_000).or(2000.0).log_slider(300.0, 20_000.0).label("sites $n$"),
        /// Half the K of the profiles whose size varies.
        half_width: usize = whole(1, 8).or(2.0).slider(1.0, 8.0, 1.0).main().label("half-width $w$"),
        samples: usize = SAMPLES.or(12.0),
    }
}

/// The constants of a profile, on which the bound depends.
#[derive(Serialize)]
struct Constants(Recipe);

impl Task for Constants {
    type Outcome = Assumptions;

    fn cost(&self) -> Cost {
        Cost::default()
    }

    async fn run(&self, _: &Reporter) -> Result<Assumptions> {
        Ok(self.0.shared().await?.assumptions())
    }
}

pub struct NormBound {
    settings: Settings,
    members: Members,
    constants: Vec<Ticket<Assumptions>>,
    /// The K of the profiles whose size varies.
    sparse_k: usize,
    /// At t = 1. The norm is sqrt(t) times that.
    norms_by_k: Curve<f64>,
    norms_by_n: Curve<f64>,
    errors_by_n: Curve<ByMethod>,
}

impl View for NormBound {
    const NAME: &str = "norm-bound";
    const TITLE: &str = "The norm of W";

    type Settings = Settings;

    fn plan(settings: Settings, tasks: &mut Tasks) -> Result<Self> {
        let Settings { conditions, family, seed, n, half_width, samples } = settings;
        let members = family.members(&NEIGHBOURS, n);
        let sparse = |n: usize| family.member(2 * half_width, n).expect("100 sites have room for K = 16");
        let norm = |profile: Recipe| Norm(Conditions { t: 1.0, h: 0.0, ..conditions }.on(profile));
        // A small profile has few sites to average over, and costs little.
        let count = |n: usize| (samples * (10_000 / n).clamp(1, 30) / (1 + n / 100_000)).min(MOST_SAMPLES);
        let errors = |n: usize| {
            let model = conditions.on(sparse(n).1);
            (FinalErrors { model, methods: vec![Method::Amp], iterations: ITERATIONS, sweeps: SWEEPS }, count(n))
        };
        members.at(members.largest()).check_storable()?;
        Ok(Self {
            constants: members.neighbours.iter().map(|&k| tasks.add_in_round(0, Constants(members.at(k)))).collect(),
            norms_by_k: Curve::plan(tasks, &members.neighbours, seed, &|k| (norm(members.at(k)), samples)),
            errors_by_n: Curve::plan(tasks, &LENGTHS, seed, &errors),
            norms_by_n: Curve::plan(tasks, unless(uncoupled(conditions.t), &LENGTHS), seed, &|n| {
                (norm(sparse(n).1), count(n))
            }),
            sparse_k: sparse(LENGTHS[0]).0,
            members,
            settings,
        })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let Conditions { t, h, law } = self.settings.conditions;
        let n = self.members.at(self.members.largest()).n() as f64;
        let k = self.sparse_k as f64;
        if law != Law::Gaussian {
            report.verdict(Tone::Caution, "not Gaussian", "This form of the bound is proved for Gaussian couplings.");
        }
        let norms =
            |curve: &Curve<f64>| curve.points(outcomes).estimates(&|rows| mean_of(rows, &|&norm| norm).times(t.sqrt()));
        let by_k = norms(&self.norms_by_k);
        let by_n = norms(&self.norms_by_n);
        let errors = self.errors_by_n.points(outcomes);
        let errors_in = |part: fn(SquaredError) -> f64| {
            findings_of(&errors, &|rows| mean_of(rows, &|row| part(row.of(Method::Amp))), &|row| row.basis)
        };
        let mean_errors = errors_in(|error| error.mean);
        let worst_errors = errors_in(|error| error.worst_site);
        let bound = |(&k, constants): (&usize, &Ticket<Assumptions>)| {
            let Assumptions { row_sum, largest_entry, .. } = outcomes.get(constants)?;
            Some((k as f64, norm_bound(t, n, row_sum, largest_entry)))
        };
        let bounds: Vec<(f64, f64)> = self.members.neighbours.iter().zip(&self.constants).filter_map(bound).collect();
        report.basis(&mean_errors);
        report.estimates("norm", &by_k);
        report.estimates("sparseNorm", &by_n);
        report.findings("amp", &mean_errors);
        report.findings("worstSite", &worst_errors);
        bounds.iter().for_each(|&(k, bound)| report.number(&format!("bound{k}"), bound));
        report.is_pending = by_k.is_empty();
        if let Some(&(k, norm)) = by_k.last() {
            report.readout(
                format!("‖$W$‖ = {} at $K$ = {k}", with_error(norm)),
                "The mean spectral norm: the largest eigenvalue in size.",
            );
        }

        let limit = |ends: &[f64]| {
            Series::at("2√$t$, the limit for SK", Style::Dashed, Ink::Muted, ends, &|_| 2.0 * t.sqrt())
        };
        let against_n = |title: String, y: Axis| {
            Figure::new(title, Axis::log("sites $n$").including([1e2, 1e5]), y).with_x_zone(
                "$K$ < log $n$",
                Ink::Orange,
                libm::exp(k),
                1e9,
            )
        };
        let error_axis =
            Axis::log("squared error of $m_i$").including(mean_errors.first().map(|error| error.y.value / 3.0));
        let mut error_figure = against_n(format!("AMP's error at $K$ = {k}"), error_axis);
        error_figure.add_findings("mean over sites", Style::Joined, Ink::Blue, &mean_errors);
        error_figure.add_findings("worst site", Style::Joined, Ink::Red, &worst_errors);
        report.figures = vec![
            Figure::new(
                "The norm and its bound",
                Axis::sizes("neighbours $K$", &[4, 16, 64, 256]),
                Axis::log("norm ‖$W$‖"),
            )
            .with_x_zone("", Ink::Orange, 1.0, libm::log(n))
            .with(Series::new("bound $T$", claimed(law == Law::Gaussian), Ink::Green, bounds))
            .with(limit(&[4.0, 256.0]))
            .with(measured("measured", Style::Dots, Ink::Blue, &by_k)),
            against_n(
                format!("The norm at $K$ = {k}"),
                Axis::linear("norm ‖$W$‖").from(0.0).including([2.3 * t.sqrt()]),
            )
            .with(limit(&[1e2, 1e5]))
            .with(measured("measured", Style::Joined, Ink::Blue, &by_n)),
            match trivial(t, h) {
                Some(excuse) => error_figure.blank(excuse),
                None => error_figure,
            },
        ];
        report.note(format!(
            "{}; bars are one standard error. The shading marks $K$ < log $n$, where Theorem 5 does not apply. AMP takes 12 steps, and is set against the true magnetisations.",
            self.settings.family.in_words()
        ));
        report.offer_explore(self.members.explored(), "norm");
        report.notes.extend(trivial(t, h).map(String::from));
        report.blank_if(uncoupled(t));
    }
}
