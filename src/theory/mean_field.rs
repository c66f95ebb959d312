//! The sites as the theory sees them: in classes that it cannot tell apart, where class a feels the Gaussian
//! field sqrt(q_a) xi + h_a. The paper has one h; fields that differ change only g, which becomes g_i.

use std::rc::Rc;

use crate::Result;
use crate::model::Model;
use crate::model::classes::Classes;
use crate::model::fields::Fields;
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
}

impl<'a> MeanField<'a> {
    /// `depth` is that of [`crate::Profile::classes`].
    pub async fn of(model: &'a Model, depth: usize) -> Result<Self> {
        let profile = model.profile();
        let (classes, fields) = match model.fields() {
            Fields::Even(h) => (profile.classes(depth), ClassFields::Even(MeanTable::shared(*h))),
            Fields::Uneven(fields) => (profile.sites().await?, ClassFields::Uneven(fields.clone())),
        };
        Ok(Self { classes, t: model.t(), fields })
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
        }
    }

    /// A class's means when its field has the variance `q`.
    #[inline(always)]
    pub fn means(&self, class: usize, q: f64) -> Means {
        match self {
            Self::Even(table) => table.at(q),
            Self::Uneven(fields) => Means::at(q, fields[class]),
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
