//! Matrix Market files: coordinate or array; real, integer or pattern; general or symmetric.

use super::entries::{Entries, Mirror, check_claim};
use super::lines::{Line, Lines, Numbers, whole};
use crate::Result;

/// The words of the banner after "MatrixMarket", if the text starts with one.
fn banner(lines: &Lines) -> Option<Vec<String>> {
    let text = lines.rest.trim_start().strip_prefix('%')?.trim_start_matches(['%', ' ', '\t']);
    let mut words = text.split(['\n', '\r']).next()?.split_whitespace().take(6).map(str::to_ascii_lowercase);
    (words.next()? == "matrixmarket").then(|| words.collect())
}

pub fn has_banner(lines: &Lines) -> bool {
    banner(lines).is_some()
}

pub async fn read(mut lines: Lines<'_>) -> Result<Entries> {
    let words = banner(&lines).unwrap_or_default();
    let allowed: [&[&str]; 4] =
        [&["matrix"], &["coordinate", "array"], &["real", "double", "integer", "pattern"], &["general", "symmetric"]];
    for (k, allowed) in allowed.iter().enumerate() {
        let word = words.get(k).map_or("", String::as_str);
        if !allowed.contains(&word) {
            return Err(Line { number: 1, text: "" }.not_a(word, &allowed.join(" or ")));
        }
    }
    let (is_array, is_pattern, is_general) = (words[1] == "array", words[2] == "pattern", words[3] == "general");

    let line = lines.next().ok_or_else(|| lines.cut_short("the size of the matrix is missing".into()))?;
    let sizes: Option<Vec<u64>> = line.text.split_ascii_whitespace().take(4).map(whole).collect();
    let (n, claimed) = match (sizes.as_deref(), is_array) {
        (Some(&[rows, cols, ..]), _) if rows != cols => {
            return Err(line.error(format!("gives {rows} rows and {cols} columns; the matrix must be square")));
        }
        (Some(&[n, _, count]), false) => (n, count),
        (Some(&[n, _]), true) => {
            (n, if is_general { n.saturating_mul(n) } else { n.saturating_mul(n.saturating_add(1)) / 2 })
        }
        _ => {
            return Err(line.not_a(
                line.text,
                if is_array { "the numbers of rows and columns" } else { "the numbers of rows, columns and entries" },
            ));
        }
    };
    check_claim(&format!("line {}", line.number), n, claimed)?;

    let (mut entries, mut numbers) = (Entries::default(), Numbers::default());
    (entries.n, entries.mirror) = (n as usize, if is_general { Mirror::Zero } else { Mirror::Implied });
    entries.notes.push(format!("Read as Matrix Market: {}.", words[1..4].join(", ")));
    // An array runs down its columns, from the diagonal if it is symmetric.
    let (mut seen, mut place, mut cells) = (0, (0, 0), Vec::new());
    while let Some(line) = lines.read().await {
        cells.clear();
        cells.extend(line.text.split_ascii_whitespace());
        seen += if is_array { cells.len() as u64 } else { 1 };
        if seen > claimed {
            return Err(line.error(format!("holds more than the {claimed} entries that the header gives")));
        }
        if is_array {
            for cell in &cells {
                let value = numbers.read(&line, cell)?;
                if value != 0.0 {
                    entries.push(place.0, place.1, value)?;
                }
                place = if place.0 + 1 < entries.n {
                    (place.0 + 1, place.1)
                } else {
                    (if is_general { 0 } else { place.1 + 1 }, place.1 + 1)
                };
            }
            continue;
        }
        if cells.len() != 3 - usize::from(is_pattern) {
            return Err(
                line.not_a(line.text, if is_pattern { "a row and a column" } else { "a row, a column and a value" })
            );
        }
        let site = |cell: &str| {
            whole(cell)
                .filter(|site| (1..=n).contains(site))
                .ok_or_else(|| line.not_a(cell, &format!("an index from 1 to {n}")))
        };
        let value = if is_pattern { 1.0 } else { numbers.read(&line, cells[2])? };
        entries.push(site(cells[0])? as usize - 1, site(cells[1])? as usize - 1, value)?;
    }
    if seen < claimed {
        return Err(lines.cut_short(format!("only {seen} of the header's {claimed} entries have come")));
    }
    numbers.finish(&mut entries.notes)?;
    Ok(entries)
}
