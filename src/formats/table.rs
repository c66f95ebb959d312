//! Dense square tables, with or without a header row and columns of labels.

use super::entries::{Entries, Mirror, check_claim};
use super::layout::Layout;
use super::lines::{Cells, number, whole};
use crate::Result;

/// Whether the cells count up from 0 or 1.
fn counts<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    (0..=1).any(|first| cells.clone().zip(first..).all(|(cell, k)| whole(cell) == Some(k)))
}

pub async fn read(mut layout: Layout<'_>) -> Result<Entries> {
    let (margin, width, mut all) = (layout.margin(), layout.width, layout.lines.clone());
    let (total, columns) = (all.by_ref().count(), width - margin);
    let is_row = |cells: &Cells| {
        cells.len() == width && !cells[margin].is_empty() && cells.iter().any(|cell| number(cell).is_some())
    };
    let has_text_end = |cells: &Cells| cells.iter().skip(margin + 2).all(|cell| number(cell).is_none()) && columns > 2;
    let Some(mut start) = layout.sample.iter().position(|(_, cells)| is_row(cells) && !has_text_end(cells)) else {
        return Err(layout.sample[0].0.error("starts no table of numbers, edge list or Matrix Market file".into()));
    };
    // A header of numbers looks like one row too many.
    let first = &layout.sample[start].1[margin..];
    let is_counted_header = total - start == columns + 1 && counts(first.iter().map(AsRef::as_ref));
    let is_first_of_width = layout.sample[..start].iter().all(|(_, cells)| cells.len() != width);
    let is_named_header = is_first_of_width && total - start == columns && number(&first[0]).is_none();
    start += usize::from(is_counted_header || is_named_header);

    let (n, rows) = (total - start, &layout.sample[start..]);
    if let Some((line, cells)) = rows.iter().find(|(_, cells)| cells.len() != width) {
        return Err(layout.ragged(line, cells));
    }
    let header = start.checked_sub(1).map(|k| &layout.sample[k].1).filter(|cells| (n..=width).contains(&cells.len()));
    let column = |k: usize| rows.iter().map(move |(_, cells)| cells[margin + k].as_ref());
    let is_text = |k: usize| column(k).any(|cell| number(cell).is_none());
    let has_corner = header.is_some_and(|cells| cells.len() < width || cells[margin].is_empty());
    let is_square = match columns.checked_sub(n).filter(|_| n > 0) {
        Some(0) => column(0).any(|cell| number(cell).is_some()),
        Some(1) => {
            is_text(0)
                || has_corner
                || counts(column(0))
                || header.is_some_and(|cells| column(0).zip(&cells[cells.len() - n..]).all(|(a, b)| a == b))
        }
        Some(2) => is_text(1),
        _ => false,
    };
    if !is_square {
        let detail = format!(
            "the table has {n} rows and {columns} columns, labels included, where a matrix is square and an edge list has two or three columns"
        );
        return Err(all.cut_short(detail));
    }
    check_claim("the file", n as u64, 0)?;

    let (mut entries, labelled) = (Entries::default(), columns - n);
    (entries.n, entries.mirror) = (n, Mirror::Zero);
    entries.notes.push(format!(
        "Read as a {n} x {n} table{}.",
        ["", ", after a column of labels", ", after two columns of labels"][labelled]
    ));
    let names: Vec<String> =
        header.map_or(Vec::new(), |cells| cells[cells.len() - n..].iter().map(|cell| cell.to_string()).collect());
    let header_line = layout.sample[start.saturating_sub(1)].0;
    layout.skip(start, !names.is_empty(), &mut entries.notes)?;
    let (mut cells, mut i) = (Vec::new(), 0);
    while let Some(line) = layout.lines.read().await {
        line.split(layout.separator, &mut cells);
        if cells.len() != width {
            return Err(layout.ragged(&line, &cells));
        }
        entries.labels.extend((labelled > 0).then(|| cells[width - n - 1].to_string()));
        for (j, cell) in cells[width - n..].iter().enumerate() {
            let value = layout.numbers.read(&line, cell)?;
            if value != 0.0 {
                entries.push(i, j, value)?;
            }
        }
        i += 1;
    }
    layout.numbers.finish(&mut entries.notes)?;

    if labelled == 0 {
        entries.labels = names;
    } else if let Some((name, label)) = names.iter().zip(&entries.labels).find(|(name, label)| name != label)
        && names.iter().all(|name| entries.labels.contains(name))
    {
        let (name, label) = (crate::error::shortened(name), crate::error::shortened(label));
        return Err(header_line.error(format!(
            "has the column {name} where the rows have {label}; put rows and columns in the same order"
        )));
    }
    Ok(entries)
}
