//! The work behind `planted`: one run of AMP on a hidden pattern, and what the theory expects of it.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::algorithms::amp::Amp;
use crate::algorithms::recursion::Onsager;
use crate::algorithms::settling::Status;
use crate::experiments::recovery::{on_nishimori_s_line, top_of_profile};
use crate::figure::spaced;
use crate::model::cost::{Cost, Work};
use crate::model::limits::LARGEST_T;
use crate::model::{Disorder, Model, ModelRecipe};
use crate::numeric::sums::{dot, sum};
use crate::tasks::{Reporter, Task};
use crate::theory::claim::Claim;
use crate::theory::fixed_point::FixedPoint;

/// The picture holds at most this many sites squared, and the corner of the matrix this many rows.
const LONGEST_SIDE: usize = 96;
pub const CORNER: usize = 64;
const MOST_STRETCHES: usize = 40;
pub const STRONGEST: f64 = 5.0;

#[derive(Serialize)]
pub struct Uncover {
    pub model: ModelRecipe,
    pub disorder: Disorder,
    pub iterations: usize,
}

/// AMP after one step.
#[derive(Serialize, Deserialize)]
pub struct Frame {
    /// x_i m_i at the sites in the picture, in 127ths.
    pub agreements: Vec<i8>,
    /// The mean of x_i m_i over each stretch of sites, and over all.
    pub by_stretch: Vec<f64>,
    pub recovery: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Uncovered {
    pub frames: Vec<Frame>,
    pub status: Status,
    pub claim: Claim,
    pub top: f64,
    /// The middle of each stretch, and the theory's M there.
    pub expected: Vec<(f64, f64)>,
    pub expected_recovery: f64,
    /// W among the first sites, row by row, and the same sites' signs.
    pub corner: Vec<f32>,
    pub corner_signs: Vec<f32>,
}

/// The theory's M, site by site.
async fn expected_agreements(model: &Model) -> Result<Vec<f64>> {
    let point = FixedPoint::find(model).await?;
    Ok(point.sites.classes.at_sites(&point.by_class(|means| means.spin).await))
}

impl Task for Uncover {
    type Outcome = Uncovered;

    fn cost(&self) -> Cost {
        let cost = |work: Work| self.model.size().cost(work);
        cost(Work::Amp { iterations: self.iterations }).then(cost(Work::Solve { points: 3 }))
    }

    async fn run(&self, reporter: &Reporter) -> Result<Uncovered> {
        let model = self.model.shared().await?;
        let n = model.n();
        let sample = model.sample(self.disorder);
        let signs = sample.signs();
        // A stretch of fewer sites would be all noise.
        let length = n.div_ceil(MOST_STRETCHES).max(50);
        let means = |values: &[f64]| {
            values.chunks(length).map(|own| sum(own.len(), |i| own[i]) / own.len() as f64).collect::<Vec<f64>>()
        };

        let mut amp = Amp::new(sample, Onsager::Expected, 0.0, self.iterations).await?;
        let mut frames = Vec::new();
        for done in 1..=self.iterations {
            amp.advance().await;
            let m = amp.magnetisations();
            let agreements: Vec<f64> = m.iter().zip(&signs).map(|(m, x)| m * x).collect();
            frames.push(Frame {
                // Spread over all the sites, so that every block and every stretch has its part of the picture.
                agreements: in_picture(n).map(|site| (127.0 * agreements[site]).round() as i8).collect(),
                by_stretch: means(&agreements),
                recovery: dot([&m, &signs]) / n as f64,
            });
            reporter.progress.set(done as f64 / self.iterations as f64);
        }

        let side = n.min(CORNER);
        let mut corner = vec![0.0; side * side];
        let mut keep = |batch: &crate::Matrix| {
            for (i, j, coupling) in batch.entries() {
                corner[i * side + j] = coupling as f32;
                corner[j * side + i] = coupling as f32;
            }
        };
        sample.visit(0..side, 0..side, &mut keep).await?;
        let expected = expected_agreements(&model).await?;
        let middles = (0..n).step_by(length).map(|start| (start + n.min(start + length) - 1) as f64 / 2.0);
        Ok(Uncovered {
            frames,
            status: amp.settling.status(),
            claim: Claim::of(&model).await?,
            top: top_of_profile(&model).await?,
            expected: middles.zip(means(&expected)).collect(),
            expected_recovery: sum(n, |i| expected[i]) / n as f64,
            corner,
            corner_signs: signs[..side].iter().map(|&x| x as f32).collect(),
        })
    }
}

pub fn picture_side(n: usize) -> usize {
    n.isqrt().min(LONGEST_SIDE)
}

fn in_picture(n: usize) -> impl Iterator<Item = usize> {
    let cells = picture_side(n).pow(2) as u64;
    (0..cells).map(move |cell| (cell * n as u64 / cells) as usize)
}

/// The theory's mean M on Nishimori's line, against t times the top eigenvalue of S.
#[derive(Serialize)]
pub struct TheoryCurve(pub ModelRecipe);

fn strengths() -> Vec<f64> {
    [spaced(0.0, 1.5, 16), spaced(1.75, STRONGEST, 14)].concat()
}

impl Task for TheoryCurve {
    type Outcome = Vec<(f64, f64)>;

    fn cost(&self) -> Cost {
        self.0.size().cost(Work::Solve { points: strengths().len() })
    }

    async fn run(&self, _: &Reporter) -> Result<Vec<(f64, f64)>> {
        let model = self.0.shared().await?;
        let top = top_of_profile(&model).await?;
        let mut curve = Vec::new();
        for strength in strengths().into_iter().filter(|strength| strength / top <= LARGEST_T) {
            let model = on_nishimori_s_line(&model, strength / top)?;
            let point = FixedPoint::find(&model).await?;
            let m = point.by_class(|means| means.spin).await;
            curve.push((strength, point.sites.classes.mean(|a| m[a])));
        }
        Ok(curve)
    }
}
