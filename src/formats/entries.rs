//! The entries of a file as it gave them, and the rules that make them one symmetric matrix.

use super::account::{Account, PREVIEW_LINES, counted};
use super::{Format, Read, Symmetrise};
use crate::error::{Answer, Error, Result, refuse, shortened, typed};
use crate::model::limits::{MOST_LISTED_PAIRS, MOST_SITES};
use crate::model::matrix::Matrix;
use crate::numeric::pace::yield_if_due;

/// An entry and its mirror may differ by this fraction, which is rounding, and still count as equal.
const ROUNDING: f64 = 1e-12;
/// Each pair may come in both directions.
const MOST_ENTRIES: u64 = 2 * MOST_LISTED_PAIRS;

/// What the two directions of a pair mean in a format.
#[derive(Clone, Copy, PartialEq)]
pub enum Mirror {
    /// As in a table: a missing mirror is 0, unless one whole triangle is.
    Literal,
    /// One direction stands for both.
    Implied,
    /// As in an edge list: implied, unless some pair comes in both directions.
    ImpliedIfNoneIsGiven,
    /// Each is a term of its own.
    Added,
    /// As in a simple graph: a pair has the weight 1, however often it comes.
    Once,
}

/// The row is in the high half of the key and the column in the low.
type Item = (u64, f64);

pub struct Entries {
    pub n: usize,
    pub mirror: Mirror,
    /// Whether the variables are 0 or 1.
    pub is_qubo: bool,
    pub labels: Vec<String>,
    pub account: Account,
    items: Vec<Item>,
}

/// A site by its label, or else counted from 1 as files do.
fn site_name(labels: &[String], site: usize) -> String {
    labels.get(site).map_or_else(|| (site + 1).to_string(), |label| shortened(label))
}

pub fn pair_name(labels: &[String], i: usize, j: usize) -> String {
    format!("({}, {})", site_name(labels, i), site_name(labels, j))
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

fn sites_of(key: u64) -> [usize; 2] {
    [(key >> 32) as usize, key as u32 as usize]
}

impl Entries {
    /// `title` follows "Read as".
    pub fn new(format: Format, title: &str, mirror: Mirror) -> Self {
        let account = Account { format, notes: vec![format!("Read as {title}.")], ..Account::default() };
        Self { n: 0, mirror, is_qubo: false, labels: Vec::new(), account, items: Vec::new() }
    }

    pub fn count(&self) -> u64 {
        self.items.len() as u64
    }

    #[inline(always)]
    pub fn push(&mut self, i: usize, j: usize, value: f64) -> Result<()> {
        if self.items.len() == self.items.capacity() {
            self.grow()?;
        }
        self.items.push(((i as u64) << 32 | j as u64, value));
        Ok(())
    }

    /// The capacity doubles, so it meets the limit, which is a power of two.
    fn grow(&mut self) -> Result<()> {
        check_claim("the file", 1, self.count() + 1)?;
        if self.items.try_reserve_exact(self.items.len().max(16)).is_err() {
            refuse!("the file", "has more entries than this device has memory for; use a smaller matrix");
        }
        Ok(())
    }

    pub fn values(&mut self) -> impl Iterator<Item = &mut f64> {
        self.items.iter_mut().map(|(_, value)| value)
    }

    pub fn has_negative_pair(&self) -> bool {
        self.items.iter().any(|&(key, value)| value < 0.0 && sites_of(key)[0] != sites_of(key)[1])
    }

    /// The two sites of each entry.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.items.iter().map(|&(key, _)| sites_of(key))
    }

    pub fn renumber(&mut self, new_site: impl Fn(usize) -> u32) {
        for (key, _) in &mut self.items {
            let [i, j] = sites_of(*key);
            *key = u64::from(new_site(i)) << 32 | u64::from(new_site(j));
        }
    }

    /// For a format without lines, the first entries stand in.
    pub fn preview_entries(&mut self) {
        self.account.preview.set_edge_roles(3);
        for &(key, value) in self.items.iter().take(PREVIEW_LINES) {
            let [i, j] = sites_of(key);
            self.account.preview.show(&[site_name(&self.labels, i), site_name(&self.labels, j), typed(value)]);
        }
    }

    pub async fn symmetric(self, symmetrise: Option<Symmetrise>) -> Result<Read> {
        let Self { n, mirror, labels, account, mut items, .. } = self;
        sort_by_pair(&mut items);
        yield_if_due(50 * items.len().min(1 << 20)).await;
        let rule = Rule::of(mirror, symmetrise, &items);
        let mut merger = Merger { rule, symmetrise, repeats: 0, two_way: 0, rounded: 0, unequal: 0 };
        let mut read = Read { matrix: Matrix::empty(n), diagonal: vec![0.0; n], labels, offset: None, account };
        let mut pairs = items.chunk_by(is_same_pair).peekable();
        while pairs.peek().is_some() {
            merger.merge(pairs.by_ref().take(1 << 14), &mut read)?;
            yield_if_due(20 << 14).await;
        }
        merger.explain(&mut read.account);
        Ok(read)
    }
}

/// The key becomes the pair, smaller site first, and then a bit for the direction.
fn sort_by_pair(items: &mut [Item]) {
    for (key, _) in items.iter_mut() {
        let [i, j] = sites_of(*key).map(|site| site as u64);
        *key = i.min(j) << 33 | i.max(j) << 1 | u64::from(i > j);
    }
    items.sort_unstable_by_key(|item| item.0);
}

#[inline(always)]
fn is_same_pair(a: &Item, b: &Item) -> bool {
    a.0 >> 1 == b.0 >> 1
}

#[inline(always)]
fn sorted_sites(key: u64) -> (usize, usize) {
    ((key >> 33) as usize, (key >> 1 & 0x7fff_ffff) as usize)
}

#[inline(always)]
fn has_both_directions(pair: &[Item]) -> bool {
    pair[0].0 != pair[pair.len() - 1].0
}

/// What the two directions of a pair mean in one file.
#[derive(Clone, Copy, PartialEq)]
enum Rule {
    BothMustAgree,
    OneStandsForBoth,
    Triangle,
    Added,
    Once,
}

impl Rule {
    fn of(mirror: Mirror, symmetrise: Option<Symmetrise>, sorted: &[Item]) -> Self {
        let is_empty = |direction: u64| {
            !sorted.iter().any(|&(key, value)| {
                let (i, j) = sorted_sites(key);
                i != j && key & 1 == direction && value != 0.0
            })
        };
        match mirror {
            Mirror::Added => Self::Added,
            _ if symmetrise == Some(Symmetrise::Sum) => Self::Added,
            Mirror::Once => Self::Once,
            Mirror::Implied => Self::OneStandsForBoth,
            Mirror::ImpliedIfNoneIsGiven if !sorted.chunk_by(is_same_pair).any(has_both_directions) => {
                Self::OneStandsForBoth
            }
            _ if symmetrise.is_none() && is_empty(0) != is_empty(1) => Self::Triangle,
            _ => Self::BothMustAgree,
        }
    }
}

struct Merger {
    rule: Rule,
    symmetrise: Option<Symmetrise>,
    repeats: usize,
    /// The pairs that come in both directions.
    two_way: usize,
    rounded: usize,
    unequal: usize,
}

impl Merger {
    fn merge<'a>(&mut self, pairs: impl Iterator<Item = &'a [Item]>, read: &mut Read) -> Result<()> {
        for pair in pairs {
            let (i, j) = sorted_sites(pair[0].0);
            let mut sums = [0.0; 2];
            pair.iter().for_each(|&(key, value)| sums[(key & 1) as usize] += value);
            let [there, back] = sums;
            self.repeats += pair.len() - 1 - usize::from(has_both_directions(pair));
            self.two_way += usize::from(has_both_directions(pair));
            let value = match self.rule {
                Rule::Once => 1.0,
                Rule::Added | Rule::Triangle => there + back,
                Rule::OneStandsForBoth if !has_both_directions(pair) => there + back,
                _ if i == j || there == back => there,
                _ => self.mean(there, back).ok_or_else(|| asymmetry(&read.labels, i, j, sums))?,
            };
            if !value.is_finite() {
                let pair = pair_name(&read.labels, i, j);
                refuse!("the file", "has entries at {pair} whose sum overflows; scale them down");
            }
            if i == j {
                read.diagonal[i] = value;
            } else if value != 0.0 {
                read.matrix.push(i, j, value);
            }
        }
        Ok(())
    }

    /// Of two values that differ, if they may.
    fn mean(&mut self, there: f64, back: f64) -> Option<f64> {
        let mean = there / 2.0 + back / 2.0;
        if (there - back).abs() <= ROUNDING * there.abs() || !mean.is_finite() {
            self.rounded += 1;
        } else {
            self.symmetrise?;
            self.unequal += 1;
        }
        Some(mean)
    }

    fn explain(&self, account: &mut Account) {
        let Self { rule, repeats, two_way, rounded, unequal, .. } = *self;
        if repeats > 0 && rule != Rule::Once {
            let repeats = counted(repeats, "repeat");
            account.note(format!("Entries that come again in the same direction are added up ({repeats})."));
        }
        if rounded > 0 {
            let pairs = counted(rounded, "pair");
            account.note(format!("At {pairs}, the two directions differ by rounding alone, and their mean is taken."));
        }
        if rule == Rule::Added && two_way > 0 {
            let note = format!("At {}, both directions are given, and are added up.", counted(two_way, "pair"));
            // In an undirected graph they are two edges, unless a program has written each edge twice.
            let is_certain =
                self.symmetrise == Some(Symmetrise::Sum) || matches!(account.format, Format::Dimod | Format::Qbsolv);
            return if is_certain { account.note(note) } else { account.guess(note) };
        }
        account.note(match rule {
            _ if unequal > 0 => format!(
                "At {}, the two directions differ. The result is the mean of the matrix and its transpose.",
                counted(unequal, "pair")
            ),
            Rule::BothMustAgree => "Each pair is the same in both directions, and counts once.".into(),
            Rule::OneStandsForBoth | Rule::Added => "A pair given in one direction stands for both.".into(),
            Rule::Triangle => "One triangle is empty, so the other stands for both.".into(),

            Rule::Once => "Each edge has the weight 1, however often it is listed.".into(),
        });
    }
}

fn asymmetry(labels: &[String], i: usize, j: usize, [there, back]: [f64; 2]) -> Error {
    let question = format!(
        "the matrix is not symmetric, as {} is {} but {} is {}",
        pair_name(labels, i, j),
        typed(there),
        pair_name(labels, j, i),
        typed(back)
    );
    let answers =
        vec![Answer::new("Take the mean of the two directions", true), Answer::new("Add the two directions", "sum")];
    Error::question("symmetrise", question, answers)
}
