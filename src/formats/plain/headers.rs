//! What the names of columns say.

use std::borrow::Cow;

use super::layout::Layout;
use crate::formats::cells::{Cells, are_numbers, is_number, whole};

/// The names of an edge's two ends, in order of preference.
const ENDS: [[&str; 2]; 9] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["sourceid", "targetid"],
    ["fromid", "toid"],
    ["origin", "destination"],
    ["row", "col"],
    ["i", "j"],
    ["u", "v"],
];
/// Any two of these are the sites as well, with or without a number, as in `node1`.
const SITE_WORDS: &str =
    "source target from to src dst start end node vertex site spin qubit head tail row col column fromnodeid tonodeid";
/// In order of preference.
const WEIGHT_WORDS: &str = "weight weights edgeweight coupling jij wij j w variance strength value";
/// Columns that hold numbers, but no weights.
const OTHER_WORDS: &str = "id edgeid index key unnamed time timestamp date year";

/// In lower case, and with letters and digits only.
fn plain(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).collect::<String>().to_ascii_lowercase()
}

fn is_among(words: &str, name: &str) -> bool {
    let name = plain(name);
    words.split(' ').any(|word| word == name.trim_end_matches(|character: char| character.is_ascii_digit()))
}

pub fn weight_among(names: &[&str]) -> Option<usize> {
    let names: Vec<String> = names.iter().map(|name| plain(name)).collect();
    WEIGHT_WORDS.split(' ').find_map(|word| names.iter().position(|name| name == word))
}

pub fn names_no_weight(name: &str) -> bool {
    is_among(OTHER_WORDS, name)
}

/// As pandas names the columns of an array.
pub fn is_counted_from_zero(cells: &[Cow<str>]) -> bool {
    cells.iter().zip(0..).all(|(cell, k)| whole(cell) == Some(k))
}

/// The columns of the source and the target, if these cells name them.
pub fn sites_among(cells: &Cells) -> Option<[usize; 2]> {
    if cells.iter().any(|cell| is_number(cell)) {
        return None;
    }
    let names: Vec<String> = cells.iter().map(|cell| plain(cell)).collect();
    let named_ends = ENDS.iter().find_map(|[first, second]| {
        let source = names.iter().position(|name| name == first)?;
        // In `J,i,j` the target is the one that is written like the source, or else the one that follows it.
        let is_capital = |k: usize| cells[k].starts_with(char::is_uppercase);
        let is_target = |&k: &usize| names[k] == *second && (*second != "j" || is_capital(k) == is_capital(source));
        Some([source, (source..names.len()).chain(0..source).find(is_target)?])
    });
    let two_of = |words: &str| {
        let columns: Vec<usize> = (0..cells.len()).filter(|&k| is_among(words, &cells[k])).take(3).collect();
        let [first, second] = columns.try_into().ok()?;
        Some(if is_among("source from src", &cells[second]) { [second, first] } else { [first, second] })
    };
    named_ends.or_else(|| two_of(SITE_WORDS)).or_else(|| two_of(&format!("{SITE_WORDS} id")))
}

/// The place in the sample of a line that is plainly the header of an edge list.
pub fn named_header(layout: &Layout) -> Option<usize> {
    let sample = &layout.sample;
    let (place, sites) = sample.iter().enumerate().find_map(|(k, row)| Some((k, sites_among(&row.cells)?)))?;
    let header = &sample[place].cells;
    let body = &sample[place + 1..];

    // Sites, and the rows of a table, may be called i and j too, or node1 and node2. Such names come again.
    let is_plain = header.iter().any(|name| is_among("target dst weight", name));
    let others = sample.iter().map(|row| &row.cells).filter(|cells| cells.len() == layout.width && *cells != header);
    let is_site_name = |cell: &Cow<str>| sites.iter().any(|&k| header[k] == *cell);
    let comes_again = !is_plain && others.flat_map(|cells| cells.iter().take(2)).any(is_site_name);
    let is_text = |cells: &Cells| cells.len() == layout.width && !cells.iter().any(|cell| is_number(cell));
    let is_among_edges = place > 2 && sample[..place].iter().all(|row| is_text(&row.cells));
    let is_square = layout.width > 3
        && !is_plain
        && body.iter().all(|row| are_numbers(&row.cells))
        && layout.lines.clone().count() == place + 1 + layout.width;
    (!comes_again && !is_among_edges && !is_square).then_some(place)
}
