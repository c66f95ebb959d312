//! How the ids in a file become the sites 0 to n - 1.

use std::borrow::Cow;
use std::num::NonZeroU32;

use icu_normalizer::DecomposingNormalizerBorrowed;
use rustc_hash::FxHashMap;

use super::Format;
use super::cells::{is_missing, number, whole};
use super::entries::{Entries, check_claim};
use super::lines::{Line, not_a};
use crate::error::{Answer, Error, Result, shortened};
use crate::model::limits::MOST_SITES;

/// Ids that are the sites' own numbers, from 0 or from 1, as in a file that gives n.
pub struct Numbered {
    /// If the file gives none, the largest id does.
    n: Option<u64>,
    /// What the format counts from, unless the ids show otherwise.
    usual_first: u64,
    has_zero: bool,
    largest: u64,
    line_of_largest: usize,
}

impl Numbered {
    pub fn new(n: Option<u64>, usual_first: u64) -> Self {
        Self { n, usual_first, has_zero: false, largest: 0, line_of_largest: 0 }
    }

    pub fn id(&mut self, line: &Line, cell: &str) -> Result<usize> {
        let most = self.n.unwrap_or(MOST_SITES as u64);
        let id = whole(cell).filter(|&id| id <= most).ok_or_else(|| self.out_of_range(line.number, cell))?;
        self.has_zero |= id == 0;
        if id > self.largest {
            self.largest = id;
            self.line_of_largest = line.number;
        }
        Ok(id as usize)
    }

    fn first(&self) -> u64 {
        u64::from(!self.has_zero && (self.usual_first == 1 || Some(self.largest) == self.n))
    }

    fn out_of_range(&self, line: usize, cell: &str) -> Error {
        let last = self.n.unwrap_or(MOST_SITES as u64) + self.first() - 1;
        not_a(line, cell, &format!("a site from {} to {last}", self.first()))
    }

    pub fn finish(self, entries: &mut Entries) -> Result<()> {
        let first = self.first();
        let needed = self.largest + 1 - first;
        let n = self.n.unwrap_or(needed);
        if needed > n {
            return Err(self.out_of_range(self.line_of_largest, &self.largest.to_string()));
        }
        check_claim("the file", n, 0)?;
        entries.n = n as usize;
        entries.renumber(|id| id as u32 - first as u32);
        let note = format!("Sites count from {first}.");
        // Edge lists count either way, but the other formats have a rule.
        let is_usual = first == self.usual_first || entries.account.format == Format::Edges;
        if is_usual {
            entries.account.note(note)
        } else {
            entries.account.guess(note)
        }
        Ok(())
    }
}

pub struct Id<'a> {
    pub name: Cow<'a, str>,
    /// Where it first stands.
    pub line: usize,
}

/// Distinct ids, in order of appearance. Looking one up is mostly waiting for memory, so each kind of id has the
/// smallest table that serves it.
#[derive(Default)]
pub struct Ids<'a> {
    /// By the id's value, for whole numbers below `count_limit`.
    counts: Vec<Option<NonZeroU32>>,
    count_limit: usize,
    /// An id of up to 15 bytes is its own key, which saves a trip back to the text.
    short: FxHashMap<[u64; 2], u32>,
    long: FxHashMap<Cow<'a, str>, u32>,
    pub found: Vec<Id<'a>>,
}

/// The value of a few digits, if no other digits spell it.
#[inline(always)]
fn plain_count(name: &[u8]) -> Option<usize> {
    let is_plain = matches!(name, [_] | [b'1'..=b'9', ..]) && name.len() < 9 && name.iter().all(u8::is_ascii_digit);
    is_plain.then(|| name.iter().fold(0, |count, digit| 10 * count + usize::from(digit - b'0')))
}

#[inline(always)]
fn short_key(name: &[u8]) -> Option<[u64; 2]> {
    let word = |bytes: &[u8]| bytes.iter().fold(1, |key, &byte| key << 8 | u64::from(byte));
    match name.split_first_chunk() {
        None => Some([word(name), 0]),
        Some((&start, rest)) => (rest.len() < 8).then(|| [u64::from_le_bytes(start), word(rest)]),
    }
}

impl<'a> Ids<'a> {
    /// For the ids of this text, whose length bounds the memory that they may take.
    pub fn in_text(text: &str) -> Self {
        Self { count_limit: text.len() / 4, ..Self::default() }
    }

    /// Its place among those found.
    pub fn place(&mut self, line: usize, name: Cow<'a, str>) -> Result<usize> {
        let next = self.found.len() as u32;
        let place = if let Some(count) = plain_count(name.as_bytes()).filter(|&count| count < self.count_limit) {
            if count >= self.counts.len() {
                self.counts.resize(count + 1, None);
            }
            self.counts[count].get_or_insert(NonZeroU32::MIN.saturating_add(next)).get() - 1
        } else if let Some(key) = short_key(name.as_bytes()) {
            *self.short.entry(key).or_insert(next)
        } else {
            *self.long.entry(name.clone()).or_insert(next)
        };
        if place == next {
            check_claim("the file", u64::from(next) + 1, 0)?;
            self.found.push(Id { name, line });
        }
        Ok(place as usize)
    }

    /// Their values, if all are numbers.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.found.iter().map(|id| number(&id.name).filter(|value| value.abs() < 9e15)).collect()
    }

    /// Makes them the sites: numbers in their order, and names as they came.
    pub fn finish(mut self, entries: &mut Entries, may_look_alike: bool) -> Result<()> {
        if let Some(numbers) = self.numbers() {
            sort_sites(entries, &numbers);
            return Ok(());
        }
        for Id { name, line } in &self.found {
            if is_missing(name) {
                return Err(not_a(*line, name, "a site"));
            }
            // Two names could differ only in what was lost.
            if name.contains(char::REPLACEMENT_CHARACTER) {
                return Err(Error::on_line(*line, "has a name that is not UTF-8 text; save the file as CSV UTF-8"));
            }
        }
        self.merge_codings(entries)?;
        if !may_look_alike {
            self.refuse_look_alikes()?;
        }
        entries.n = self.found.len();
        entries.labels = self.found.into_iter().map(|id| id.name.into_owned()).collect();
        entries.account.note("The sites are the distinct names, in order of appearance.".into());
        Ok(())
    }

    /// An accented letter may be coded as one character or as two. Either way it is the same name.
    fn merge_codings(&mut self, entries: &mut Entries) -> Result<()> {
        if self.found.iter().all(|id| id.name.is_ascii()) {
            return Ok(());
        }
        let mut merged = Ids::default();
        let mut sites = Vec::new();
        for id in std::mem::take(&mut self.found) {
            let site = merged.place(id.line, decomposed(&id.name).into())?;
            sites.push(site as u32);
            if site == self.found.len() {
                self.found.push(id);
            }
        }
        entries.renumber(|place| sites[place]);
        Ok(())
    }

    /// Names that differ only in case, in width, in a final full stop or in unseen characters are probably one site
    /// typed twice.
    fn refuse_look_alikes(&self) -> Result<()> {
        let is_seen = |character: &char| !character.is_control() && !matches!(character, '\u{200b}' | '\u{feff}');
        let mut seen = Ids::default();
        for (k, Id { name, line }) in self.found.iter().enumerate() {
            let mut folded = decomposed(&name.chars().filter(is_seen).map(narrow).collect::<String>()).to_lowercase();
            folded.truncate(folded.trim_end_matches('.').len());
            let place = seen.place(*line, folded.into())?;
            if place < k {
                let question = format!(
                    "{} on line {line} looks like {}, and must be spelt alike if it is the same site",
                    shortened(name),
                    shortened(&self.found[place].name)
                );
                let answers = vec![Answer::new("They are two sites", true)];
                return Err(Error::question("distinctNames", question, answers).at_line(*line));
            }
        }
        Ok(())
    }
}

/// With each accent as a character of its own.
fn decomposed(name: &str) -> String {
    if name.is_ascii() {
        name.into()
    } else {
        DecomposingNormalizerBorrowed::new_nfd().normalize_iter(name.chars()).collect()
    }
}

/// East Asian keyboards have a wide copy of each ASCII character.
fn narrow(character: char) -> char {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(character) - 0xfee0) as u8),
        '\u{a0}' => ' ',
        other => other,
    }
}

/// `numbers` holds the id of each site so far. Equal ones, such as 1 and 1.0, become one site.
pub fn sort_sites(entries: &mut Entries, numbers: &[f64]) {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted.dedup();
    let sites: Vec<u32> = numbers.iter().map(|&id| sorted.partition_point(|&other| other < id) as u32).collect();
    entries.renumber(|place| sites[place]);
    entries.n = sorted.len();
    entries.labels = sorted.iter().map(f64::to_string).collect();
    entries.account.note("The sites are the distinct numbers, sorted.".into());
}
