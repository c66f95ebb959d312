//! Tables that leave their diagonal empty, or one of their triangles.

use super::headers::is_counted_from_zero;
use super::layout::{Layout, Row};
use super::table::Frame;
use crate::formats::cells::{BLANKS, is_missing, is_number, number};

/// The most lines of titles and headers above such a table.
const MOST_ABOVE: usize = 6;

/// The parts of a table that are empty throughout.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Holes {
    pub below: bool,
    pub diagonal: bool,
    pub above: bool,
}

impl Holes {
    #[inline(always)]
    pub fn contain(self, i: usize, j: usize) -> bool {
        (self.below && j < i) || (self.diagonal && j == i) || (self.above && j > i)
    }
}

pub fn is_hole(cell: &str) -> bool {
    is_missing(cell) || matches!(cell, "-" | "–" | "—")
}

/// The frame in which the first lines have such a pattern of holes, and numbers everywhere else.
pub fn find(layout: &Layout) -> Option<Frame> {
    let sample = &layout.sample;
    let widest = sample.iter().map(|row| row.cells.len()).max()?;
    let is_full = |row: &Row| row.cells.len() == widest && !row.cells.iter().any(|cell| is_hole(cell));
    if sample.iter().rev().take(2).all(is_full) {
        return None;
    }
    // A row is at least as long as its number, which rules out a long list without counting it.
    let last = layout.lines.final_line().map_or(0, str::len);
    let total = layout.lines.clone().take(widest.max(last) + MOST_ABOVE + 2).count();
    let starts = 0..MOST_ABOVE.min(total - 1);
    starts
        .flat_map(|start| [(start, 0), (start, 1)])
        .find_map(|(start, labels)| frame(layout, start, labels, total - start))
}

fn frame(layout: &Layout, start: usize, labels: usize, n: usize) -> Option<Frame> {
    let rows = &layout.sample[start..];
    let above = start.checked_sub(1).map(|k| &layout.sample[k]);
    let header = above.filter(|row| (n..=n + 1).contains(&row.cells.len()));
    // Between blanks, the rows of an upper triangle start at the diagonal.
    let is_flush_left = layout.separator == BLANKS && rows[1].cells.len() + 1 == rows[0].cells.len();
    let mut frame = Frame { start, n, first: labels, labels, is_flush_left, ..Frame::default() };
    let is_hole_at = |i: usize, j: usize| is_hole(frame.cell(&rows[i].cells, i, j));
    let holes = Holes { below: is_hole_at(1, 0), diagonal: is_hole_at(0, 0), above: is_hole_at(0, 1) };

    let fits = |(i, row): (usize, &Row)| {
        let fits_cell =
            |j: usize| if holes.contain(i, j) { is_hole_at(i, j) } else { is_number(frame.cell(&row.cells, i, j)) };
        row.cells.len() <= frame.row_width(i) && (labels == 0 || !is_hole(row.cell(0))) && (0..n).all(fits_cell)
    };
    if holes == Holes::default() || (holes.below && holes.above) || !rows.iter().enumerate().all(fits) {
        return None;
    }
    let names_rows =
        |header: &Row| header.cells.len() == n || header.cell(0).is_empty() || header.cell(1) == rows[0].cell(0);
    let is_framed = match labels {
        0 => n > 2 && header.is_none_or(|row| row.cells.len() == n) && !is_numbered_header(&rows[0]),
        _ => header.is_some_and(names_rows) || (n > 2 && rows.iter().all(|row| !is_number(row.cell(0)))),
    };
    // With nothing to mark the diagonal, a bare staircase of numbers could lack it, unless it is plainly there.
    let is_staircase = rows[0].cells.len() != rows[1].cells.len() && labels == 0 && header.is_none();
    let is_diagonal =
        |value: f64| rows.iter().enumerate().all(|(i, row)| number(frame.cell(&row.cells, i, i)) == Some(value));
    if !is_framed || (is_staircase && !is_diagonal(0.0) && !is_diagonal(1.0)) {
        return None;
    }
    frame.holes = holes;
    frame.header = header.map(|_| start - 1);
    Some(frame)
}

/// As in `,0,1,2`, where the empty corner continues an empty diagonal, or `0,1,2` above a triangle without one.
fn is_numbered_header(row: &Row) -> bool {
    let numbers: Option<Vec<u64>> = row.cells.iter().skip(1).map(|cell| cell.parse().ok()).collect();
    let has_corner = row.cell(0).is_empty() && numbers.is_some_and(|numbers| numbers.is_sorted_by(|a, b| a < b));
    has_corner || (row.cells.len() > 2 && is_counted_from_zero(&row.cells))
}
