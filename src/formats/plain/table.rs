//! Dense square tables, with or without a header row and columns of labels.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::holes::{self, Holes, is_hole};
use super::layout::{Layout, ragged};
use crate::error::{Result, refuse};
use crate::formats::account::{Role, counted};
use crate::formats::cells::{Cells, count_up, is_number, whole};
use crate::formats::entries::{Entries, Mirror, check_claim};
use crate::formats::lines::Line;
use crate::formats::{Format, Options, Shape};

/// Where the numbers of a table stand.
#[derive(Default)]
pub struct Frame {
    /// The places in the sample of the first row and of the header.
    pub start: usize,
    pub header: Option<usize>,
    /// The number of cells in a full row.
    pub width: usize,
    /// The column of the labels.
    pub label: Option<usize>,
    /// The column of each site.
    pub places: Vec<usize>,
    pub holes: Holes,
    /// Whether each row starts at the diagonal.
    pub is_flush_left: bool,
}

impl Frame {
    /// With the n sites in order in the last columns, and any labels just before them.
    pub fn in_order(start: usize, width: usize, n: usize, has_labels: bool) -> Self {
        let label = has_labels.then(|| width - n - 1);
        Self { start, width, label, places: (width - n..width).collect(), ..Self::default() }
    }

    #[inline(always)]
    fn left_out(&self, i: usize) -> usize {
        if self.is_flush_left { i } else { 0 }
    }

    /// The cell of row `i` for site `j`, or an empty one.
    pub fn cell<'a>(&self, cells: &'a [Cow<str>], i: usize, j: usize) -> &'a str {
        j.checked_sub(self.left_out(i)).and_then(|k| cells.get(self.places[k])).map_or("", AsRef::as_ref)
    }

    pub fn row_width(&self, i: usize) -> usize {
        self.width.saturating_sub(self.left_out(i))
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
    Ok(Frame { header, ..Frame::in_order(start, width, n, columns > n) })
}

pub async fn read<'a>(layout: Layout<'a>, frame: Frame, options: &Options) -> Result<Entries> {
    let Frame { label, holes, .. } = frame;
    let n = frame.places.len();
    check_claim("the file", n as u64, 0)?;
    let labelling = if label.is_some() { " with labels" } else { "" };
    let mut entries = Entries::new(Format::Table, &format!("a {n} x {n} table{labelling}"), Mirror::Literal);
    entries.n = n;
    let names = header_names(&layout, &frame, &mut entries);
    let gives_n = |cells: &Cells| cells.len() <= 2 && cells.iter().all(|cell| whole(cell) == Some(n as u64));
    let size_line = layout.sample[..frame.start].iter().position(|row| gives_n(&row.cells));
    let mut lines = layout.body(frame.start, &[frame.header, size_line], &mut entries.account)?;

    let mut numbers = layout.numbers(options);
    let mut cells = Vec::new();
    let mut i = 0;
    let may_be_short = holes != Holes::default() || !frame.places.contains(&(frame.width - 1));
    let mut take = |line: Line<'a>| {
        let width = frame.row_width(i);
        layout.split(&line, width, &mut cells);
        if i == n || cells.len() > width || (cells.len() < width && !may_be_short) {
            return Err(ragged(&line, &cells, width));
        }
        entries.account.preview.show(&cells);
        if let Some(column) = label {
            entries.labels.push(cells.get(column).map_or(String::new(), Cow::to_string));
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
    if (holes.below || holes.above)
        && label.is_none()
        && frame.header.is_none()
        && holes::is_staircase(&layout, frame.start)
    {
        entries.account.guess("The triangle is taken to include its diagonal.".into());
    }
    if label.is_none() {
        entries.labels = names;
    } else if let Some(header) = frame.header.filter(|_| names != entries.labels) {
        check_order(&layout.sample[header].line, &names, &mut entries)?;
    }
    if entries.labels.iter().any(|label| label.contains(char::REPLACEMENT_CHARACTER)) {
        entries.account.note("Some labels are not UTF-8 text, and have lost a letter.".into());
    }
    Ok(entries)
}

/// The name of each site's column, or none.
fn header_names(layout: &Layout, frame: &Frame, entries: &mut Entries) -> Vec<String> {
    let account = &mut entries.account;
    account.preview.set_roles(frame.width, &|column| match column {
        _ if frame.places.contains(&column) => Role::Entry,
        _ if frame.label == Some(column) => Role::Label,
        _ => Role::Unused,
    });
    let Some(row) = frame.header.map(|k| &layout.sample[k]) else { return Vec::new() };
    // A short header leaves out the name of the labels, or ends with their empty one.
    let is_label_last = frame.label == Some(frame.width - 1);
    let shift = if is_label_last { 0 } else { frame.width.saturating_sub(row.cells.len()) };
    let name = |column: usize| column.checked_sub(shift).map_or("", |k| row.cell(k));
    let names: Vec<String> = frame.places.iter().map(|&column| name(column).into()).collect();
    let note = format!("Line {} is the header.", row.line.number);
    // Under an empty corner, an empty diagonal also fits a table that is one row larger.
    if frame.holes.diagonal && is_number(&names[0]) {
        account.guess(note)
    } else {
        account.note(note)
    }
    if !frame.places.is_sorted() {
        account.note("The columns are in another order than the rows, and are matched by name.".into());
    }
    account.preview.set_header(&(0..frame.width).map(name).collect::<Vec<&str>>());
    names
}

/// Columns that could not be matched by name must not contradict the rows.
fn check_order(header: &Line, names: &[String], entries: &mut Entries) -> Result<()> {
    let labels: FxHashSet<Cow<str>> = entries.labels.iter().map(Cow::from).collect();
    let is_label = |name: &String| labels.contains(name.as_str());
    let is_moved = |(name, label): &(&String, &String)| name != label && is_label(name) && !is_number(name);
    let moved = names.iter().zip(&entries.labels).filter(is_moved).count();
    if moved > 1 || names.iter().all(is_label) {
        let detail =
            "has some names of the rows in another order, and lacks others; spell them alike, or use the same order";
        return Err(header.error(detail.into()));
    } else if moved == 1 {
        let note = "A name stands at another place among the columns than among the rows. The order is kept.";
        entries.account.guess(note.into());
    }
    Ok(())
}
