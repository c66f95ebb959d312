//! `cavity-field`: the field on a spin as a sum of small terms, and the echo that the TAP equations take out of it.
//!
//! The spins' means come from belief propagation on a large random graph, where it is all but exact.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use crate::algorithms::belief_propagation::{BeliefPropagation, Cavity};
use crate::algorithms::settling::Status;
use crate::figure::text::{count, fixed, number};
use crate::figure::{Axis, Figure, Ink, Series, Style};
use crate::model::cost::{Cost, Work};
use crate::model::profile::Recipe;
use crate::model::{Disorder, ModelRecipe};
use crate::numeric::statistics::mean;
use crate::record::{Word, words};
use crate::settings::model::{H, SEED, T};
use crate::settings::{choice, parameters, whole};
use crate::tasks::{Outcomes, Reporter, Task, Tasks, Ticket};
use crate::theory::fixed_point::FixedPoint;
use crate::views::claims::{Verdict, claimed, trivial};
use crate::views::view::View;
use crate::views::{Report, Tone, Value};
use crate::{Law, Result};

const SITES: usize = 3000;
const ITERATIONS: usize = 45;
/// How many spins' sums are drawn term by term, and how many spins' echoes.
const WALKS: usize = 24;
const ECHOES: usize = 400;
const BARS: usize = 41;

words! {
    pub enum Bonds {
        Signs = "rademacher" as "of one size",
        Gaussian = "gaussian" as "Gaussian",
    }
}

parameters! {
    pub struct Settings {
        /// How many other spins each spin is coupled to. With more, each coupling is weaker.
        degree: usize = whole(2, 256).or(24.0).log_slider(2.0, 100.0).main().label("neighbours $K$"),
        t: f64 = T,
        h: f64 = H,
        /// Couplings that differ only in their random signs, or Gaussian ones of the same variance.
        law: Bonds = choice().label("couplings"),
        seed: u32 = SEED,
    }
}

#[derive(Serialize)]
struct Listen {
    model: ModelRecipe,
    disorder: Disorder,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Site {
    m: f64,
    /// The sum of W_ij m_j.
    plain: f64,
    /// The same, with the means that the neighbours would have without this spin.
    cavity: f64,
}

#[derive(Default, Serialize, Deserialize)]
struct Heard {
    sites: Vec<Site>,
    /// The cavity field of a few sites, after each of its terms.
    walks: Vec<Vec<f64>>,
    q: f64,
    has_settled: bool,
}

impl Task for Listen {
    type Outcome = Heard;

    fn cost(&self) -> Cost {
        self.model.size().cost(Work::BeliefPropagation { iterations: ITERATIONS })
    }

    async fn run(&self, _: &Reporter) -> Result<Heard> {
        let model = self.model.shared().await?;
        let mut beliefs = BeliefPropagation::new(model.sample(self.disorder), 0.0, ITERATIONS).await?;
        for _ in 0..ITERATIONS {
            beliefs.advance().await;
        }
        let m = beliefs.magnetisations();
        let mut sites: Vec<Site> = m.iter().map(|&m| Site { m, ..Site::default() }).collect();
        let mut walks = vec![vec![0.0]; WALKS];
        beliefs.visit_cavities(|i, Cavity { neighbour, coupling, mean }| {
            sites[i].plain += coupling * m[neighbour];
            sites[i].cavity += coupling * mean;
            walks.get_mut(i).into_iter().for_each(|walk| walk.push(sites[i].cavity));
        });
        let q = FixedPoint::doubly_stochastic(model.t(), self.model.h).await?.q[0];
        Ok(Heard { sites, walks, q, has_settled: beliefs.settling.status() == Status::Settled })
    }
}

pub struct CavityField {
    settings: Settings,
    heard: Ticket<Heard>,
    verdict: Verdict,
}

impl View for CavityField {
    const NAME: &str = "cavity-field";
    const TITLE: &str = "The field on one spin";

    type Settings = Settings;

    fn plan(settings: Settings, tasks: &mut Tasks) -> Result<Self> {
        let Settings { degree, t, h, law, seed } = settings;
        let law = if law == Bonds::Signs { Law::Rademacher } else { Law::Gaussian };
        let model = ModelRecipe { law, ..ModelRecipe::plain(Recipe::Regular { n: SITES, degree, seed: 1 }, t, h) };
        let heard = tasks.add(Listen { model: model.clone(), disorder: Disorder::new(seed, 0) });
        Ok(Self { heard, verdict: Verdict::plan(tasks, model), settings })
    }

    fn report(&self, outcomes: Outcomes, report: &mut Report) {
        let Settings { t, h, law, .. } = self.settings;
        let heard = outcomes.get(&self.heard);
        report.is_pending = heard.is_none();
        let Heard { sites, walks, q, has_settled } = heard.unwrap_or_default();
        let style = claimed(self.verdict.show(outcomes, report));
        let onsager = t - q;
        let field = |of: &dyn Fn(&Site) -> f64| sites.iter().map(of).collect::<Vec<f64>>();
        let cavity = field(&|site| site.cavity);
        let plain = field(&|site| site.plain);
        let corrected = field(&|site| site.plain - onsager * site.m);
        // Room for the plain sums too, which the echo spreads out.
        let reach = 3.6 * q.sqrt().max(1e-100) + 0.8 * onsager * h.abs().min(1.0);
        let bell = || {
            let density = |x: f64| libm::exp(-x * x / (2.0 * q)) / (TAU * q).sqrt();
            Series::graph("Gaussian of variance $q$", style, Ink::Text, [-reach, reach], &density)
        };
        let bars = |label: &str, ink, values: &[f64]| Series::histogram(label, ink, values, [-reach, reach], BARS);
        let over_spins = |title: &str| {
            Figure::new(
                title,
                Axis::linear("field").from(-reach).to(reach),
                Axis::linear("share of spins, as a density").from(0.0),
            )
        };
        report.figures = vec![
            term_by_term(&walks, reach),
            over_spins("Where all the sums end").with(bars("cavity fields", Ink::Blue, &cavity)).with(bell()),
            echo(&sites, onsager, style),
            over_spins("Taking the echo out")
                .with(bars("with the echo", Ink::Red, &plain))
                .with(bars("less the Onsager term", Ink::Blue, &corrected))
                .with(bell().listed(false)),
        ];
        if sites.is_empty() {
            return;
        }

        report.number("q", q);
        report.number("onsager", onsager);
        report.estimate("cavitySquare", mean(&field(&|site| site.cavity * site.cavity)));
        report.estimate("plainMean", mean(&plain));
        report.estimate("correctedMean", mean(&corrected));
        report.value("settled", Value::Flag(has_settled));
        if !has_settled {
            report.verdict(
                Tone::Bad,
                "the means have not settled",
                "Belief propagation was still moving at its last step, so these are not the spins' true means.",
            );
        }
        report.readout(
            format!("variance $q$ = {}", number(q, 3)),
            "What the theory gives for the variance of the cavity field.",
        );
        let [with, without] = [&plain, &corrected].map(|values| fixed(mean(values).value, 3));
        report.readout(
            format!("average {with} with the echo, {without} without"),
            "Over all spins. The cavity field has mean 0, up to chance.",
        );
        report.note(format!(
            "One sample of {} spins on a random graph, with couplings that are {}. The means come from belief propagation, which is exact when loops are long.",
            count(SITES),
            law.label()
        ));
        report.blank_if(trivial(t, h));
    }
}

fn term_by_term(walks: &[Vec<f64>], reach: f64) -> Figure {
    let y = Axis::linear("sum so far").from(-reach).to(reach);
    let mut figure = Figure::new("Adding up the neighbours", Axis::whole("neighbours counted").from(0.0), y);
    for (k, walk) in walks.iter().enumerate().rev() {
        let points = (0..).map(f64::from).zip(walk.iter().copied());
        figure.series.push(match k {
            0 => Series::new("one spin", Style::Joined, Ink::Blue, points),
            1 => Series::new("other spins", Style::Thin, Ink::Muted, points).faded(0.35),
            _ => Series::new(format!("spin {k}"), Style::Thin, Ink::Muted, points).faded(0.35).listed(false),
        });
    }
    figure
}

fn echo(sites: &[Site], onsager: f64, style: Style) -> Figure {
    let points = sites.iter().take(ECHOES).map(|site| (site.m, site.plain - site.cavity));
    let x = Axis::linear("the spin's own mean $m_i$").from(-1.0).to(1.0);
    Figure::new("The echo", x, Axis::linear("what it adds to its own field"))
        .with(Series::new("spins", Style::Cloud, Ink::Red, points))
        .with(Series::at("the Onsager term", style, Ink::Text, &[-1.0, 1.0], &|m| onsager * m))
}
