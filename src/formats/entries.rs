//! The entries of a file as it gave them, and the rules that make them one symmetric matrix.

use super::Read;
use crate::error::shortened;
use crate::error::{Answer, Error, Result, refuse, typed};
use crate::model::limits::{MOST_LISTED_PAIRS, MOST_SITES};
use crate::model::matrix::Matrix;
use crate::numeric::pace::yield_if_due;

/// An entry and its mirror may differ by this fraction, which is rounding, and still count as equal.
const ROUNDING: f64 = 1e-12;
/// Each pair may come in both directions.
const MOST_ENTRIES: u64 = 2 * MOST_LISTED_PAIRS;

/// What a missing mirror entry means.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mirror {
    Zero,
    Implied,
    /// As in an edge list: implied, unless some pair comes in both directions.
    #[default]
    ImpliedIfNoneIsGiven,
}

#[derive(Default)]
pub struct Entries {
    pub n: usize,
    pub mirror: Mirror,
    pub labels: Vec<String>,
    pub notes: Vec<String>,
    /// The row in the high half of the key and the column in the low.
    items: Vec<(u64, f64)>,
}

/// A pair of sites by their labels, or else counted from 1 as files do.
pub fn pair_name(labels: &[String], i: usize, j: usize) -> String {
    let name = |site: usize| labels.get(site).map_or_else(|| (site + 1).to_string(), |label| shortened(label));
    format!("({}, {})", name(i), name(j))
}

/// Refuses sizes past the limits, before anything is allocated for them. `field` says who claims them.
pub fn check_claim(field: &str, n: u64, entries: u64) -> Result<()> {
    if !(1..=MOST_SITES as u64).contains(&n) {
        refuse!(field, "gives {n} sites; the limits are 1 and {MOST_SITES}");
    }
    if entries > MOST_ENTRIES {
        refuse!(field, "gives {entries} entries, past the limit of {MOST_ENTRIES}; use a smaller or sparser matrix");
    }
    Ok(())
}

impl Entries {
    pub fn count(&self) -> u64 {
        self.items.len() as u64
    }

    pub fn push(&mut self, i: usize, j: usize, value: f64) -> Result<()> {
        check_claim("the file", 1, self.count() + 1)?;
        if self.items.try_reserve(1).is_err() {
            refuse!("the file", "has more entries than this device has memory for; use a smaller matrix");
        }
        self.items.push(((i as u64) << 32 | j as u64, value));
        Ok(())
    }

    /// Gives site `k` the number `sites[k]`.
    pub fn renumber(&mut self, sites: &[u32]) {
        let site = |half: u64| u64::from(sites[half as u32 as usize]);
        self.items.iter_mut().for_each(|(key, _)| *key = site(*key >> 32) << 32 | site(*key));
    }

    pub async fn symmetric(self, symmetrise: bool) -> Result<Read> {
        let Self { n, mirror, labels, mut notes, mut items } = self;
        // The pair, smaller site first, and then a bit for the direction.
        for (key, _) in &mut items {
            let (i, j) = (*key >> 32, *key & 0xffff_ffff);
            *key = i.min(j) << 33 | i.max(j) << 1 | u64::from(i > j);
        }
        items.sort_unstable_by_key(|item| item.0);
        yield_if_due(50 * items.len().min(1 << 20)).await;
        let pairs = || items.chunk_by(|a, b| a.0 >> 1 == b.0 >> 1);
        let has_both = |group: &[(u64, f64)]| group[0].0 != group[group.len() - 1].0;
        let is_implied = mirror == Mirror::Implied || (mirror != Mirror::Zero && !pairs().any(has_both));

        let (mut matrix, mut diagonal) = (Matrix::empty(n), vec![0.0; n]);
        let (mut repeats, mut unequal, mut rounded) = (0, 0, 0);
        for group in pairs() {
            let (i, j) = ((group[0].0 >> 33) as usize, (group[0].0 >> 1) as u32 as usize);
            let mut sums = [0.0; 2];
            group.iter().for_each(|&(key, value)| sums[(key & 1) as usize] += value);
            repeats += group.len() - 1 - usize::from(has_both(group));
            let ([there, back], is_mirrored) = (sums, is_implied && !has_both(group));
            let value = if i == j || is_mirrored {
                there + back
            } else if there == back {
                there
            } else {
                there / 2.0 + back / 2.0
            };
            if !value.is_finite() {
                refuse!("the file", "has entries at {} whose sum overflows; scale them down", pair_name(&labels, i, j));
            }
            if i == j {
                diagonal[i] = value;
                continue;
            }
            if !is_mirrored && there != back {
                let is_rounding = (there - back).abs() <= ROUNDING * there.abs();
                if !is_rounding && !symmetrise {
                    return Err(asymmetry(&labels, i, j, sums));
                }
                *(if is_rounding { &mut rounded } else { &mut unequal }) += 1;
            }
            if value != 0.0 {
                matrix.push(i, j, value);
            }
            yield_if_due(20).await;
        }

        if repeats > 0 {
            notes.push(format!("{repeats} entries repeat an earlier one in the same direction, and are added to it."));
        }
        if rounded > 0 {
            notes.push(format!(
                "{rounded} pairs differ from their mirror by rounding alone, and take the mean of the two."
            ));
        }
        notes.push(match unequal {
            0 if is_implied => "A pair given in one direction stands for both.".into(),
            0 => "Each pair is the same in both directions, and counts once.".into(),
            _ => format!(
                "{unequal} pairs differ from their mirror. The result is the mean of the matrix and its transpose."
            ),
        });
        notes.push(format!("It has {n} sites and {} non-zero pairs.", matrix.values.len()));
        Ok(Read { matrix, diagonal, labels, notes })
    }
}

fn asymmetry(labels: &[String], i: usize, j: usize, [there, back]: [f64; 2]) -> Error {
    let [first, second] =
        [(i, j, there), (j, i, back)].map(|(i, j, value)| format!("{} is {}", pair_name(labels, i, j), typed(value)));
    Error::new(
        "symmetrise",
        format!(
            "is needed: the matrix is not symmetric, as {first} but {second}; set it to take the mean of the matrix and its transpose" ), ).with_answers(const { &[Answer::flag("Symmetrise", true)] })
}
