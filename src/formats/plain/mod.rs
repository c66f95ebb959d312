//! Delimited text with no signature: an edge list or a table. What its shape does not settle is asked, or is
//! reported as a guess.

mod by_name;
mod columns;
mod edges;
pub mod headers;
mod holes;
mod layout;
mod sizes;
mod table;

use super::cells::{Cells, count_up, is_number, whole};
use super::comments::{DataLine, are_tags_names, note_dropped};
use super::entries::Entries;
use super::lines::Lines;
use super::{Options, Shape};
use crate::error::{Answer, Error, Result};
use layout::{Layout, Row};

pub async fn read(mut lines: Lines<'_>, options: &Options) -> Result<Entries> {
    lines.has_tags = options.comments == Some(false);
    let mut layout = Layout::of(lines.clone())?;
    let last_row = layout.rows().last().cloned().unwrap_or_default();
    let has_names = last_row.iter().take(2).any(|cell| !is_number(cell));
    let fits = |cells: &Cells| {
        let is_alike = |column: usize| is_number(&cells[column]) || !is_number(&last_row[column]);
        cells.len() == last_row.len() && (0..cells.len()).all(is_alike)
    };
    let data = DataLine { separator: layout.separator, fits: &fits };
    if has_names && options.comments.is_none() && are_tags_names(&lines, &data)? {
        lines.has_tags = true;
        layout = Layout::of(lines.clone())?;
    }

    if options.format == Shape::Auto && options.columns.is_none() && may_be_two_numbered_edges(&layout) {
        return Err(table_or_edges(2, 2));
    }
    let may_be_table = options.format != Shape::Edges && options.columns.is_none();
    let mut entries = match may_be_table.then(|| by_name::find(&layout).or_else(|| holes::find(&layout))).flatten() {
        Some(frame) => table::read(layout, frame, options).await?,
        None if is_table(&layout, options)? => {
            let frame = table::frame(&layout, options)?;
            table::read(layout, frame, options).await?
        }
        None => edges::read(layout, options).await?,
    };
    if lines.has_tags {
        entries.account.note("A line that starts with a name such as #ann is data, and not a comment.".into());
    }
    let is_data = |cells: &Cells| fits(cells) && headers::sites_among(cells).is_none();
    note_dropped(&lines, &DataLine { fits: &is_data, ..data }, &mut entries.account);
    Ok(entries)
}

fn is_table(layout: &Layout, options: &Options) -> Result<bool> {
    let margin = layout.margin;
    let width = layout.width - margin;
    if options.format != Shape::Auto {
        return Ok(options.format == Shape::Table);
    } else if options.columns.is_some() || headers::named_header(layout).is_some() {
        return Ok(false);
    } else if !(2..=3).contains(&width) {
        return Ok(width < 2 || !is_long_list(layout));
    }
    let opening = &layout.sample[0].cells;
    let has_size_line = width == 3 && opening.len() == 2 && opening.iter().all(|cell| whole(cell).is_some());
    if options.header.is_some() || has_size_line {
        return Ok(false);
    }

    // Two or three columns are a table only if there are as many rows.
    let all = || layout.sample.iter().map(|row| &row.cells);
    let has_corner = |cells: &Cells| cells.len() == layout.width && cells[margin].is_empty();
    let is_row = |cells: &&Cells| !has_corner(cells) && cells[margin + 1..].iter().all(|cell| is_number(cell));
    let rows: Vec<&Cells> = layout.rows().filter(is_row).collect();
    let names_rows =
        |cells: &Cells| cells.len() >= 2 && cells[cells.len() - 2..].iter().eq(rows.iter().map(|row| &row[margin]));
    if width == 3 && rows.len() == 2 && all().any(|cells| has_corner(cells) || names_rows(cells)) {
        return Ok(true);
    }
    let is_numeric = rows.iter().all(|row| is_number(&row[margin]));
    let has_counted_header = width == 3 && rows.len() == 4 && headers::is_counted_from_zero(&rows[0][margin..]);
    let is_field = |cells: &Cells| width == 3 && cells.len() == 2 && is_number(&cells[1]);
    let has_other_rows =
        all().skip(1).any(is_field) || layout.rows().skip_while(|cells| !is_row(cells)).count() > rows.len();
    if !is_numeric || has_other_rows || !(rows.len() == width || has_counted_header) {
        return Ok(false);
    }
    if rows.iter().any(|row| row[margin..margin + 2].iter().any(|cell| whole(cell).is_none())) {
        return Ok(true);
    }
    Err(table_or_edges(width, rows.len()))
}

/// pandas saves a list of two edges just as it saves a 2 x 2 table. With an empty diagonal, both mean one pair.
fn may_be_two_numbered_edges(layout: &Layout) -> bool {
    let [header, first, second] = &layout.sample[..] else { return false };
    let is_edge = |row: &Row| row.cells.len() == 3 && row.cells.iter().all(|cell| whole(cell).is_some());
    let has_diagonal = first.cell(1) != "0" || second.cell(2) != "0";
    header.cells == ["", "0", "1"] && is_edge(first) && is_edge(second) && has_diagonal
}

fn table_or_edges(side: usize, edges: usize) -> Error {
    let question = format!("the file could be a {side} x {side} table or a list of {edges} edges");
    let answers = vec![Answer::new("It is a table", "table"), Answer::new("It is an edge list", "edges")];
    Error::question("format", question, answers)
}

/// Whether four or more columns have too many rows for a table, and start with what could be sites.
fn is_long_list(layout: &Layout) -> bool {
    let margin = layout.margin;
    let width = layout.width - margin;
    let has_number = |cells: &&Cells| !cells[margin].is_empty() && cells.iter().any(|cell| is_number(cell));
    let rows: Vec<&Cells> = layout.rows().filter(has_number).collect();
    let could_be_site = |cell: &str| whole(cell).is_some() || !is_number(cell);
    let is_indexed = width == 4 && rows.len() > 4 && count_up(rows.iter().map(|cells| cells[margin].as_ref()));
    is_indexed
        || (rows.len() > width + 1
            && rows.iter().all(|cells| cells[margin..margin + 2].iter().all(|cell| could_be_site(cell))))
}
