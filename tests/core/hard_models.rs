//! Random models that trap Markov chains, all within reach of an exact answer.

use glasslab::numeric::random::{Draws, Key};
use glasslab::{Matrix, Model, Profile, Shape, finish};

type Maker = fn(&mut Draws) -> Model;

const KINDS: [(&str, Maker); 11] = [
    ("strong fields", strong_fields),
    ("a cluster among free spins", lone_cluster),
    ("strong bonds in a weak chain", strong_bonds),
    ("a glassy cluster in a weak band", embedded_cluster),
    ("hubs", hubs),
    ("ferromagnets", ferromagnet),
    ("ferromagnets against their fields", opposed_ferromagnets),
    ("a long magnet whose fields pull two ways", torn_magnet),
    ("cold SK", cold_sk),
    ("cold bands", cold_band),
    ("couplings of many sizes", many_scales),
];

/// The kind's name, and a model of it.
pub fn hard_model(seed: u32) -> (&'static str, Model) {
    let (name, make) = KINDS[seed as usize % KINDS.len()];
    (name, make(&mut Key([seed, 12]).draws()))
}

fn between(dice: &mut Draws, low: f64, high: f64) -> f64 {
    low + (high - low) * dice.uniform()
}

fn log_between(dice: &mut Draws, low: f64, high: f64) -> f64 {
    between(dice, low.ln(), high.ln()).exp()
}

fn sign(dice: &mut Draws) -> f64 {
    between(dice, -1.0, 1.0).signum()
}

/// Exactly 0 a third of the time.
fn some_field(dice: &mut Draws) -> f64 {
    if dice.below(3) == 0 { 0.0 } else { log_between(dice, 0.005, 2.0) }
}

fn fixed(n: usize, h: f64, mut coupling: impl FnMut(usize, usize) -> f64) -> Model {
    let pairs = (0..n).flat_map(|i| (i + 1..n).map(move |j| (i, j)));
    let entries = pairs.map(|(i, j)| (i, j, coupling(i, j))).filter(|entry| entry.2 != 0.0);
    Model::new(finish(Profile::given(Matrix::from_entries(n, entries))).unwrap(), 1.0, h).unwrap()
}

fn with_random_fields(model: Model, dice: &mut Draws, size: f64) -> Model {
    let fields: Vec<f64> = (0..model.n()).map(|_| size * dice.normal()).collect();
    model.with_fields(&fields).unwrap()
}

fn strong_fields(dice: &mut Draws) -> Model {
    let n = 4 + dice.below(19);
    let size = [3.0, 10.0, 100.0, 100.0][dice.below(4)];
    let model = fixed(n, 0.0, |_, _| between(dice, -size, size).round());
    let fields: Vec<f64> = (0..n).map(|_| between(dice, -size, size).round()).collect();
    model.with_fields(&fields).unwrap()
}

fn lone_cluster(dice: &mut Draws) -> Model {
    let members = 2 + dice.below(11);
    let size = log_between(dice, 1.0, 9.0);
    let h = some_field(dice);
    fixed(30 + dice.below(100), h, |_, j| if j < members { size * dice.normal() } else { 0.0 })
}

fn strong_bonds(dice: &mut Draws) -> Model {
    let n = 10 + dice.below(150);
    let strong: Vec<usize> = (0..1 + dice.below(3)).map(|_| dice.below(n - 1)).collect();
    let h = some_field(dice);
    fixed(n, h, |i, j| match (j - i, strong.contains(&i)) {
        (1, true) => sign(dice) * between(dice, 2.0, 9.0),
        (1, false) => 0.3 * dice.normal(),
        _ => 0.0,
    })
}

fn embedded_cluster(dice: &mut Draws) -> Model {
    let n = 30 + dice.below(150);
    let members = 3 + dice.below(8);
    let start = dice.below(n - members);
    let size = log_between(dice, 1.0, 12.0) / (members as f64).sqrt();
    let h = some_field(dice);
    fixed(n, h, |i, j| match (start <= i && j < start + members, j - i) {
        (true, _) => size * dice.normal(),
        (false, 1..=3) => 0.25 * dice.normal(),
        _ => 0.0,
    })
}

fn hubs(dice: &mut Draws) -> Model {
    let hubs = 1 + dice.below(4);
    let size = log_between(dice, 0.3, 6.0);
    let h = some_field(dice);
    let model = fixed(12 + dice.below(11), h, |i, _| if i < hubs { size * dice.normal() } else { 0.0 });
    let field_size = [0.0, 0.3, 2.0][dice.below(3)];
    with_random_fields(model, dice, field_size)
}

fn ferromagnet(dice: &mut Draws) -> Model {
    let h = some_field(dice) / 4.0;
    let strength = log_between(dice, 0.8, 6.0);
    if dice.below(2) == 0 {
        let n = 6 + dice.below(17);
        return fixed(n, h, |_, _| strength / n as f64);
    }
    let width = 1 + dice.below(6);
    fixed(20 + dice.below(100), h, |i, j| if j - i <= width { strength / (2 * width) as f64 } else { 0.0 })
}

/// Two or three magnets, weakly tied, whose valleys the fields leave nearly level.
fn opposed_ferromagnets(dice: &mut Draws) -> Model {
    let members = 3 + dice.below(5);
    let strength = log_between(dice, 1.0, 8.0) / members as f64;
    let tie = strength * between(dice, -0.6, 0.6);
    let model =
        fixed(members * (2 + dice.below(2)), 0.0, |i, j| if i / members == j / members { strength } else { tie });
    let field_size = log_between(dice, 0.1, 3.0);
    with_random_fields(model, dice, field_size)
}

/// It freezes with a domain wall that may cost more than the fields repay.
fn torn_magnet(dice: &mut Draws) -> Model {
    let n = 30 + dice.below(100);
    let width = 1 + dice.below(5);
    let strength = log_between(dice, 2.0, 25.0) / (2 * width) as f64;
    let weak = log_between(dice, 0.02, 0.5);
    let opposed = 1 + dice.below(n / 2);
    let strong = weak * between(dice, 0.4, 2.0) * (n - opposed) as f64 / opposed as f64;
    let fields: Vec<f64> = (0..n).map(|site| if site < opposed { -strong } else { weak }).collect();
    fixed(n, 0.0, |i, j| if j - i <= width { strength } else { 0.0 }).with_fields(&fields).unwrap()
}

fn cold_sk(dice: &mut Draws) -> Model {
    Model::new(Profile::sk(8 + dice.below(15)).unwrap(), log_between(dice, 1.0, 25.0), some_field(dice)).unwrap()
}

fn cold_band(dice: &mut Draws) -> Model {
    let profile = Profile::band(20 + dice.below(100), 1 + dice.below(6), Shape::Flat, false).unwrap();
    Model::new(profile, log_between(dice, 1.0, 25.0), some_field(dice)).unwrap()
}

fn many_scales(dice: &mut Draws) -> Model {
    let n = 6 + dice.below(17);
    let density = between(dice, 2.0, 6.0) / n as f64;
    let model =
        fixed(n, 0.0, |_, _| if dice.uniform() < density { sign(dice) * log_between(dice, 0.05, 300.0) } else { 0.0 });
    let field_size = log_between(dice, 0.05, 30.0);
    with_random_fields(model, dice, field_size)
}
