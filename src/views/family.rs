//! The profiles along which a view scans K, and the way from such a view into Explore.

use super::Report;
use crate::calls::sweep::Point;
use crate::calls::sweep::template::{NEIGHBOURS, with_neighbours};
use crate::error::typed;
use crate::model::profile::{Recipe, Shape};
use crate::record::{Word, words};
use crate::settings::attributes::spell_numbers;
use crate::settings::model::Conditions;
use crate::settings::{Attributes, Form, choice, parameters};

words! {
    pub enum FamilyKind {
        Band = "band" as "open band",
        Ring = "ring",
        Regular = "regular" as "regular graph",
        Random = "random" as "random graph",
        Lattice = "lattice",
    }
}

parameters! {
    #[derive(Clone, Copy)]
    pub struct ChosenFamily {
        /// The kind of profile whose number of neighbours K grows.
        family: FamilyKind = choice().label("family"),
        /// How the variance falls with distance.
        shape: Shape = choice().label("shape").used_if(matches!(family, FamilyKind::Band | FamilyKind::Ring)),
    }
}

impl ChosenFamily {
    fn is_banded(self) -> bool {
        matches!(self.family, FamilyKind::Band | FamilyKind::Ring)
    }

    /// The profile on `n` sites, or for a lattice the nearest square, with its K left open.
    pub fn attributes(self, n: usize) -> Attributes {
        let mut attributes = Attributes::default();
        attributes.set("profile", if self.is_banded() { "band" } else { self.family.name() });
        match self.family {
            FamilyKind::Lattice => attributes.set("side", &typed((n as f64).sqrt().round())),
            _ => attributes.set("n", &n.to_string()),
        }
        if self.is_banded() {
            attributes.set("ring", &(self.family == FamilyKind::Ring).to_string());
            attributes.set("shape", self.shape.name());
        }
        attributes
    }

    /// The profile with the K nearest to `k`, and that K, if it fits `n` sites.
    pub fn member(self, k: usize, n: usize) -> Option<(usize, Recipe)> {
        let recipe = with_neighbours(&self.attributes(n), k).ok()?;
        Some((recipe.neighbours()? as usize, recipe))
    }

    /// Each different [`Self::member`].
    pub fn members(self, wanted: &[usize], n: usize) -> Members {
        let mut members: Vec<(usize, Recipe)> = wanted.iter().filter_map(|&k| self.member(k, n)).collect();
        members.dedup_by_key(|(k, _)| *k);
        let (neighbours, recipes) = members.into_iter().unzip();
        Members { neighbours, recipes, attributes: self.attributes(n) }
    }

    /// To start a sentence, as in "Open bands (flat)".
    pub fn in_words(self) -> String {
        let label = self.family.label();
        let shape = if self.is_banded() { format!(" ({})", self.shape.label()) } else { String::new() };
        format!("{}{}s{shape}", label[..1].to_ascii_uppercase(), &label[1..])
    }
}

/// A family at some values of K, which rise.
pub struct Members {
    pub neighbours: Vec<usize>,
    recipes: Vec<Recipe>,
    attributes: Attributes,
}

impl Members {
    /// # Panics
    /// If `k` is not among the neighbours.
    pub fn at(&self, k: usize) -> Recipe {
        self.recipes[self.neighbours.iter().position(|&own| own == k).expect("a member's K")].clone()
    }

    pub fn largest(&self) -> usize {
        self.neighbours[self.neighbours.len() - 1]
    }

    pub fn point(&self, k: usize, conditions: Conditions, iterations: usize, samples: usize) -> Point {
        Point { x: k as f64, model: conditions.on(self.at(k)), iterations, samples }
    }

    /// The attributes of a sweep over these.
    pub fn explored(&self) -> Attributes {
        let neighbours: Vec<f64> = self.neighbours.iter().map(|&k| k as f64).collect();
        let mut attributes = self.attributes.clone();
        attributes.set("vary", NEIGHBOURS);
        attributes.set("at", &spell_numbers(&neighbours));
        attributes
    }
}

impl Report {
    /// Offers a sweep of `measure`, with a fit. It takes the view's own conditions, seed, samples and iterations.
    pub(super) fn offer_explore(&mut self, sweep: Attributes, measure: &str) {
        let conditions = Form::declared(Conditions::read);
        let names =
            conditions.iter().map(|control| control.attribute.as_str()).chain(["seed", "samples", "iterations"]);
        let own: Attributes = names.filter_map(|name| Some((name, self.settings.get(name)?))).collect();
        let mut attributes = own.merged(&sweep);
        attributes.set("measure", measure);
        attributes.set("fit", "true");
        self.offer("Open in Explore", "sweep", attributes);
    }
}
