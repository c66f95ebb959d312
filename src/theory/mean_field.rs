//! The sites as the theory sees them: in classes that it cannot tell apart, where class a feels the Gaussian
//! field sqrt(q_a) xi + h_a. The paper has one h; fields that differ change only g, which becomes g_i.

use std::rc::Rc;

use crate::Result;
use crate::model::Model;
use crate::model::classes::Classes;
use crate::model::fields::Fields;
use crate::model::signal::Signal;
use crate::numeric::gaussian::{Means, mean_log_cosh};
use crate::numeric::means::MeanTable;
use crate::numeric::pace::yield_if_due;

pub struct MeanField<'a> {
    pub classes: Classes<'a>,
    pub t: f64,
    pub fields: ClassFields,
}

#[derive(Clone)]
pub enum ClassFields {
    Even(Rc<MeanTable>),
    /// Every site is then a class of its own.
    Uneven(Rc<[f64]>),
    Aligned(Box<Alignment>),
}

/// The fields of a model with a signal, once each spin has been multiplied by its sign x_i. Class a then feels
/// x h_a + hint + pull_a + sqrt(q_a + hint) xi.
#[derive(Clone)]
pub struct Alignment {
    pub signal: Signal,
    pub fields: Fields,
    /// `mean` S M, where M is the mean of x_i times the spin.
    pub pulls: Vec<f64>,
}

impl Alignment {
    /// The centre of a class's field if x = 1, and if x = -1 where that can be and differs.
    #[inline(always)]
    fn centres(&self, class: usize) -> (f64, Option<f64>) {
        let h = self.fields.at(class);
        let shift = self.signal.hint + self.pulls[class];
        (shift + h, (self.signal.planted && h != 0.0).then_some(shift - h))
    }

    fn means(&self, class: usize, q: f64) -> Means {
        let at = |centre: f64| Means::at(q + self.signal.hint, centre);
        let (up, Some(down)) = self.centres(class) else { return at(self.centres(class).0) };
        let [up, down] = [up, down].map(at);
        let both = |of: fn(Means) -> f64| (of(up) + of(down)) / 2.0;
        Means {
            spin: both(|m| m.spin),
            g: both(|m| m.g),
            slope: both(|m| m.slope),
            sech4: both(|m| m.sech4),
            bend: both(|m| m.bend),
        }
    }

    fn log_cosh(&self, class: usize, q: f64) -> f64 {
        let at = |centre: f64| mean_log_cosh(q + self.signal.hint, centre);
        let (up, down) = self.centres(class);
        down.map_or_else(|| at(up), |down| (at(up) + at(down)) / 2.0)
    }
}

impl<'a> MeanField<'a> {
    /// It leaves out any signal. `depth` is that of [`crate::Profile::classes`].
    pub async fn of(model: &'a Model, depth: usize) -> Result<Self> {
        let profile = model.profile();
        let (classes, fields) = match model.fields() {
            Fields::Even(h) => (profile.classes(depth), ClassFields::Even(MeanTable::shared(*h))),
            Fields::Uneven(fields) => (profile.sites().await?, ClassFields::Uneven(fields.clone())),
        };
        Ok(Self { classes, t: model.t(), fields })
    }

    /// The same with the model's signal, if it has one, before any spin pulls on another.
    pub async fn with_signal(model: &'a Model, depth: usize) -> Result<Self> {
        let mut sites = Self::of(model, depth).await?;
        if model.signal().is_felt() {
            let pulls = vec![0.0; sites.classes.count()];
            sites.fields = ClassFields::Aligned(Box::new(Alignment {
                signal: model.signal(),
                fields: model.fields().clone(),
                pulls,
            }));
        }
        Ok(sites)
    }

    /// Corollary 3: any profile whose rows sum to 1.
    pub fn doubly_stochastic(t: f64, h: f64) -> Self {
        Self { classes: Classes::stochastic(1), t, fields: ClassFields::Even(MeanTable::shared(h)) }
    }
}

impl ClassFields {
    /// The h of every class, if they share one.
    pub fn even(&self) -> Option<f64> {
        if let Self::Even(table) = self { Some(table.h()) } else { None }
    }

    pub fn h(&self, class: usize) -> f64 {
        match self {
            Self::Even(table) => table.h(),
            Self::Uneven(fields) => fields[class],
            Self::Aligned(alignment) => alignment.fields.at(class),
        }
    }

    /// Minus the energy that a class has from its fields and from any signal, given its `means` at `q`.
    pub fn outer_energy(&self, class: usize, q: f64, means: Means) -> f64 {
        let Self::Aligned(alignment) = self else { return self.h(class) * means.spin };
        let hint = alignment.signal.hint;
        let spin = |centre: f64| Means::at(q + hint, centre).spin;
        let along_field = match alignment.centres(class) {
            (up, Some(down)) => (spin(up) - spin(down)) / 2.0,
            (_, None) => means.spin,
        };
        let of_hint = hint * (means.spin + 1.0 - means.g);
        // Each pair's mean is shared between its two sites.
        self.h(class) * along_field + of_hint + alignment.pulls[class] * means.spin / 2.0
    }

    /// Each class's [`Alignment::pulls`], or none without a signal.
    pub fn pulls(&self) -> &[f64] {
        if let Self::Aligned(alignment) = self { &alignment.pulls } else { &[] }
    }

    /// The signal's mean, and the pulls to change.
    pub fn pulls_mut(&mut self) -> Option<(f64, &mut Vec<f64>)> {
        if let Self::Aligned(alignment) = self { Some((alignment.signal.mean, &mut alignment.pulls)) } else { None }
    }

    /// A class's means when its field has the variance `q`.
    #[inline(always)]
    pub fn means(&self, class: usize, q: f64) -> Means {
        match self {
            Self::Even(table) => table.at(q),
            Self::Uneven(fields) => Means::at(q, fields[class]),
            Self::Aligned(alignment) => alignment.means(class, q),
        }
    }

    /// Shows `visit` every class's means at its variance in `q`.
    pub async fn visit_means(&self, q: &[f64], mut visit: impl FnMut(usize, Means)) {
        self.in_turn(q, |class, q| visit(class, self.means(class, q))).await;
    }

    /// E log cosh of every class's field.
    pub async fn log_coshes(&self, q: &[f64]) -> Vec<f64> {
        let mut means = Vec::with_capacity(q.len());
        let of_class = |class: usize, q: f64| match self {
            Self::Even(table) => table.log_cosh(q),
            Self::Uneven(fields) => mean_log_cosh(q, fields[class]),
            Self::Aligned(alignment) => alignment.log_cosh(class, q),
        };
        self.in_turn(q, |class, q| means.push(of_class(class, q))).await;
        means
    }

    /// Without a table, each class costs a quadrature, and a million of them need pauses.
    async fn in_turn(&self, q: &[f64], mut visit: impl FnMut(usize, f64)) {
        const CHUNK: usize = 2048;
        let nanoseconds = if self.even().is_some() { 15 } else { 500 };
        for (start, q) in (0..).step_by(CHUNK).zip(q.chunks(CHUNK)) {
            (start..).zip(q).for_each(|(class, &q)| visit(class, q));
            yield_if_due(nanoseconds * q.len()).await;
        }
    }
}
