//! Three random models with a perturbation, whose free energy U_n is concave in it. The slope of U_n is the
//! mean of the observable that the perturbation multiplies, per spin.

use crate::lecture::curie_weiss::{Counts, Exponent};
use crate::lecture::spherical::{self, Spherical};
use crate::model::couplings::Disorder;
use crate::numeric::gaussian::mean_spin;
use crate::numeric::means::MeanTable;
use crate::numeric::pace::yield_if_due;
use crate::numeric::random::{Key, Purpose};
use crate::theory::free_energy::doubly_stochastic;
use crate::truth::exact::{Plan, Want};
use crate::{Model, Profile, Result};

/// The standard deviation of the random fields of [`Perturbed::Kink`].
const FIELD_SIZE: f64 = 0.3;

#[derive(Clone, Copy)]
pub enum Perturbed {
    /// The spiked spherical model, perturbed by lambda s_1^2.
    Spherical { beta: f64 },
    /// SK, perturbed by its field h, with U_n = -(log Z)/n.
    Sk { t: f64 },
    /// Curie-Weiss in random fields, perturbed by lambda times the sum of the spins. When cold, its limit has a kink at 0.
    Kink { beta: f64 },
}

impl Perturbed {
    /// U_n and its slope in one sample, at each size of the perturbation.
    pub async fn sample(self, n: usize, seed: u32, sample: u32, sizes: &[f64]) -> Result<Vec<[f64; 2]>> {
        let (mut draws, mut values, spins) =
            (Key::new(seed, Purpose::Toolbox, sample, 0).draws(), Vec::new(), n as f64);
        match self {
            Self::Spherical { beta } => {
                let model = Spherical::sample(n, &mut draws);
                for &lambda in sizes {
                    values.push(model.at(beta, lambda));
                    yield_if_due(1000 * n).await;
                }
            }
            Self::Sk { t } => {
                let model = Model::new(Profile::sk(n)?, t, 0.0)?;
                let plan = Plan::new(model.profile()).await?;
                let couplings = plan.couplings(&model, Disorder::new(seed, sample)).await?;
                for &h in sizes {
                    let exact = plan.solve(&couplings, &vec![h; n], Want::Magnetisations, &|_| ()).await;
                    values.push([-exact.log_z / spins, -exact.m.iter().sum::<f64>() / spins]);
                }
            }
            Self::Kink { beta } => {
                let counts =
                    Counts::in_fields(&(0..n).map(|_| beta * FIELD_SIZE * draws.normal()).collect::<Vec<f64>>());
                for &lambda in sizes {
                    let [log_z, m] = counts.solve(beta, -beta * lambda);
                    values.push([-log_z / (spins * beta), m]);
                }
                yield_if_due(n * n).await;
            }
        }
        Ok(values)
    }

    /// The limit u and its slope, which is NaN at a kink. For SK it is Corollary 3's formula.
    pub async fn limit(self, size: f64) -> Result<[f64; 2]> {
        Ok(match self {
            Self::Spherical { beta } => spherical::limit(beta, size),
            Self::Sk { t } => {
                let table = MeanTable::new(size);
                let point = doubly_stochastic(t, &table).await?;
                [-point.free_energy(), -mean_spin(point.q[0], size)]
            }
            Self::Kink { beta } => {
                let f = Exponent { beta, h: -beta * size, variance: beta * beta * FIELD_SIZE * FIELD_SIZE };
                let m = f.peak();
                [-f.at(m) / beta, if size == 0.0 && m.abs() > 1e-6 { f64::NAN } else { m }]
            }
        })
    }
}
