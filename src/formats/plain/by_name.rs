//! Tables whose columns must be found by name: they are in another order than the rows, or text stands among them.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::holes::{Holes, MOST_ABOVE, is_hole};
use super::layout::Layout;
use super::table::Frame;
use crate::formats::cells::{is_number, split_into};

pub fn find(layout: &Layout) -> Option<Frame> {
    let sample = &layout.sample;
    let header = sample.iter().take(MOST_ABOVE).position(|row| row.cells.len() + 1 >= layout.width.max(4))?;
    let rows = &sample[header + 1..];
    // R leaves out the name of its row names.
    let is_short = sample[header].cells.len() + 1 == layout.width;
    let shift = usize::from(is_short && sample[header].cells.contains(rows.first()?.cells.first()?));
    let width = layout.width.max(sample[header].cells.len() + shift);
    let name = |column: usize| column.checked_sub(shift).map_or("", |k| sample[header].cell(k));
    // Letter case is ignored, unless it tells two columns apart.
    let mut columns: FxHashMap<Cow<str>, u32> = FxHashMap::default();
    for column in (0..width).filter(|&column| !name(column).is_empty()) {
        columns.entry(name(column).to_ascii_lowercase().into()).or_insert(column as u32);
        columns.insert(name(column).into(), column as u32);
    }
    let column_of =
        |label: &str| columns.get(label).or_else(|| columns.get(label.to_ascii_lowercase().as_str())).copied();
    let names_rows =
        |&column: &usize| !is_number(name(column)) && rows.iter().all(|row| column_of(row.cell(column)).is_some());
    let label = (0..width).find(names_rows)?;

    let body = || layout.lines.clone().skip(header + 1);
    let n = body().take(width).count();
    let is_in_order = rows.iter().zip(width - n..).all(|(row, column)| name(column) == row.cell(label));
    if n < 2 || is_in_order {
        return None;
    }
    let mut places = Vec::new();
    let mut is_used = vec![false; width];
    is_used[label] = true;
    let mut cells = Vec::new();
    for line in body() {
        split_into(line.text, layout.separator, &mut cells);
        let column = column_of(cells.get(label)?)? as usize;
        if std::mem::replace(&mut is_used[column], true) {
            return None;
        }
        places.push(column);
    }
    // A column of numbers that is left over has lost its row.
    if (0..width).any(|column| !is_used[column] && rows.iter().any(|row| is_number(row.cell(column)))) {
        return None;
    }
    let is_hole_at = |i: usize, j: usize| is_hole(rows[i].cell(places[j]));
    let is_empty = |is_above: bool| {
        (0..rows.len()).all(|i| (0..i).all(|j| if is_above { is_hole_at(j, i) } else { is_hole_at(i, j) }))
    };
    let holes = Holes { below: is_empty(false), diagonal: is_hole_at(0, 0), above: is_empty(true) };
    let frame =
        Frame { start: header + 1, header: Some(header), width, label: Some(label), places, holes, ..Frame::default() };
    (!holes.below || !holes.above).then_some(frame)
}
