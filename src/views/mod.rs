//! The views. A view plans tasks from its settings, workers do them in any order, and the view
//! makes a report from whichever outcomes have arrived. A new view is one file and one line in [`VIEWS`].

mod amp;
mod amp_error;
mod amp_vs_truth;
mod averages;
mod band_vs_ring;
mod claims;
mod fixed_point;
mod free_energy;
mod free_energy_gap;
mod methods;
mod phase_diagram;
mod profile;
mod proof;
mod report;
mod sites;
mod survey;
mod toolbox;
mod view;

pub use profile::icon;
pub use report::{Readout, Report, Tone, Value, Zoom};
pub use view::{Entry, Outlet};

use crate::error::{Result, refuse};
use crate::settings::{Input, Kind, Parameter};

pub const VIEWS: &[Entry] = &[
    Entry::of::<profile::ProfileView>(),
    Entry::of::<fixed_point::FixedPointView>(),
    Entry::of::<free_energy::FreeEnergyView>(),
    Entry::of::<amp::AmpView>(),
    Entry::of::<amp_vs_truth::AmpVsTruth>(),
    Entry::of::<amp_error::AmpError>(),
    Entry::of::<free_energy_gap::FreeEnergyGap>(),
    Entry::of::<band_vs_ring::BandVsRing>(),
    Entry::of::<phase_diagram::PhaseDiagram>(),
    Entry::of::<proof::Guerra>(),
    Entry::of::<proof::Cavity>(),
    Entry::of::<proof::PolynomialView>(),
    Entry::of::<proof::SixAlgorithms>(),
    Entry::of::<proof::NormBound>(),
    Entry::of::<proof::Universality>(),
    Entry::of::<toolbox::Sandwich>(),
    Entry::of::<toolbox::WishartView>(),
    Entry::of::<toolbox::Identities>(),
    Entry::of::<toolbox::Laplace>(),
    Entry::of::<toolbox::SaddlePoint>(),
    Entry::of::<toolbox::Overlap>(),
];

/// The opening model. Its q_i visibly falls at the ends, and AMP settles.
const PROFILE: Parameter =
    profile_or(&[("profile", "band"), ("n", "1000"), ("half-width", "150"), ("shape", "triangle")]);

const fn profile_or(default: &'static [(&'static str, &'static str)]) -> Parameter {
    Kind::Profile(default).named(
        "profile",
        "profile",
        "The variance profile S: how strongly each pair of spins is coupled.",
    )
}

pub fn find(name: &str) -> Result<&'static Entry> {
    let Some(entry) = VIEWS.iter().find(|entry| entry.name == name) else {
        let names: Vec<&str> = VIEWS.iter().map(|entry| entry.name).collect();
        refuse!("view", "is {}; give one of {}", Input::Text(name.into()), names.join(", "));
    };
    Ok(entry)
}
