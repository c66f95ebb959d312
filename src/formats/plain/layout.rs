//! The separator and the width of delimited text, from its first lines.

use crate::error::{Answer, Error, Result, refuse};
use crate::formats::account::{Account, counted};
use crate::formats::cells::{BLANKS, Cells, Numbers, are_numbers, is_number, split, split_into};
use crate::formats::lines::{Line, Lines};
use crate::formats::options::Options;

const SAMPLE: usize = 40;

pub struct Row<'a> {
    pub line: Line<'a>,
    pub cells: Cells<'a>,
}

impl Row<'_> {
    /// Empty past its end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", AsRef::as_ref)
    }
}

pub struct Layout<'a> {
    /// From the start of the file.
    pub lines: Lines<'a>,
    pub separator: u8,
    /// The first lines.
    pub sample: Vec<Row<'a>>,
    /// The usual number of cells in a line.
    pub width: usize,
    /// The number of empty columns on the left of all such lines.
    pub margin: usize,
}

/// A separator must split most lines, and leave no cell that is itself a row of numbers.
fn is_separator(separator: u8, lines: &[Line]) -> bool {
    let is_row = |cell: &str| cell.contains([' ', '\t']) && cell.split_ascii_whitespace().all(is_number);
    let is_split = |line: &&Line| {
        let cells = split(line.text, separator);
        cells.iter().filter(|cell| !cell.is_empty()).count() > 1 && !is_row(&cells[0]) && !is_row(&cells[1])
    };
    2 * lines.iter().filter(is_split).count() >= lines.len()
}

/// Whether tabs only pad the columns, or share their work with blanks, as in `ann bo<tab>0.5`.
fn are_tabs_blanks(lines: &[Line]) -> bool {
    let is_padded = |line: &Line| {
        let words = split(line.text, BLANKS);
        words.len() == 3 && is_number(&words[2]) && split(line.text.trim_ascii(), b'\t').len() != 3
    };
    let body = &lines[usize::from(lines.len() > 1)..];
    // In a table of four rows with an empty diagonal, each line has three numbers too.
    body.iter().all(is_padded) && !(lines.len() <= 5 && lines[0].text.starts_with('\t'))
}

impl<'a> Layout<'a> {
    pub fn of(lines: Lines<'a>) -> Result<Self> {
        let first: Vec<Line> = lines.clone().take(SAMPLE).collect();
        if first.is_empty() {
            if !lines.has_tags && lines.raw().filter(Line::starts_with_tag).count() > 1 {
                let question = "every line starts with # or %, as a comment does".into();
                return Err(Error::question("comments", question, vec![Answer::new("They are data", false)]));
            }
            refuse!("the file", "is empty, or holds only comments");
        }
        let separator = b"\t;,".iter().copied().find(|&separator| is_separator(separator, &first));
        let separator = separator.filter(|&found| found != b'\t' || !are_tabs_blanks(&first)).unwrap_or(BLANKS);
        let sample: Vec<Row> = first.into_iter().map(|line| Row { line, cells: split(line.text, separator) }).collect();
        let widths = || sample.iter().map(|row| row.cells.len());
        let mut width = widths().max_by_key(|&width| widths().filter(|&other| other == width).count()).unwrap_or(0);

        // The lines `i h` of fields may outnumber the lines `i j J`, or fill the whole sample.
        let is_triple = |cells: &Cells| cells.len() == 3 && are_numbers(cells);
        let last = lines.final_line().map_or(Vec::new(), |text| split(text, separator));
        if width == 2 && sample.iter().skip(1).map(|row| &row.cells).chain([&last]).any(is_triple) {
            width = 3;
        }
        let mut layout = Self { lines, separator, sample, width, margin: 0 };
        let margins = layout.rows().map(|cells| cells.iter().take_while(|cell| cell.is_empty()).count());
        layout.margin = margins.min().unwrap_or(0);
        Ok(layout)
    }

    /// Those of the first lines that have the usual width.
    pub fn rows(&self) -> impl Iterator<Item = &Cells<'a>> {
        self.sample.iter().map(|row| &row.cells).filter(|cells| cells.len() == self.width)
    }

    pub fn numbers(&self, options: &Options) -> Numbers {
        Numbers::new(options.decimal_comma || self.separator == b';')
    }

    /// Splits a line that should have `width` cells. Between numbers, a blank does as well as a tab.
    pub fn split(&self, line: &Line<'a>, width: usize, cells: &mut Cells<'a>) {
        split_into(line.text, self.separator, cells);
        if cells.len() != width && self.separator == b'\t' {
            let words = split(line.text, BLANKS);
            if words.len() == width && are_numbers(&words[width.min(3) - 1..]) {
                *cells = words;
            }
        }
    }

    /// Gives the lines from `start` on. Those before it, but for any that are `understood`, are titles, and must not
    /// look like data.
    pub fn body(&self, start: usize, understood: &[Option<usize>], account: &mut Account) -> Result<Lines<'a>> {
        let titles: Vec<&Row> =
            (0..start).filter(|&k| !understood.contains(&Some(k))).map(|k| &self.sample[k]).collect();
        if let Some(row) = titles.iter().find(|row| row.cells.iter().all(|cell| cell.is_empty() || is_number(cell))) {
            return Err(ragged(&row.line, &row.cells, self.width));
        }
        match titles[..] {
            [] => {}
            [only] => account.guess(format!("Line {} is skipped as a title.", only.line.number)),
            [first, .., last] => {
                account.guess(format!("Lines {} to {} are skipped as titles.", first.line.number, last.line.number));
            }
        }
        let mut lines = self.lines.clone();
        lines.by_ref().take(start).for_each(drop);
        Ok(lines)
    }
}

pub fn ragged(line: &Line, cells: &Cells, width: usize) -> Error {
    let cells = counted(cells.len(), "cell");
    line.error(format!("has {cells} where the other lines have {width}; fill in or remove what differs"))
}
