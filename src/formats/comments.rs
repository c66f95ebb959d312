//! Lines that start like a comment and look like data. None is dropped without a word.

use rustc_hash::FxHashSet;

use super::account::{Account, counted};
use super::cells::{Cells, are_numbers, is_number, split, split_into};
use super::lines::{Line, Lines};
use crate::error::{Answer, Error, Result, quoted};

/// What a line of data looks like.
pub struct DataLine<'a> {
    pub separator: u8,
    pub fits: &'a dyn Fn(&Cells) -> bool,
}

fn comments<'a>(lines: &Lines<'a>) -> impl Iterator<Item = Line<'a>> + use<'a> {
    // Most files have their comments at the top, so the search stops at the last mark.
    let last_mark = memchr::memrchr2(b'#', b'%', lines.text.as_bytes()).unwrap_or(0);
    let end = lines.text.as_ptr().addr() + last_mark;
    lines.raw().take_while(move |line| line.text.as_ptr().addr() <= end).filter(|line| line.comment().is_some())
}

/// In a file whose sites have names, whether a line such as `#ann bo 1` is data. It is, if a name like `#ann` also
/// stands where no comment could start. It is not, if `ann` is a site.
pub fn are_tags_names(lines: &Lines, data: &DataLine) -> Result<bool> {
    let first_data = lines.clone().next().map_or(usize::MAX, |line| line.number);
    let is_suspect = |line: &Line| line.starts_with_tag() && (data.fits)(&split(line.text, data.separator));
    let suspects: Vec<Line> = comments(lines).filter(is_suspect).collect();
    if suspects.is_empty() {
        return Ok(false);
    }
    let mut names = FxHashSet::default();
    let mut cells = Vec::new();
    for line in lines.clone().chain(suspects.iter().copied()) {
        split_into(line.text, data.separator, &mut cells);
        let is_tag = |cell: &str| Line { text: cell, ..line }.starts_with_tag();
        if cells.iter().skip(1).any(|cell| is_tag(cell)) {
            return Ok(true);
        }
        names.extend(cells.drain(..).take(2));
    }
    for line in suspects {
        let cells = split(line.text, data.separator);
        let is_heading = line.number < first_data && !cells.iter().any(|cell| is_number(cell));
        if !is_heading && !names.contains(&cells[0][1..]) {
            let question =
                format!("line {} could be a comment, or data about the site {}", line.number, quoted(&cells[0]));
            let answers = vec![Answer::new("It is a comment", true), Answer::new("It is data", false)];
            return Err(Error::question("comments", question, answers).at_line(line.number));
        }
    }
    Ok(false)
}

/// Notes the comments that look like data. One above all the data is likely to be a heading; any other is a guess.
pub fn note_dropped(lines: &Lines, data: &DataLine, account: &mut Account) {
    let looks_like_data = |line: &Line| {
        let cells = split(line.comment().unwrap_or_default(), data.separator);
        let is_kept = lines.has_tags && line.starts_with_tag();
        !is_kept && ((cells.len() > 1 && are_numbers(&cells)) || (data.fits)(&cells))
    };
    let dropped: Vec<usize> = comments(lines).filter(looks_like_data).map(|line| line.number).collect();
    let (Some(first), Some(&last)) = (dropped.first(), dropped.last()) else { return };
    let note = match dropped.len() - 1 {
        0 => format!("Line {first} looks like data, but is skipped as a comment."),
        more => format!("Line {first} and {} look like data, but are skipped as comments.", counted(more, "other")),
    };
    let is_heading = Lines::of(lines.text, &|_| ()).next().is_some_and(|line| line.number > last);
    if is_heading { account.note(note) } else { account.guess(note) }
}

/// The same, for a format that holds only numbers between blanks.
pub fn note_dropped_numbers(lines: &Lines, account: &mut Account) {
    note_dropped(lines, &DataLine { separator: super::cells::BLANKS, fits: &|_| false }, account);
}
