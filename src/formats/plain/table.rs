//! Dense square tables, with or without a header row and columns of labels.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::holes::{Holes, is_hole};
use super::layout::{Layout, ragged};
use crate::error::{Result, refuse};
use crate::formats::account::{Role, counted};
use crate::formats::cells::{Cells, count_up, is_number, whole};
use crate::formats::entries::{Entries, Mirror, check_claim};
use crate::formats::lines::Line;
use crate::formats::{Format, Options, Shape};

/// Where the numbers of a table stand.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// The places in the sample of the first row and of the header.
    pub start: usize,
    pub header: Option<usize>,
    pub n: usize,
    /// The column of the first number.
    pub first: usize,
    /// How many columns of labels stand before that.
    pub labels: usize,
    pub holes: Holes,
    /// Whether each row starts at the diagonal.
    pub is_flush_left: bool,
}

impl Frame {
    #[inline(always)]
    fn left_out(&self, i: usize) -> usize {
        if self.is_flush_left { i } else { 0 }
    }

    /// The cell of row `i` for column `j`, or an empty one.
    #[inline(always)]
    pub fn cell<'a>(&self, cells: &'a [Cow<str>], i: usize, j: usize) -> &'a str {
        j.checked_sub(self.left_out(i)).and_then(|k| cells.get(self.first + k)).map_or("", AsRef::as_ref)
    }

    pub fn row_width(&self, i: usize) -> usize {
        (self.first + self.n).saturating_sub(self.left_out(i))
    }
}

/// The frame of a table without holes.
pub fn frame(layout: &Layout, options: &Options) -> Result<Frame> {
    let Layout { ref sample, width, margin, .. } = *layout;
    let mut all = layout.lines.clone();
    let total = all.by_ref().count();
    let columns = width - margin;
    let is_row = |cells: &Cells| {
        let has_text_end = columns > 2 && !cells.iter().skip(margin + 2).any(|cell| is_number(cell));
        cells.len() == width && cells.iter().any(|cell| is_number(cell)) && !cells[margin].is_empty() && !has_text_end
    };
    let Some(mut start) = sample.iter().position(|row| is_row(&row.cells)) else {
        return Err(sample[0].line.error("starts no table of numbers and no list of edges".into()));
    };
    // A header of numbers looks like one row too many.
    let first = &sample[start].cells[margin..];
    let is_counted_header = total - start == columns + 1 && count_up(first.iter().map(AsRef::as_ref));
    let is_first_of_width = sample[..start].iter().all(|row| row.cells.len() != width);
    let is_named_header = is_first_of_width && total - start == columns && !is_number(&first[0]);
    start += usize::from(is_counted_header || is_named_header);

    let n = total - start;
    let rows = &sample[start..];
    let mut cells = Vec::new();
    for row in rows.iter().filter(|row| row.cells.len() != width) {
        layout.split(&row.line, width, &mut cells);
        if cells.len() != width {
            return Err(ragged(&row.line, &cells, width));
        }
    }
    let header = start.checked_sub(1).filter(|&k| (n..=width).contains(&sample[k].cells.len()));
    let names = header.map(|k| &sample[k].cells);
    let column = |k: usize| rows.iter().map(move |row| row.cell(margin + k));
    let is_text = |k: usize| column(k).any(|cell| !is_number(cell));
    let has_corner = names.is_some_and(|cells| cells.len() < width || cells[margin].is_empty());
    let names_rows =
        names.is_some_and(|cells| column(0).all(|label| cells[cells.len() - n..].iter().any(|name| name == label)));
    let is_square = match columns.checked_sub(n).filter(|_| n > 0) {
        Some(0) => column(0).any(is_number),
        Some(1) => is_text(0) || has_corner || count_up(column(0)) || names_rows,
        Some(2) => is_text(1),
        _ => false,
    };
    if !is_square {
        return Err(all.cut_short(format!(
            "the table has {} and {}, labels included, where a matrix is square and an edge list has two sites on each line",
            counted(n, "row"),
            counted(columns, "column")
        )));
    } else if n == 1 && options.format != Shape::Table {
        refuse!("the file", "holds a single number, and no matrix or list of edges");
    }
    Ok(Frame { start, header, n, first: width - n, labels: columns - n, ..Frame::default() })
}

pub async fn read<'a>(layout: Layout<'a>, frame: Frame, options: &Options) -> Result<Entries> {
    let Frame { n, first, labels, holes, .. } = frame;
    check_claim("the file", n as u64, 0)?;
    let labelling = ["", ", after a column of labels", ", after two columns of labels"][labels];
    let mut entries = Entries::new(Format::Table, &format!("a {n} x {n} table{labelling}"), Mirror::Literal);
    entries.n = n;
    let names = header_names(&layout, &frame, &mut entries);
    let gives_n = |cells: &Cells| cells.len() <= 2 && cells.iter().all(|cell| whole(cell) == Some(n as u64));
    let size_line = layout.sample[..frame.start].iter().position(|row| gives_n(&row.cells));
    let mut lines = layout.body(frame.start, &[frame.header, size_line], &mut entries.account)?;

    let mut numbers = layout.numbers(options);
    let mut cells = Vec::new();
    let mut i = 0;
    let mut take = |line: Line<'a>| {
        let width = frame.row_width(i);
        layout.split(&line, width, &mut cells);
        if i == n || cells.len() > width || (cells.len() < width && holes == Holes::default()) {
            return Err(ragged(&line, &cells, width));
        }
        entries.account.preview.show(&cells);
        if labels > 0 {
            entries.labels.push(cells.get(first - 1).map_or(String::new(), Cow::to_string));
        }
        for j in 0..n {
            let cell = frame.cell(&cells, i, j);
            if !holes.contain(i, j) {
                let value = numbers.read(&line, cell)?;
                if value != 0.0 {
                    entries.push(i, j, value)?;
                }
            } else if !is_hole(cell) {
                return Err(line.not_a(cell, "an empty cell, as in the rows above,"));
            }
        }
        i += 1;
        Ok(())
    };
    lines.each(&mut take).await?;
    numbers.finish(&mut entries.account)?;

    if holes.diagonal {
        entries.account.note("The diagonal is empty, and counts as 0.".into());
    }
    if holes.below || holes.above {
        entries.mirror = Mirror::Implied;
    }
    if labels == 0 {
        entries.labels = names;
    } else if let Some(header) = frame.header.filter(|_| names != entries.labels) {
        match_columns(&layout.sample[header].line, &names, &mut entries)?;
    }
    if entries.labels.iter().any(|label| label.contains(char::REPLACEMENT_CHARACTER)) {
        entries.account.note("Some labels are not UTF-8 text, and have lost a letter.".into());
    }
    Ok(entries)
}

/// The names of the n columns, or none.
fn header_names(layout: &Layout, frame: &Frame, entries: &mut Entries) -> Vec<String> {
    let account = &mut entries.account;
    account.preview.set_roles(frame.first + frame.n, &|column| match column {
        _ if column >= frame.first => Role::Entry,
        _ if column + 1 == frame.first && frame.labels > 0 => Role::Label,
        _ => Role::Unused,
    });
    let Some(row) = frame.header.map(|k| &layout.sample[k]) else { return Vec::new() };
    let names: Vec<&str> = row.cells[row.cells.len() - frame.n..].iter().map(AsRef::as_ref).collect();
    let note = format!("Line {} is the header.", row.line.number);
    // Under an empty corner, an empty diagonal also fits a table that is one row larger.
    if frame.holes.diagonal && is_number(names[0]) {
        account.guess(note)
    } else {
        account.note(note)
    }
    account.preview.set_header(&[vec![""; frame.first], names.clone()].concat());
    names.into_iter().map(String::from).collect()
}

/// Puts the columns in the order of the rows, if they have the same names.
fn match_columns(header: &Line, names: &[String], entries: &mut Entries) -> Result<()> {
    let places: FxHashMap<Cow<str>, u32> = entries.labels.iter().map(Cow::from).zip(0..).collect();
    let rows: Vec<u32> = names.iter().filter_map(|name| places.get(name.as_str()).copied()).collect();
    let is_moved = |(name, label): (&String, &String)| name != label && places.contains_key(name.as_str());
    if !names.iter().zip(&entries.labels).any(is_moved) {
        return Ok(());
    } else if rows.len() < names.len() {
        let note = "Some names stand at another place among the columns than among the rows. The order is kept.";
        entries.account.guess(note.into());
        return Ok(());
    }
    let mut is_matched = vec![false; entries.n];
    rows.iter().for_each(|&row| is_matched[row as usize] = true);
    if is_matched.contains(&false) {
        return Err(
            header.error("repeats a name, and has another order than the rows; put both in the same order".into())
        );
    }
    entries.renumber_columns(&rows);
    entries.account.note("The columns are in another order than the rows, and are matched by name.".into());
    Ok(())
}
