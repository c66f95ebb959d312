//! Edge lists: two sites and perhaps a weight on each line.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::Options;
use super::entries::{Entries, check_claim};
use super::layout::{Layout, names_sites, names_source, names_weight};
use super::lines::{Cells, Line, number, whole};
use crate::error::shortened;
use crate::error::{Answer, Error, Result};

const MISSING: [&str; 7] = ["", "NA", "N/A", "#N/A", "NaN", "nan", "null"];

const HEADER_OR_EDGE: &[Answer] = &[Answer::flag("It is a header", true), Answer::flag("It is an edge", false)];
const TWO_SITES: &[Answer] = &[Answer::flag("They are two sites", true)];

/// Where an edge list's body starts and what its columns hold.
struct Columns {
    start: usize,
    sites: [usize; 2],
    weight: Option<usize>,
    has_header: bool,
}

fn columns(layout: &Layout, options: Options) -> Result<Columns> {
    let (width, sample) = (layout.width, &layout.sample);
    let named = sample.iter().position(|(_, cells)| names_sites(cells)).filter(|_| options.header != Some(false));
    // pandas and R put an unnamed column of row numbers first.
    let is_indexed =
        |cells: &Cells| cells.len() + 1 == width || (cells.len() == width && cells[layout.margin()].is_empty());
    let has_index = named.map_or(sample[0].1.len() == width && is_indexed(&sample[0].1), |k| is_indexed(&sample[k].1));
    let first = layout.margin() + usize::from(has_index);
    if !(2..=3).contains(&(width - first)) {
        return Err(sample[named.unwrap_or(0)].0.error(format!(
            "starts {} columns, where an edge list has two sites and perhaps a weight",
            width - first
        )));
    }
    if let Some((line, _)) =
        named.map(|k| &sample[k]).filter(|(_, cells)| width - first == 2 && cells.iter().any(|cell| names_weight(cell)))
    {
        return Err(line.error("names a column of weights, but the lines below have only two cells".into()));
    }
    let weight_named = named
        .and_then(|k| sample[k].1.iter().rev().position(|cell| names_weight(cell)))
        .and_then(|back| width.checked_sub(back + 1));
    let weight = (width - first == 3).then(|| weight_named.filter(|&k| k >= first).unwrap_or(width - 1));
    let mut others = (first..width).filter(|&k| Some(k) != weight);
    let mut sites = [(); 2].map(|()| others.next().unwrap_or(first));
    if named.and_then(|k| sample[k].1.iter().rev().nth(width - 1 - sites[1])).is_some_and(|cell| names_source(cell)) {
        sites.reverse();
    }

    let last = &sample[sample.len() - 1].1;
    let has_numbered_sites =
        |cells: &Cells| sites.iter().any(|&k| cells.get(k).is_some_and(|cell| number(cell).is_some()));
    let is_edge = |cells: &Cells| match weight {
        _ if cells.len() != width || cells[first - usize::from(has_index)].is_empty() => false,
        Some(k) => has_numbered_sites(cells) || number(&cells[k]).is_some(),
        None => has_numbered_sites(cells) || !has_numbered_sites(last),
    };
    let found = named.map(|k| k + 1).or_else(|| sample.iter().position(|(_, cells)| is_edge(cells)));
    let Some(found) = found.filter(|&start| start < sample.len()) else {
        return Err(sample[0].0.error("starts no edges, and no table of numbers".into()));
    };
    let start = options.header.map_or(found, |has_header| if has_header { found.max(1) } else { 0 });
    Ok(Columns {
        start,
        sites,
        weight,
        has_header: start > 0 && (named.is_some() || options.header.is_some() || sample[start - 1].1.len() == width),
    })
}

/// The distinct ids in order of appearance, each with the line where it first stands.
#[derive(Default)]
struct Ids<'a> {
    /// An id of up to seven bytes is its own key, which saves a trip back to the text.
    short: FxHashMap<u64, u32>,
    long: FxHashMap<Cow<'a, str>, u32>,
    found: Vec<(Cow<'a, str>, Line<'a>)>,
    /// Whether either of the first two has come again. If not, they may be a header.
    has_first_recurred: bool,
}

impl<'a> Ids<'a> {
    fn place(&mut self, line: Line<'a>, id: Cow<'a, str>) -> Result<usize> {
        let key = (id.len() < 8).then(|| id.bytes().fold(1, |key, byte| key << 8 | u64::from(byte)));
        if let Some(&place) = key.map_or_else(|| self.long.get(&id), |key| self.short.get(&key)) {
            self.has_first_recurred |= place < 2;
            return Ok(place as usize);
        }
        if MISSING.contains(&id.as_ref()) {
            return Err(line.not_a(&id, "a site"));
        }
        let place = self.found.len();
        check_claim("the file", place as u64 + 1, 0)?;
        match key {
            Some(key) => self.short.insert(key, place as u32),
            None => self.long.insert(id.clone(), place as u32),
        };
        self.found.push((id, line));
        Ok(place)
    }
}

/// The line's n and m, if it is the `n m` that starts a Gset file. With two columns it could be an
/// edge, so m must be the number of lines that follow, and no id may pass n.
fn size_line(layout: &Layout, columns: &Columns, options: Options) -> Result<Option<(u64, u64)>> {
    let (line, cells) = &layout.sample[0];
    let sizes = cells.iter().filter_map(|cell| whole(cell)).collect::<Vec<u64>>();
    let (&[n, m], true) = (&sizes[..], Layout::is_size_line(cells) && options.header != Some(false)) else {
        return Ok(None);
    };
    if columns.weight.is_some() || options.header.is_some() {
        return Ok(Some((n, m)));
    }
    let (mut count, mut largest, mut cells) = (0, 0, Vec::new());
    for line in layout.lines.clone().skip(1) {
        line.split(layout.separator, &mut cells);
        (count, largest) =
            (count + 1, cells.iter().fold(largest, |largest, cell| whole(cell).unwrap_or(u64::MAX).max(largest)));
        if largest > n {
            return Ok(None);
        }
    }
    if count > 0 && m > n && m != count {
        let detail = format!(
            "is needed: line {} could be an edge, or promise {m} edges where {count} follow; set it to true or false",
            line.number
        );
        return Err(Error::new("header", detail).at_line(line.number).with_answers(HEADER_OR_EDGE));
    }
    Ok((count > 0 && m == count).then_some((n, m)))
}

pub async fn read(mut layout: Layout<'_>, options: Options) -> Result<Entries> {
    let (columns, mut entries, mut ids) = (columns(&layout, options)?, Entries::default(), Ids::default());
    let sizes = size_line(&layout, &columns, options)?;
    entries.notes.push(format!(
        "Read as an edge list{}.",
        if columns.weight.is_some() { " with weights" } else { "; every weight is 1" }
    ));
    match sizes {
        Some((n, m)) => {
            let number = layout.lines.next().map_or(1, |line| line.number);
            check_claim(&format!("line {number}"), n, m)?;
            entries.notes.push(format!("Line {number} gives {n} sites and {m} edges."));
        }
        None => layout.skip(columns.start, columns.has_header, &mut entries.notes)?,
    }
    let mut cells = Vec::new();
    while let Some(line) = layout.lines.read().await {
        line.split(layout.separator, &mut cells);
        if cells.len() != layout.width {
            return Err(layout.ragged(&line, &cells));
        }
        if sizes.is_some_and(|(_, m)| entries.count() == m) {
            return Err(line.error(format!("holds more than the {} edges that the first line gives", entries.count())));
        }
        let weight = columns.weight.map_or(Ok(1.0), |k| layout.numbers.read(&line, &cells[k]))?;
        let [i, j] = columns.sites.map(|k| ids.place(line, std::mem::take(&mut cells[k])));
        entries.push(i?, j?, weight)?;
    }
    layout.numbers.finish(&mut entries.notes)?;
    if let Some((_, m)) = sizes.filter(|&(_, m)| entries.count() < m) {
        return Err(layout
            .lines
            .cut_short(format!("only {} of the first line's {m} edges have come", entries.count())));
    }
    if ids.found.is_empty() {
        return Err(layout.lines.cut_short("no edge has come".into()));
    }
    let may_be_header = columns.weight.is_none() && !columns.has_header && options.header.is_none();
    match sizes {
        Some((n, _)) => number_as_given(&mut entries, &ids, n)?,
        None => number_distinct(&mut entries, ids, may_be_header, options)?,
    }
    Ok(entries)
}

/// Names that differ only in case, in a final full stop or in how an accent is coded are probably one site typed twice.
fn refuse_look_alikes(ids: &Ids) -> Result<()> {
    let mut seen = Ids::default();
    for (k, (name, line)) in ids.found.iter().enumerate() {
        let folded = name.nfkc().collect::<String>().to_lowercase();
        let place = seen.place(*line, format!("={}", folded.trim_end_matches('.')).into())?;
        if place < k {
            let (other, name, line) = (shortened(&ids.found[place].0), shortened(name), line.number);
            return Err(Error::new(
                "distinctNames",
                format!(
                    "is needed: {name} on line {line} looks like {other}; spell them alike, or set it if they are two sites" ), ).at_line(line).with_answers(TWO_SITES));
        }
    }
    Ok(())
}

fn number_as_given(entries: &mut Entries, ids: &Ids, n: u64) -> Result<()> {
    let first = u64::from(!ids.found.iter().any(|id| whole(&id.0) == Some(0)));
    let site = |(id, line): &(Cow<str>, Line)| {
        let site = whole(id).filter(|&site| site < n + first).map(|site| (site - first) as u32);
        site.ok_or_else(|| line.not_a(id, &format!("a site from {first} to {}", n + first - 1)))
    };
    entries.renumber(&ids.found.iter().map(site).collect::<Result<Vec<u32>>>()?);
    entries.n = n as usize;
    entries.notes.push(format!("Sites count from {first}, since {} 0 occurs.", if first == 0 { "a" } else { "no" }));
    Ok(())
}

fn number_distinct(entries: &mut Entries, ids: Ids, may_be_header: bool, options: Options) -> Result<()> {
    let Some(values) =
        ids.found.iter().map(|id| number(&id.0).filter(|value| value.abs() < 9e15)).collect::<Option<Vec<f64>>>()
    else {
        if let [(a, line), (b, _), _, ..] = &ids.found[..]
            && may_be_header
            && !ids.has_first_recurred
        {
            let (a, b, line) = (shortened(a), shortened(b), line.number);
            return Err(Error::new(
                "header",
                format!(
                    "is needed: {a} and {b} stand only on line {line}, which could be a header or an edge; set it to true or false" ), ).at_line(line).with_answers(HEADER_OR_EDGE));
        }
        if !options.distinct_names {
            refuse_look_alikes(&ids)?;
        }
        (entries.n, entries.labels) = (ids.found.len(), ids.found.into_iter().map(|id| id.0.into_owned()).collect());
        entries.notes.push("The sites are the distinct names, in order of appearance.".into());
        return Ok(());
    };
    // 1 and 1.0 are one site.
    let mut sorted = values.clone();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted.dedup();
    let site = |&value: &f64| sorted.partition_point(|&other| other < value) as u32;
    entries.renumber(&values.iter().map(site).collect::<Vec<u32>>());
    entries.n = sorted.len();
    entries.labels = sorted.iter().map(f64::to_string).collect();
    entries.notes.push("The sites are the distinct numbers, sorted.".into());
    Ok(())
}
