//! How the ids in a file become the sites 0 to n - 1.

use std::borrow::Cow;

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

    #[inline(always)]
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

/// Distinct ids, in order of appearance.
#[derive(Default)]
pub struct Ids<'a> {
    /// An id of up to seven bytes is its own key, which saves a trip back to the text.
    short: FxHashMap<u64, u32>,
    long: FxHashMap<Cow<'a, str>, u32>,
    pub found: Vec<Id<'a>>,
}

impl<'a> Ids<'a> {
    /// Its place among those found.
    pub fn place(&mut self, line: usize, name: Cow<'a, str>) -> Result<usize> {
        let key = (name.len() < 8).then(|| name.bytes().fold(1, |key, byte| key << 8 | u64::from(byte)));
        let known = match key {
            Some(key) => self.short.get(&key),
            None => self.long.get(&name),
        };
        if let Some(&place) = known {
            return Ok(place as usize);
        }
        let place = self.found.len();
        check_claim("the file", place as u64 + 1, 0)?;
        match key {
            Some(key) => self.short.insert(key, place as u32),
            None => self.long.insert(name.clone(), place as u32),
        };
        self.found.push(Id { name, line });
        Ok(place)
    }

    /// Their values, if all are numbers.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.found.iter().map(|id| number(&id.name).filter(|value| value.abs() < 9e15)).collect()
    }

    /// Makes them the sites: numbers in their order, and names as they came.
    pub fn finish(self, entries: &mut Entries, may_look_alike: bool) -> Result<()> {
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
        if !may_look_alike {
            self.refuse_look_alikes()?;
        }
        entries.n = self.found.len();
        entries.labels = self.found.into_iter().map(|id| id.name.into_owned()).collect();
        entries.account.note("The sites are the distinct names, in order of appearance.".into());
        Ok(())
    }

    /// Names that differ only in case, in a final full stop, in unseen characters or in how an accent is coded are
    /// probably one site typed twice.
    fn refuse_look_alikes(&self) -> Result<()> {
        let is_seen = |character: &char| !character.is_control() && !matches!(character, '\u{200b}' | '\u{feff}');
        let mut seen = Ids::default();
        for (k, Id { name, line }) in self.found.iter().enumerate() {
            let decomposed = DecomposingNormalizerBorrowed::new_nfkd().normalize_iter(name.chars().filter(is_seen));
            let mut folded = decomposed.collect::<String>().to_lowercase();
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
