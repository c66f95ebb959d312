//! What the views that compare AMP with its rivals share.

use crate::Method;
use crate::figure::Ink;
use crate::settings::{Parameter, whole};

pub const ITERATIONS: Parameter<usize> =
    whole(1, 200).or(12.0).slider(1.0, 60.0, 1.0).label("iterations").help("How many steps each method takes.");

pub const BAND_LENGTH: Parameter<usize> = whole(40, 4096)
    .or(256.0)
    .log_slider(40.0, 2000.0)
    .label("sites $n$")
    .help("The number of spins. A lattice takes the nearest square.");

pub const ERROR_AXIS: &str = "mean squared error of $m_i$";

pub const RIVALS: &str =
    "TAP takes the Onsager term from this sample's $W^2$ instead of its mean; BP is belief propagation.";

pub fn ink(method: Method) -> Ink {
    match method {
        Method::Amp => Ink::Blue,
        Method::Naive => Ink::Red,
        Method::Tap => Ink::Green,
        Method::Bp => Ink::Purple,
    }
}
