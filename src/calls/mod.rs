//! The API's calls on a model. A new call is one file and one line in [`CALLS`]: its method, its checks, its
//! result, its file and its TypeScript types all follow from that file.

mod amp;
mod call;
mod couplings;
mod exact;
pub mod ground_state;
mod monte_carlo;
mod parisi;
mod planted;
pub mod reading;
mod solve;
pub mod sweep;
pub mod typescript;
mod variances;

pub use call::{Entry, Prepared};

use crate::error::{Result, quoted, refuse};

pub const CALLS: &[Entry] = &[
    Entry::of::<solve::Solve>(),
    Entry::of::<parisi::Parisi>(),
    Entry::of::<amp::Amp>(),
    Entry::of::<exact::Exact>(),
    Entry::of::<monte_carlo::MonteCarlo>(),
    Entry::of::<ground_state::GroundState>(),
    Entry::of::<sweep::SweepCall>(),
    Entry::of::<variances::Variances>(),
    Entry::of::<couplings::Couplings>(),
    Entry::of::<planted::Planted>(),
];

pub fn find(name: &str) -> Result<&'static Entry> {
    let Some(entry) = CALLS.iter().find(|entry| entry.name == name) else {
        let names: Vec<&str> = CALLS.iter().map(|entry| entry.name).collect();
        refuse!("call", "is {}; give one of {}", quoted(name), names.join(", "));
    };
    Ok(entry)
}
