use glasslab::numeric::random::{Draws, Key};
use glasslab::record::{Datum, Record};
use glasslab::settings::{Input, Source};
use glasslab::theory::Summary;
use glasslab::{Matrix, Model, Preset, Profile, Shape, finish};

pub const SHAPES: [Shape; 4] = [Shape::Flat, Shape::Triangle, Shape::Exponential, Shape::Power];

/// Seeded draws for property tests.
pub fn dice(seed: u32) -> Draws {
    Key([seed, 0]).draws()
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual:e} is not within {tolerance:e} of {expected:e}");
}

#[track_caller]
pub fn assert_all_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(actual.len(), expected.len());
    actual.iter().zip(expected).for_each(|(&actual, &expected)| assert_close(actual, expected, tolerance));
}

pub fn model(profile: &Profile, t: f64, h: f64) -> Model {
    Model::new(profile.clone(), t, h).unwrap()
}

pub fn solved(profile: &Profile, t: f64, h: f64) -> (Vec<f64>, Summary) {
    finish(glasslab::solve(&model(profile, t, h))).unwrap()
}

pub fn band(n: usize, half_width: usize) -> Profile {
    Profile::band(n, half_width, Shape::Flat, false).unwrap()
}

pub fn ring(n: usize, half_width: usize) -> Profile {
    Profile::band(n, half_width, Shape::Flat, true).unwrap()
}

/// The upper half of `entry`, without its zeros.
pub fn matrix(n: usize, mut entry: impl FnMut(usize, usize) -> f64) -> Matrix {
    let pairs = (0..n).flat_map(|i| (i + 1..n).map(move |j| (i, j)));
    Matrix::from_entries(n, pairs.map(|(i, j)| (i, j, entry(i, j))).filter(|entry| entry.2 != 0.0))
}

pub fn listed(n: usize, entry: impl FnMut(usize, usize) -> f64) -> Profile {
    finish(Profile::matrix(matrix(n, entry), false)).unwrap()
}

/// One profile of each kind, at random sizes below about `size`.
pub fn assorted(dice: &mut Draws, size: usize) -> Vec<Profile> {
    let mut n = || 5 + dice.below(size);
    let [a, b, c, d, e, f, g] = [n(), n(), n(), n(), n(), n(), n()];
    let presets = [Preset::TwoSpecies, Preset::Bipartite, Preset::Deep, Preset::CorePeriphery];
    let (sizes, variances) = presets[dice.below(4)].fill(d).unwrap();
    let (side, density) = (3 + dice.below(size.isqrt() + 2), dice.uniform());
    vec![
        Profile::sk(a).unwrap(),
        Profile::band(b, 1 + dice.below(b - 1), SHAPES[dice.below(4)], false).unwrap(),
        Profile::band(c, 1 + dice.below((c - 1) / 2), SHAPES[dice.below(4)], true).unwrap(),
        Profile::blocks(&sizes, &variances).unwrap(),
        Profile::blocks(&[1, d], &[vec![0.0, 3.0], vec![3.0, 0.0]]).unwrap(),
        Profile::lattice(side, 1.0 + dice.uniform() * (side as f64 / 2.0 - 1.0)).unwrap(),
        Profile::regular(e + e % 2, 1 + dice.below(e - 1), 3).unwrap(),
        finish(Profile::random(f, 1.0 + 3.0 * dice.uniform(), 4)).unwrap(),
        listed(g, |_, _| if dice.uniform() < density { (3.0 * dice.uniform()).exp() / (4 * g) as f64 } else { 0.0 }),
    ]
}

pub fn input(json: &serde_json::Value) -> Input {
    use serde_json::Value;
    match json {
        Value::Null => Input::Other("null".into()),
        Value::Bool(flag) => Input::Flag(*flag),
        Value::Number(number) => Input::Number(number.as_f64().unwrap()),
        Value::String(text) => Input::Text(text.clone()),
        Value::Array(items) => Input::List(items.iter().map(input).collect()),
        Value::Object(fields) => {
            Input::Object(fields.iter().map(|(name, value)| (name.clone(), input(value))).collect())
        }
    }
}

/// Runs a view to its end.
pub fn report(view: &str, parameters: serde_json::Value) -> glasslab::views::Report {
    glasslab::views::find(view)
        .unwrap()
        .run(Source::Object(&input(&parameters)))
        .unwrap_or_else(|error| panic!("{view} {parameters}: {error}"))
}

pub fn value(report: &glasslab::views::Report, name: &str) -> f64 {
    let Some(glasslab::views::Value::Number(number)) = report.get(name) else { panic!("no number called {name}") };
    *number
}

/// A hash of every entry's place and bits, whatever their order.
pub fn fingerprint(matrix: &Matrix) -> u64 {
    let hash = |(i, j, value): (usize, usize, f64)| {
        let mixed = ((i as u64) << 32 | j as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ value.to_bits();
        (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
    };
    matrix.entries().map(hash).fold(0, u64::wrapping_add)
}

/// A call, as the API makes it.
pub fn call(name: &str, model: serde_json::Value, options: serde_json::Value) -> glasslab::Result<Record> {
    finish(glasslab::calls::find(name)?.prepare(&input(&model), &input(&options))?.answer(&|_| ()))
}

#[track_caller]
pub fn number_in(record: &Record, name: &str) -> f64 {
    let Some(Datum::Number(number)) = record.get(name) else { panic!("no number called {name}") };
    *number
}

#[track_caller]
pub fn numbers_in<'a>(record: &'a Record, name: &str) -> &'a [f64] {
    let Some(Datum::Sites(numbers) | Datum::Numbers(numbers)) = record.get(name) else {
        panic!("no list called {name}")
    };
    numbers
}

#[track_caller]
pub fn word_in(record: &Record, name: &str) -> &'static str {
    let Some(Datum::Word(word)) = record.get(name) else { panic!("no word called {name}") };
    word
}

#[track_caller]
pub fn word(report: &glasslab::views::Report, name: &str) -> &'static str {
    let Some(glasslab::views::Value::Text(word)) = report.get(name) else { panic!("no word called {name}") };
    word
}

#[track_caller]
pub fn assert_refused<T>(result: glasslab::Result<T>, field: &str, words: &str) {
    let Err(error) = result else { panic!("a bad {field} was accepted") };
    assert!(error.field == field && error.detail.contains(words), "{error}");
}

pub fn numbers(list: &serde_json::Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

pub fn planned(view: &str, parameters: serde_json::Value) -> glasslab::Result<glasslab::views::PlannedView> {
    glasslab::views::find(view)?.plan(Source::Object(&input(&parameters)))
}
