//! The views, in a folder for each chapter. A view plans tasks from its settings, workers do them in any order,
//! and the view makes a report from whichever outcomes have arrived. A new view is one file and one line in [`VIEWS`].

mod averages;
mod beyond;
mod claims;
mod explore;
mod family;
mod findings;
mod gains;
mod lab;
mod methods;
mod proof;
mod report;
mod start;
mod theorems;
mod toolbox;
mod view;

pub use lab::profile::icon;
pub use report::{Offer, Readout, Report, Stretch, Tone, Value, Zoom};
pub use view::{Entry, PlannedView};

use crate::error::{Result, quoted, refuse};

pub const VIEWS: &[Entry] = &[
    Entry::of::<lab::profile::ProfileView>(),
    Entry::of::<lab::fixed_point::FixedPointView>(),
    Entry::of::<lab::free_energy::FreeEnergyView>(),
    Entry::of::<lab::amp::AmpView>(),
    Entry::of::<start::frustration::Frustration>(),
    Entry::of::<start::spins::SpinsView>(),
    Entry::of::<start::cavity_field::CavityField>(),
    Entry::of::<start::cobweb::Cobweb>(),
    Entry::of::<theorems::amp_vs_truth::AmpVsTruth>(),
    Entry::of::<theorems::amp_error::AmpError>(),
    Entry::of::<theorems::free_energy_gap::FreeEnergyGap>(),
    Entry::of::<theorems::band_vs_ring::BandVsRing>(),
    Entry::of::<theorems::phase_diagram::PhaseDiagram>(),
    Entry::of::<proof::guerra::Guerra>(),
    Entry::of::<proof::cavity::Cavity>(),
    Entry::of::<proof::polynomial::PolynomialView>(),
    Entry::of::<proof::six_algorithms::SixAlgorithms>(),
    Entry::of::<proof::norm_bound::NormBound>(),
    Entry::of::<proof::universality::Universality>(),
    Entry::of::<toolbox::sandwich::Sandwich>(),
    Entry::of::<toolbox::wishart::WishartView>(),
    Entry::of::<toolbox::identities::Identities>(),
    Entry::of::<toolbox::laplace::Laplace>(),
    Entry::of::<toolbox::saddle_point::SaddlePoint>(),
    Entry::of::<toolbox::overlap::Overlap>(),
    Entry::of::<beyond::parisi::ParisiView>(),
    Entry::of::<beyond::replicas::Replicas>(),
    Entry::of::<beyond::ground_state::GroundStateView>(),
    Entry::of::<beyond::ferromagnet::Ferromagnet>(),
    Entry::of::<beyond::planted::Planted>(),
    Entry::of::<explore::sweep::SweepView>(),
];

pub fn find(name: &str) -> Result<&'static Entry> {
    let Some(entry) = VIEWS.iter().find(|entry| entry.name == name) else {
        let names: Vec<&str> = VIEWS.iter().map(|entry| entry.name).collect();
        refuse!("view", "is {}; give one of {}", quoted(name), names.join(", "));
    };
    Ok(entry)
}
