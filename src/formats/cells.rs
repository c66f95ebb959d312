//! A line as cells, and a cell as a number.

use std::borrow::Cow;

use super::account::Account;
use super::lines::Line;
use crate::error::{Answer, Error, Result, shortened};

pub type Cells<'a> = Vec<Cow<'a, str>>;

/// As a separator, it stands for any run of blanks and tabs.
pub const BLANKS: u8 = b' ';

/// Splits at `separator`. Quotes protect a cell, and so do the brackets of a tuple. Empty cells at the end do not count.
pub fn split_into<'a>(text: &'a str, separator: u8, cells: &mut Cells<'a>) {
    cells.clear();
    let other_separator = if separator == BLANKS { b'\t' } else { separator };
    let is_separator = |byte: u8| byte == separator || byte == other_separator;
    let is_padding = |byte: u8| byte == b' ' || (byte == b'\t' && separator != b'\t');
    let bytes = text.as_bytes();
    let mut start = 0;
    while start < bytes.len() {
        if is_padding(bytes[start]) {
            start += 1;
            continue;
        }
        let mut end = start;
        match bytes[start] {
            b'"' | b'(' => end += protected_length(&bytes[start..], &is_separator),
            b'#' if separator == BLANKS && start > 0 && bytes.get(start + 1) == Some(&b' ') => break,
            _ => {
                while end < bytes.len() && !is_separator(bytes[end]) {
                    end += 1;
                }
            }
        }
        let is_bare = |byte: u8| byte.is_ascii_graphic() && byte != b'"';
        let cell = &text[start..end];
        cells.push(if end > start && is_bare(bytes[start]) && is_bare(bytes[end - 1]) {
            cell.into()
        } else {
            unquoted(cell)
        });
        start = end + 1;
    }
    while cells.last().is_some_and(|cell| cell.is_empty()) {
        cells.pop();
    }
}

pub fn split(text: &str, separator: u8) -> Cells<'_> {
    let mut cells = Vec::new();
    split_into(text, separator, &mut cells);
    cells
}

/// The length of a cell that starts with a quotation mark or a bracket.
fn protected_length(bytes: &[u8], is_separator: &dyn Fn(u8) -> bool) -> usize {
    const LONGEST_TUPLE: usize = 200;
    let is_quoted = bytes[0] == b'"';
    let is_tuple = !is_quoted && bytes.iter().take(LONGEST_TUPLE).any(|&byte| byte == b')');
    let mut depth = 0;
    let end = bytes.iter().position(|&byte| {
        match byte {
            b'"' if is_quoted => depth = 1 - depth,
            b'(' if is_tuple => depth += 1,
            b')' if is_tuple => depth -= 1,
            _ => {}
        }
        depth <= 0 && is_separator(byte)
    });
    end.unwrap_or(bytes.len())
}

fn unquoted(cell: &str) -> Cow<'_, str> {
    let cell = cell.trim();
    match cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')) {
        Some(inner) if inner.contains('"') => inner.replace("\"\"", "\"").into(),
        inner => inner.map_or(cell, str::trim).into(),
    }
}

/// What a spreadsheet saves for a formula that failed.
pub const SPREADSHEET_ERRORS: [&str; 7] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

pub fn is_missing(cell: &str) -> bool {
    matches!(cell, "" | "NA" | "N/A" | "NaN" | "nan" | "-nan" | "NAN" | "null") || SPREADSHEET_ERRORS.contains(&cell)
}

/// A cell's finite number, with either decimal mark, and perhaps with Fortran's exponent, as in 1.5D+00.
pub fn number(cell: &str) -> Option<f64> {
    cell.parse::<f64>().ok().or_else(|| respelt_number(cell)).filter(|number| number.is_finite())
}

fn respelt_number(cell: &str) -> Option<f64> {
    let is_fortran = cell.contains('.');
    let plain = |character: char| match character {
        ',' => '.',
        '−' => '-',
        'D' | 'd' if is_fortran => 'e',
        other => other,
    };
    match cell {
        "TRUE" | "True" | "true" => Some(1.0),
        "FALSE" | "False" | "false" => Some(0.0),
        _ => cell.chars().map(plain).collect::<String>().parse().ok(),
    }
}

pub fn is_number(cell: &str) -> bool {
    number(cell).is_some()
}

pub fn are_numbers(cells: &[Cow<str>]) -> bool {
    cells.iter().all(|cell| is_number(cell))
}

/// A cell's whole number, from 0 up to where f64 stops counting exactly.
pub fn whole(cell: &str) -> Option<u64> {
    cell.parse().ok().or_else(|| number(cell).and_then(as_whole))
}

pub fn as_whole(number: f64) -> Option<u64> {
    ((0.0..9e15).contains(&number) && number.fract() == 0.0).then_some(number as u64)
}

/// Whether the cells count up from 0 or 1.
pub fn count_up<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    (0..=1).any(|first| cells.clone().zip(first..).all(|(cell, k)| whole(cell) == Some(k)))
}

/// Reads the numbers of one file, which must agree on their decimal mark.
#[derive(Default)]
pub struct Numbers {
    /// Whether a comma is known to be the decimal mark, and not a separator of thousands.
    comma_is_decimal: bool,
    has_point: bool,
    first_comma: Option<(usize, String)>,
}

impl Numbers {
    pub fn new(comma_is_decimal: bool) -> Self {
        Self { comma_is_decimal, ..Self::default() }
    }

    pub fn read(&mut self, line: &Line, cell: &str) -> Result<f64> {
        let value = number(cell).ok_or_else(|| line.not_a(cell, "a finite number"))?;
        match cell.bytes().position(|byte| byte == b'.' || byte == b',') {
            Some(mark) if cell.as_bytes()[mark] == b',' => {
                let before = cell[..mark].trim_start_matches(['-', '−']);
                self.comma_is_decimal |=
                    cell.len() - mark != 4 || !(1..=3).contains(&before.len()) || before.starts_with('0');
                self.first_comma.get_or_insert_with(|| (line.number, cell.into()));
            }
            Some(_) => self.has_point = true,
            None => {}
        }
        if self.has_point && self.first_comma.is_some() {
            return Err(line.error(format!(
                "has {}, so the file mixes points and commas; use one decimal mark and no separators of thousands",
                shortened(cell)
            )));
        }
        Ok(value)
    }

    pub fn finish(self, account: &mut Account) -> Result<()> {
        let Some((line, cell)) = self.first_comma else { return Ok(()) };
        if !self.comma_is_decimal {
            let question = format!(
                "{cell} on line {line} could be a decimal or a count of thousands, whose commas would have to be removed"
            );
            let answers = vec![Answer::new("Commas are decimal marks", true)];
            return Err(Error::question("decimalComma", question, answers).at_line(line));
        }
        account.note("Commas in numbers are read as decimal marks.".into());
        Ok(())
    }
}
