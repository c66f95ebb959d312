//! A list of pairs, sorted into the rows of an upper half.
//!
//! It goes a window of rows at a time, so that the scattering stays in the cache. Within a window the rows are
//! stored from the shortest to the longest, which speeds every product.

use crate::error::{Error, Result, typed};
use crate::model::limits::reserve;
use crate::model::matrix::Matrix;
use crate::numeric::kernels::sparse::Pattern;
use crate::numeric::pace::yield_if_due;

/// About how many entries a window holds.
const WINDOW: u64 = 1 << 15;
const MOST_WINDOW_ROWS: u64 = 1 << 12;

type Entry = (u32, u32, f64);

fn upper(row: u32, col: u32, value: f64) -> Entry {
    (row.min(col), row.max(col), value)
}

/// Refuses repeats and drops zeros. Every site must be below `matrix.n`.
pub async fn into_rows(matrix: Matrix) -> Result<(Pattern, Vec<f64>)> {
    let Matrix { n, rows, mut cols, mut values } = matrix;
    let shift = (WINDOW * n as u64 / rows.len().max(1) as u64).clamp(1, MOST_WINDOW_ROWS).ilog2();
    let mut starts = vec![0; (n >> shift) + 2];
    let (mut is_sorted, mut last) = (true, 0);
    for row in rows.iter().zip(&cols).map(|(&row, &col)| row.min(col)) {
        starts[(row >> shift) as usize + 1] += 1;
        (is_sorted, last) = (is_sorted & (last <= row), row);
    }
    (1..starts.len()).for_each(|window| starts[window] += starts[window - 1]);
    let by_window = if is_sorted { None } else { Some(partition(&rows, &cols, &values, shift, starts.clone()).await?) };

    let mut filling = Filling { stored: Vec::new(), last_row_of: vec![u32::MAX; n], sorted: Vec::new(), kept: 0 };
    for (window, bounds) in starts.windows(2).enumerate() {
        let range = bounds[0]..bounds[1];
        let copy: Vec<Entry>;
        let entries = match &by_window {
            Some(entries) => &entries[range],
            None => {
                copy = range.map(|k| upper(rows[k], cols[k], values[k])).collect();
                &copy
            }
        };
        filling.add(entries, (window as u32) << shift, 1 << shift, &mut cols, &mut values)?;
        yield_if_due(5 * entries.len() + (10 << shift)).await;
    }
    cols.truncate(filling.kept);
    values.truncate(filling.kept);
    Ok((Pattern::new(n, filling.stored, cols), values))
}

/// The entries, with those of each window from its place in `next`.
async fn partition(rows: &[u32], cols: &[u32], values: &[f64], shift: u32, mut next: Vec<usize>) -> Result<Vec<Entry>> {
    let (mut entries, chunk) = (reserve(rows.len() as u64)?, WINDOW as usize);
    entries.resize(rows.len(), (0, 0, 0.0));
    for ((rows, cols), values) in rows.chunks(chunk).zip(cols.chunks(chunk)).zip(values.chunks(chunk)) {
        for ((&row, &col), &value) in rows.iter().zip(cols).zip(values) {
            let place = &mut next[(row.min(col) >> shift) as usize];
            entries[*place] = upper(row, col, value);
            *place += 1;
        }
        yield_if_due(3 * chunk).await;
    }
    Ok(entries)
}

struct Filling {
    stored: Vec<(u32, u32)>,
    /// The last row in which each column was seen.
    last_row_of: Vec<u32>,
    /// Room for the positions of a window's entries, in the order in which they are stored.
    sorted: Vec<u32>,
    /// The number of entries in place.
    kept: usize,
}

impl Filling {
    /// Appends a window of `height` rows from `first`.
    #[inline(never)]
    fn add(
        &mut self,
        entries: &[Entry],
        first: u32,
        height: usize,
        cols: &mut [u32],
        values: &mut [f64],
    ) -> Result<()> {
        let mut places = vec![0; height];
        for &(row, ..) in entries {
            places[(row - first) as usize] += 1;
        }
        let order = by_length(&places, first);
        let mut start = 0;
        for &(length, row) in &order {
            places[(row - first) as usize] = start;
            start += length;
        }
        // Only positions are scattered, since they stay in the cache. The entries then go out in one stream.
        self.sorted.resize(entries.len(), 0);
        let sorted = &mut self.sorted[..];
        for (position, &(row, ..)) in entries.iter().enumerate() {
            let place = &mut places[(row - first) as usize];
            sorted[*place as usize] = position as u32;
            *place += 1;
        }
        let mut rest = &*sorted;
        let mut kept = self.kept;
        let last_row_of = &mut self.last_row_of[..];
        for (length, row) in order {
            let own;
            (own, rest) = rest.split_at(length as usize);
            let first_kept = kept;
            for &position in own {
                let (_, col, value) = entries[position as usize];
                if std::mem::replace(&mut last_row_of[col as usize], row) == row {
                    let earlier = own.iter().map(|&k| entries[k as usize]).find(|entry| entry.1 == col);
                    return Err(repeated(row, col, earlier.map_or(0.0, |entry| entry.2), value));
                }
                if value != 0.0 {
                    cols[kept] = col;
                    values[kept] = value;
                    kept += 1;
                }
            }
            self.stored.push((row, (kept - first_kept) as u32));
        }
        self.kept = kept;
        Ok(())
    }
}

/// The length and number of each row that has entries, shortest first. Long rows gain nothing by order, and keep theirs.
fn by_length(lengths: &[u32], first: u32) -> Vec<(u32, u32)> {
    const LONG: u32 = 64;
    let (mut next, mut order) = ([0; LONG as usize + 2], vec![(0, 0); lengths.len()]);
    lengths.iter().for_each(|&length| next[length.min(LONG) as usize + 1] += 1);
    (1..next.len()).for_each(|length| next[length] += next[length - 1]);
    for (row, &length) in (first..).zip(lengths) {
        order[next[length.min(LONG) as usize]] = (length, row);
        next[length.min(LONG) as usize] += 1;
    }
    order.split_off(next[0])
}

fn repeated(i: u32, j: u32, first: f64, second: f64) -> Error {
    let clash = match first == second {
        true => String::new(),
        false => format!(", as {} and as {}, so the matrix is not symmetric", typed(first), typed(second)),
    };
    Error::new("rows", format!("and cols repeat the pair ({i}, {j}){clash}; give each pair once, in either triangle"))
}
