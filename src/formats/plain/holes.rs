//! Tables that leave their diagonal empty, or one of their triangles.

use super::headers::is_counted_from_zero;
use super::layout::{Layout, Row};
use super::table::Frame;
use crate::formats::cells::{BLANKS, is_missing, is_number, number};

/// The most lines of titles and headers above such a table.
pub const MOST_ABOVE: usize = 6;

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

    if total > widest.max(last) + MOST_ABOVE + 1 {
        return None;
    }
    let starts = 0..MOST_ABOVE.min(total - 1);
    starts
        .flat_map(|start| [(start, 0), (start, 1)])
        .find_map(|(start, labels)| frame(layout, start, labels, total - start))
}

/// Whether the rows grow or shrink from the first on.
pub fn is_staircase(layout: &Layout, start: usize) -> bool {
    layout.sample[start].cells.len() != layout.sample[start + 1].cells.len()
}

/// The pattern that the first rows have. One cell may be damaged, so that the reader gets to name it.
fn pattern(frame: &Frame, rows: &[Row]) -> Option<Holes> {
    let n = frame.places.len();
    let halves = [(false, false), (true, false), (false, true)];
    let patterns =
        halves.into_iter().flat_map(|(below, above)| [true, false].map(|diagonal| Holes { below, diagonal, above }));
    patterns.filter(|&holes| holes != Holes::default()).find(|holes| {
        let is_misfit = |&(i, j): &(usize, usize)| {
            let cell = frame.cell(&rows[i].cells, i, j);
            if holes.contain(i, j) { !is_hole(cell) } else { !is_number(cell) }
        };
        let places = (0..rows.len()).flat_map(|i| (0..n).map(move |j| (i, j)));
        places.filter(is_misfit).nth(usize::from(n > 4)).is_none()
    })
}

fn frame(layout: &Layout, start: usize, labels: usize, n: usize) -> Option<Frame> {
    let rows = &layout.sample[start..];
    let above = start.checked_sub(1).map(|k| &layout.sample[k]);
    let header = above.filter(|row| (n..=n + 1).contains(&row.cells.len()));
    // Between blanks, the rows of an upper triangle start at the diagonal.
    let is_flush_left = layout.separator == BLANKS && rows[1].cells.len() + 1 == rows[0].cells.len();
    let mut frame = Frame { is_flush_left, ..Frame::in_order(start, labels + n, n, labels == 1) };
    let fits =
        |(i, row): (usize, &Row)| row.cells.len() <= frame.row_width(i) && (labels == 0 || !is_hole(row.cell(0)));
    if !rows.iter().enumerate().all(fits) {
        return None;
    }
    frame.holes = pattern(&frame, rows)?;
    let names_rows =
        |header: &Row| header.cells.len() == n || header.cell(0).is_empty() || header.cell(1) == rows[0].cell(0);
    let is_framed = match labels {
        0 => n > 2 && header.is_none_or(|row| row.cells.len() == n) && !is_numbered_header(&rows[0]),
        _ if rows.iter().any(|row| is_number(row.cell(0))) => n > 2 && header.is_some_and(names_rows),
        _ => n > 2 || header.is_some_and(|row| row.cell(0).is_empty()),
    };
    // With nothing to mark the diagonal, a bare staircase of numbers could lack it, unless it is plainly there.
    let is_bare = is_staircase(layout, start) && labels == 0 && header.is_none();
    let is_diagonal =
        |value: f64| rows.iter().enumerate().all(|(i, row)| number(frame.cell(&row.cells, i, i)) == Some(value));
    if !is_framed || (is_bare && !is_diagonal(0.0) && !is_diagonal(1.0)) {
        return None;
    }

    frame.header = header.map(|_| start - 1);
    Some(frame)
}

/// As in `,0,1,2`, where the empty corner continues an empty diagonal, or `0,1,2` above a triangle without one.
fn is_numbered_header(row: &Row) -> bool {
    let numbers: Option<Vec<u64>> = row.cells.iter().skip(1).map(|cell| cell.parse().ok()).collect();
    let has_corner = row.cell(0).is_empty() && numbers.is_some_and(|numbers| numbers.is_sorted_by(|a, b| a < b));
    has_corner || (row.cells.len() > 2 && is_counted_from_zero(&row.cells))
}
