//! A first line that gives an edge list's sizes: `n`, `n m` as in Gset, `n m 0`, or `n n m` as in Matrix Market.

use super::columns::header_or_edge;
use super::headers::named_header;
use super::layout::Layout;
use crate::Result;
use crate::formats::account::Account;
use crate::formats::cells::{are_numbers, number, whole};
use crate::formats::entries::check_claim;
use crate::formats::options::Options;

#[derive(Clone, Copy)]
pub struct Sizes {
    /// Its place in the sample.
    pub place: usize,
    pub sites: Option<u64>,
    pub edges: Option<u64>,
    /// Whether it is `n m` above weighted edges, the form of the max-cut and Ising collections.
    pub is_gset: bool,
}

/// The lines below a possible size line.
struct Survey {
    count: u64,
    largest_id: u64,
}

/// None as soon as an id passes `most`, which is at once for most lists that have no size line.
fn survey(layout: &Layout, place: usize, most: u64) -> Option<Survey> {
    let mut survey = Survey { count: 0, largest_id: 0 };
    let mut cells = Vec::new();
    for line in layout.lines.clone().skip(place + 1) {
        layout.split(&line, layout.width, &mut cells);
        for cell in cells.iter().take(if cells.len() < layout.width { 1 } else { 2 }) {
            survey.largest_id = survey.largest_id.max(whole(cell).filter(|&id| id <= most)?);
        }
        survey.count += 1;
    }
    (survey.count > 0).then_some(survey)
}

pub fn find(layout: &Layout, options: &Options, account: &mut Account) -> Result<Option<Sizes>> {
    let width = layout.width;
    // Titles may stand above it, but no header.
    let place = layout.sample.iter().position(|row| row.cells.len() == width || are_numbers(&row.cells));
    let place = place.filter(|&k| k == 0 || named_header(layout).is_none_or(|header| header > k));
    let Some(place) = place.filter(|_| options.header != Some(false) && (2..=3).contains(&width)) else {
        return Ok(None);
    };
    let cells = &layout.sample[place].cells;
    let line = layout.sample[place].line.number;
    let is_header = options.header == Some(true);
    let ask = |m: u64, count: u64| {
        Err(header_or_edge(format!("line {line} could be an edge, or promise {m} edges where {count} follow"), line))
    };
    let mut is_guess = false;
    let (sites, edges) = match cells.iter().map(|cell| whole(cell)).collect::<Vec<_>>()[..] {
        [Some(n)] => {
            let is_count = || layout.lines.clone().skip(place + 1).count() as u64 == n;
            is_guess = is_count() && survey(layout, place, n).is_none_or(|survey| survey.largest_id + 1 < n);
            if is_guess { (None, Some(n)) } else { (Some(n), None) }
        }
        [Some(n), Some(m)] if width == 3 => {
            let may_be_field =
                options.two_cells.is_some() || layout.sample.get(place + 1).is_some_and(|row| row.cells.len() == 2);
            if may_be_field && !is_header && survey(layout, place, n).is_none_or(|survey| survey.count < m) {
                return Ok(None);
            }
            (Some(n), Some(m))
        }
        // pandas' header 0,1 gives no sizes.
        [Some(n @ 1..), Some(m)] => match survey(layout, place, n) {
            _ if is_header => (Some(n), Some(m)),
            Some(Survey { count, .. }) if count == m => (Some(n), Some(m)),
            Some(Survey { count, .. }) if m > n => return ask(m, count),
            _ => return Ok(None),
        },
        [Some(n), Some(cols), Some(m)] if n == cols => match survey(layout, place, n) {
            _ if is_header || width == 2 => (Some(n), Some(m)),
            Some(Survey { count, .. }) if count == m => (Some(n), Some(m)),
            Some(Survey { count, .. }) if m > n || (m > 1 && 2 * m > count) => return ask(m, count),
            _ => return Ok(None),
        },
        [Some(n), Some(m), third] => match survey(layout, place, n) {
            Some(Survey { count, .. }) if count == m && (is_header || number(&cells[2]) == Some(0.0)) => {
                account.note(format!("The third number on line {line} is not used."));
                (Some(n), Some(m))
            }
            Some(Survey { count, .. }) if count == m && m > n => return ask(m, count),
            Some(Survey { count, .. }) if count == m || third == Some(count) => {
                if !is_header {
                    account.guess(format!("Line {line} is taken for an edge, though it could give the sizes."));
                }
                return Ok(None);
            }
            Some(Survey { count, .. }) if m > n && third == Some(0) => return ask(m, count),
            _ => return Ok(None),
        },
        _ => return Ok(None),
    };
    check_claim(&format!("line {line}"), sites.unwrap_or(1), edges.unwrap_or(0))
        .map_err(|error| error.at_line(line))?;
    let given = [(sites, "sites"), (edges, "edges")].map(|(count, noun)| count.map(|count| format!("{count} {noun}")));
    let note = format!("Line {line} gives {}.", given.into_iter().flatten().collect::<Vec<String>>().join(" and "));
    if is_guess {
        account.guess(note)
    } else {
        account.note(note)
    }
    Ok(Some(Sizes { place, sites, edges, is_gset: cells.len() == 2 && width == 3 }))
}
