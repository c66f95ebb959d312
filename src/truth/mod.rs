//! The Gibbs measure of one sample, computed without any of the theory. This module and
//! [`crate::theory`] never import each other, so their agreement means something.

pub mod exact;
pub mod monte_carlo;

use crate::error::{Result, refuse, typed};
use crate::model::Model;
use crate::model::limits::LARGEST_SITE_FIELD;

/// Refuses a list of extra fields that is not one per site.
pub fn check_field_count(n: usize, count: usize) -> Result<()> {
    if count != n {
        refuse!("fields", "has {count} entries; give one for each of the {n} sites");
    }
    Ok(())
}

/// The field on each site: h, any local fields, and `extra` if it is given.
pub fn site_fields(model: &Model, extra: Option<Vec<f64>>) -> Result<Vec<f64>> {
    let mut fields = extra.unwrap_or_else(|| vec![0.0; model.n()]);
    check_field_count(model.n(), fields.len())?;
    if let Some(i) = fields.iter().position(|field| !(0.0..=LARGEST_SITE_FIELD).contains(&field.abs())) {
        refuse!(
            "fields",
            "has {} at position {i}; give numbers no larger than {LARGEST_SITE_FIELD} in size",
            typed(fields[i])
        );
    }
    fields.iter_mut().for_each(|field| *field += model.h());
    fields.iter_mut().zip(model.local_fields()).for_each(|(field, local)| *field += local);
    Ok(fields)
}
