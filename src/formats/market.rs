//! Matrix Market files: coordinate or array; real, integer or pattern; general or symmetric.

use super::Format;
use super::cells::{Numbers, whole};
use super::comments::note_dropped_numbers;
use super::entries::{Entries, Mirror, check_claim};
use super::lines::{Line, Lines, not_a};
use super::sites::Numbered;
use crate::Result;

const BANNER_WORDS: [&[&str]; 4] = [
    &["matrix"],
    &["coordinate", "array"],
    &["real", "double", "integer", "unsigned-integer", "pattern"],
    &["general", "symmetric"],
];

/// The words of the banner after "MatrixMarket", if a comment at the top is one.
fn banner(lines: &Lines) -> Option<Vec<String>> {
    lines.opening_comments().find_map(|comment| {
        let mut words = comment.trim_start_matches('%').split_whitespace().take(6).map(str::to_ascii_lowercase);
        let is_banner = words.next()? == "matrixmarket";
        let words: Vec<String> = words.collect();
        (is_banner && words.first().is_some_and(|word| word == "matrix" || word == "vector")).then_some(words)
    })
}

pub fn has_banner(lines: &Lines) -> bool {
    banner(lines).is_some()
}

pub async fn read(mut lines: Lines<'_>) -> Result<Entries> {
    let words = banner(&lines).unwrap_or_default();
    for (k, allowed) in BANNER_WORDS.iter().enumerate() {
        let word = words.get(k).map_or("", String::as_str);
        if !allowed.contains(&word) {
            return Err(not_a(1, word, &allowed.join(" or ")));
        }
    }
    let mirror = if words[3] == "general" { Mirror::Literal } else { Mirror::Implied };
    let mut entries = Entries::new(Format::Market, &format!("Matrix Market: {}", words[1..4].join(", ")), mirror);
    let mut numbers = Numbers::default();
    if words[1] == "array" {
        read_array(&mut lines, &mut numbers, &mut entries).await?;
    } else {
        read_coordinates(&mut lines, words[2] == "pattern", &mut numbers, &mut entries).await?;
    }
    numbers.finish(&mut entries.account)?;
    note_dropped_numbers(&lines, &mut entries.account);
    Ok(entries)
}

fn sizes_in(text: &str) -> Vec<u64> {
    text.split_ascii_whitespace().take(4).map(whole).collect::<Option<_>>().unwrap_or_default()
}

fn check_square(line: &Line, rows: u64, cols: u64, count: u64) -> Result<()> {
    if rows != cols {
        return Err(line.error(format!("gives {rows} rows and {cols} columns; the matrix must be square")));
    }
    check_claim(&format!("line {}", line.number), rows, count).map_err(|error| error.at_line(line.number))
}

fn first_line<'a>(lines: &Lines<'a>) -> Result<Line<'a>> {
    let mut ahead = lines.clone();
    ahead.next().ok_or_else(|| ahead.cut_short("the size of the matrix is missing".into()))
}

fn check_not_past(line: &Line, seen: u64, promised: u64) -> Result<()> {
    if seen > promised {
        return Err(line.error(format!("holds more than the {promised} entries that the header gives")));
    }
    Ok(())
}

fn check_complete(lines: &Lines, seen: u64, promised: u64) -> Result<()> {
    if seen < promised {
        return Err(lines.cut_short(format!("only {seen} of the header's {promised} entries have come")));
    }
    Ok(())
}

/// An array runs down its columns, from the diagonal if it is symmetric.
async fn read_array(lines: &mut Lines<'_>, numbers: &mut Numbers, entries: &mut Entries) -> Result<()> {
    let line = first_line(lines)?;
    let [n, cols] = sizes_in(line.text)[..] else {
        return Err(line.error("should give the numbers of rows and columns".into()));
    };
    let is_general = entries.mirror == Mirror::Literal;
    let promised = if is_general { n.saturating_mul(n) } else { n.saturating_mul(n.saturating_add(1)) / 2 };
    check_square(&line, n, cols, promised)?;
    lines.next();
    entries.n = n as usize;
    let mut seen = 0;
    let (mut i, mut j) = (0, 0);
    let mut take = |line: Line| {
        for cell in line.text.split_ascii_whitespace() {
            seen += 1;
            check_not_past(&line, seen, promised)?;
            let value = numbers.read(&line, cell)?;
            if value != 0.0 {
                entries.push(i, j, value)?;
            }
            i += 1;
            if i == entries.n {
                j += 1;
                i = if is_general { 0 } else { j };
            }
        }
        Ok(())
    };
    lines.each(&mut take).await?;
    entries.preview_entries();
    check_complete(lines, seen, promised)
}

struct Sizes {
    n: u64,
    count: u64,
}

/// Passes over the size line. Some collections leave it out, or make it a comment.
fn sizes(lines: &mut Lines, is_pattern: bool, entries: &mut Entries) -> Result<Option<Sizes>> {
    let line = first_line(lines)?;
    let remaining = || lines.clone().count() as u64;
    let in_comment =
        lines.opening_comments().filter_map(|comment| match sizes_in(comment.trim_start_matches('%'))[..] {
            [n, cols, count] | [count, cols, n] if n == cols => Some(Sizes { n, count }),
            _ => None,
        });
    let in_comment = in_comment.last();
    // An entry such as `2 1 7` or `1 1 7` is the size line only if the rest of the file bears that out.
    if let [n, cols, count] = sizes_in(line.text)[..]
        && (is_pattern || (n == cols && n > 1) || count == remaining() - 1)
    {
        check_square(&line, n, cols, count)?;
        lines.next();
        return Ok(Some(Sizes { n, count }));
    }
    match &in_comment {
        Some(Sizes { n, count }) => {
            check_claim("the file", *n, *count)?;
            entries.account.note(format!("A comment gives {n} sites and {count} entries."));
        }
        None => entries.account.guess("No line gives the size, so the largest index does.".into()),
    }
    Ok(in_comment)
}

async fn read_coordinates(
    lines: &mut Lines<'_>,
    is_pattern: bool,
    numbers: &mut Numbers,
    entries: &mut Entries,
) -> Result<()> {
    let sizes = sizes(lines, is_pattern, entries)?;
    let promised = sizes.as_ref().map(|sizes| sizes.count);
    let mut sites = Numbered::new(sizes.map(|sizes| sizes.n), 1);
    let width = if is_pattern { 2 } else { 3 };
    entries.account.preview.set_edge_roles(width);
    let mut cells = Vec::new();
    let mut take = |line| {
        Line::words(&line, &mut cells);
        check_not_past(&line, entries.count() + 1, promised.unwrap_or(u64::MAX))?;
        if cells.len() != width {
            let wanted = if is_pattern { "a row and a column" } else { "a row, a column and a value" };
            return Err(line.error(format!("should hold {wanted}, as the banner says, and nothing else")));
        }
        entries.account.preview.show(&cells);
        let value = if is_pattern { 1.0 } else { numbers.read(&line, cells[2])? };
        entries.push(sites.id(&line, cells[0])?, sites.id(&line, cells[1])?, value)
    };
    lines.each(&mut take).await?;
    check_complete(lines, entries.count(), promised.unwrap_or(0))?;
    sites.finish(entries)
}
