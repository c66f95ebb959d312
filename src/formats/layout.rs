//! The shape of delimited text, from its first lines: its separator, where its body starts, and
//! whether it is a table or an edge list.

use super::lines::{Cells, Line, Lines, Numbers, number, whole};
use super::{Format, Options};
use crate::error::{Answer, Error, Result, refuse};

const SAMPLE: usize = 40;
const SITE_WORDS: &str =
    "source target from to src dst start end node vertex head tail row col column id fromnodeid tonodeid";
const WEIGHT_WORDS: &str = "weight value w variance coupling strength";

fn is_among(words: &str, cell: &str) -> bool {
    let stem = cell.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_' || c == ' ');
    words.split(' ').any(|word| word.eq_ignore_ascii_case(stem))
}

pub fn names_weight(cell: &str) -> bool {
    is_among(WEIGHT_WORDS, cell)
}

pub fn names_source(cell: &str) -> bool {
    is_among("source from src", cell)
}

/// Whether a line is plainly the header of an edge list.
pub fn names_sites(cells: &Cells) -> bool {
    let sites = cells.iter().filter(|cell| is_among(SITE_WORDS, cell)).count();
    // A table's columns may be called node1, node2, node3.
    sites == 2 && cells.iter().all(|cell| number(cell).is_none())
}

pub struct Layout<'a> {
    /// From the start of the file.
    pub lines: Lines<'a>,
    pub separator: u8,
    pub numbers: Numbers,
    /// The first lines.
    pub sample: Vec<(Line<'a>, Cells<'a>)>,
    /// The usual number of cells in a line.
    pub width: usize,
}

impl<'a> Layout<'a> {
    pub fn of(lines: Lines<'a>, options: Options) -> Result<Self> {
        let first: Vec<Line> = lines.clone().take(SAMPLE).collect();
        if first.is_empty() {
            refuse!("the file", "is empty, or holds only comments");
        }
        let cells = |line: &Line<'a>, separator: u8| {
            let mut cells = Vec::new();
            line.split(separator, &mut cells);
            cells
        };
        // A separator must split most lines, and leave no cell that is itself a row of numbers.
        let splits = |separator: &u8| {
            let is_row = |cell: &str| {
                cell.contains([' ', '\t']) && cell.split_ascii_whitespace().all(|part| number(part).is_some())
            };
            let is_split = |cells: Cells| {
                cells.iter().filter(|cell| !cell.is_empty()).count() > 1 && !is_row(&cells[0]) && !is_row(&cells[1])
            };
            2 * first.iter().filter(|line| is_split(cells(line, *separator))).count() >= first.len()
        };
        let separator = b"\t;,".iter().copied().find(splits).unwrap_or(b' ');
        let sample: Vec<(Line, Cells)> = first.iter().map(|line| (*line, cells(line, separator))).collect();
        let widths = || sample.iter().map(|(_, cells)| cells.len());
        let width = widths().max_by_key(|&width| widths().filter(|&other| other == width).count()).unwrap_or(0);
        let mut numbers = Numbers::default();
        numbers.comma_is_decimal = options.decimal_comma || separator == b';';
        Ok(Self { lines, separator, numbers, sample, width })
    }

    /// Whether the line is the `n m` that starts a Gset file.
    pub fn is_size_line(cells: &Cells) -> bool {
        cells.len() == 2 && cells.iter().all(|cell| whole(cell).is_some())
    }

    /// The number of empty columns on the left of all of the body.
    pub fn margin(&self) -> usize {
        let body = self.sample.iter().filter(|(_, cells)| cells.len() == self.width);
        body.map(|(_, cells)| cells.iter().take_while(|cell| cell.is_empty()).count()).min().unwrap_or(0)
    }

    pub fn format(&self, options: Options) -> Result<Format> {
        let (margin, all) = (self.margin(), || self.sample.iter().map(|(_, cells)| cells));
        let width = self.width - margin;
        if options.format != Format::Auto {
            return Ok(options.format);
        } else if width <= 4 && all().any(names_sites) {
            return Ok(Format::Edges);
        } else if !(2..=3).contains(&width) {
            return Ok(Format::Table);
        } else if options.header.is_some() || (width == 3 && Self::is_size_line(&self.sample[0].1)) {
            return Ok(Format::Edges);
        }
        let is_row =
            |cells: &&Cells| cells.len() == self.width && cells[margin + 1..].iter().all(|cell| number(cell).is_some());
        let has_corner = |cells: &Cells| cells.len() == self.width && cells[margin].is_empty();
        let rows: Vec<&Cells> = all().filter(is_row).filter(|cells| !has_corner(cells)).collect();
        let names_rows =
            |cells: &Cells| cells.len() >= 2 && cells[cells.len() - 2..].iter().eq(rows.iter().map(|row| &row[margin]));
        if width == 3 && rows.len() == 2 && all().any(|cells| has_corner(cells) || names_rows(cells)) {
            return Ok(Format::Table);
        }
        let is_numeric = rows.iter().all(|row| number(&row[margin]).is_some());
        let is_counted = |row: &Cells| row[margin..].iter().zip(0..).all(|(cell, k)| whole(cell) == Some(k));
        if !is_numeric || !(rows.len() == width || (width == 3 && rows.len() == 4 && is_counted(rows[0]))) {
            return Ok(Format::Edges);
        }
        if rows.iter().any(|row| row[margin..margin + 2].iter().any(|cell| whole(cell).is_none())) {
            return Ok(Format::Table);
        }
        let detail = format!(
            "is needed: the file could be a {width} x {width} table or a list of {} edges; set it to table or edges",
            rows.len()
        );
        const ANSWERS: &[Answer] =
            &[Answer::word("It is a table", "table"), Answer::word("It is an edge list", "edges")];
        Err(Error::new("format", detail).with_answers(ANSWERS))
    }

    /// Passes over the first `count` lines, which must not look like data, and says so. The last may be the header.
    pub fn skip(&mut self, count: usize, has_header: bool, notes: &mut Vec<String>) -> Result<()> {
        for (k, (line, cells)) in self.sample[..count].iter().enumerate() {
            let is_header = has_header && k + 1 == count;
            if !is_header && cells.iter().all(|cell| cell.is_empty() || number(cell).is_some()) {
                return Err(self.ragged(line, cells));
            }
            notes.push(format!(
                "Line {} is {}.",
                line.number,
                if is_header { "the header" } else { "skipped as a title" }
            ));
            self.lines.next();
        }
        Ok(())
    }

    pub fn ragged(&self, line: &Line, cells: &Cells) -> Error {
        line.error(format!(
            "has {} cells where the other lines have {}; fill in or remove what differs",
            cells.len(),
            self.width
        ))
    }
}
