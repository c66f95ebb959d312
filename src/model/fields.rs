//! The external fields h_i. The paper has one h for every site.

use std::rc::Rc;

use serde::Serialize;

use super::column::Column;
use super::expression::{Expression, places};
use super::limits::LARGEST_SITE_FIELD;
use crate::error::{Result, refuse, typed};

#[derive(Clone, Debug, PartialEq)]
pub enum Fields {
    Even(f64),
    /// One for each site, and never all equal: those are [`Self::Even`], however they were given.
    Uneven(Rc<[f64]>),
}

impl Fields {
    #[inline]
    pub fn at(&self, site: usize) -> f64 {
        match self {
            Self::Even(h) => *h,
            Self::Uneven(fields) => fields[site],
        }
    }

    /// The h of every site, if they share one.
    pub fn even(&self) -> Option<f64> {
        if let Self::Even(h) = self { Some(*h) } else { None }
    }

    pub fn are_zero(&self) -> bool {
        self.even() == Some(0.0)
    }

    pub fn at_sites(&self, n: usize) -> Vec<f64> {
        (0..n).map(|site| self.at(site)).collect()
    }

    /// These plus `scale` times `extra`, which has an entry for each site or none at all.
    pub(super) fn plus(&self, scale: f64, extra: &[f64]) -> Self {
        let sums: Rc<[f64]> = extra.iter().enumerate().map(|(site, extra)| self.at(site) + scale * extra).collect();
        match sums.first() {
            None => self.clone(),
            Some(&first) if sums.iter().all(|&sum| sum == first) => Self::Even(first),
            Some(_) => Self::Uneven(sums),
        }
    }
}

/// Fields to add to h, as the user gave them.
#[derive(Clone, Serialize)]
pub enum ExtraFields {
    List(Column),
    /// In x = (i + 1/2)/n.
    Formula(String),
}

impl ExtraFields {
    /// Refuses all that can be refused without reading a list or evaluating a formula.
    pub fn check(&self, n: usize) -> Result<()> {
        match self {
            Self::List(list) => check_count(n, list.count()),
            Self::Formula(formula) => Expression::parse("fields", formula, &["x"]).map(drop),
        }
    }

    pub fn at_sites(&self, n: usize) -> Result<Vec<f64>> {
        match self {
            Self::List(list) => Ok(list.numbers()),
            Self::Formula(formula) => {
                let expression = Expression::parse("fields", formula, &["x"])?;
                Ok(places(n).chunks(4096).flat_map(|xs| expression.at(&[xs])).collect())
            }
        }
    }
}

fn check_count(n: usize, count: usize) -> Result<()> {
    if count != n {
        refuse!("fields", "has {count} entries; give one for each of the {n} sites");
    }
    Ok(())
}

pub(super) fn check_extra(n: usize, extra: &[f64]) -> Result<()> {
    check_count(n, extra.len())?;
    if let Some(site) = extra.iter().position(|field| !(0.0..=LARGEST_SITE_FIELD).contains(&field.abs())) {
        let field = typed(extra[site]);
        refuse!("fields", "has {field} at position {site}; give numbers no larger than {LARGEST_SITE_FIELD} in size");
    }
    Ok(())
}
