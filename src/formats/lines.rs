//! Text as numbered lines, and a line as cells.

use std::borrow::Cow;

use crate::error::{Answer, Error, Result, quoted};
use crate::numeric::pace::{Progress, yield_if_due};

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

/// The lines that hold something: not empty, not separators alone, and not comments.
#[derive(Clone)]
pub struct Lines<'a> {
    pub rest: &'a str,
    /// The number of the last line passed.
    pub number: usize,
    length: usize,
    progress: Progress<'a>,
}

impl<'a> Lines<'a> {
    pub fn of(bytes: &'a [u8], progress: Progress<'a>) -> Result<Self> {
        let text = str::from_utf8(bytes).map_err(|error| {
            let number = 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
            Line { number, text: "" }
                .error("is not UTF-8 text; unpack the file if it is an archive, or save it as CSV UTF-8".into())
        })?;
        Ok(Self { rest: text.trim_start_matches('\u{feff}'), number: 0, length: text.len(), progress })
    }

    /// The next line, with a report of progress and a pause now and then.
    pub async fn read(&mut self) -> Option<Line<'a>> {
        let line = self.next()?;
        (self.progress)(0.9 * (1.0 - self.rest.len() as f64 / self.length as f64));
        yield_if_due(50 + 5 * line.text.len()).await;
        Some(line)
    }

    /// An error about a file that ends too soon.
    pub fn cut_short(&self, detail: String) -> Error {
        Line { number: self.number, text: "" }
            .error(format!("is the last, but {detail}; the file may be cut short, or hold something extra"))
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        while !self.rest.is_empty() {
            let end = self.rest.bytes().position(|byte| byte == b'\n' || byte == b'\r').unwrap_or(self.rest.len());
            let (text, rest) = self.rest.split_at(end);
            self.rest = &rest[if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) }..];
            self.number += 1;
            let first = text.bytes().find(|byte| !b" \t,;\"".contains(byte));
            let is_comment = text.trim_start().starts_with(['#', '%']);
            if first.is_some() && !is_comment {
                return Some(Line { number: self.number, text });
            }
        }
        None
    }
}

pub type Cells<'a> = Vec<Cow<'a, str>>;

impl<'a> Line<'a> {
    pub fn error(&self, detail: String) -> Error {
        Error::on_line(self.number, detail)
    }

    /// An error about a cell, which is not what was `wanted`.
    pub fn not_a(&self, cell: &str, wanted: &str) -> Error {
        let found = if cell.is_empty() { "an empty cell".into() } else { quoted(cell) };
        self.error(format!("has {found} where {wanted} should be"))
    }

    /// Splits at `separator`, where a space stands for any run of blanks. Quotes protect a cell, and
    /// empty cells at the end do not count.
    pub fn split(&self, separator: u8, cells: &mut Cells<'a>) {
        cells.clear();
        let is_separator = |byte: u8| byte == separator || (separator == b' ' && byte == b'\t');
        let mut rest = self.text;
        loop {
            rest =
                &rest[rest.bytes().take_while(|&byte| byte == b' ' || (byte == b'\t' && separator != b'\t')).count()..];
            let (may_quote, mut is_quoted) = (rest.starts_with('"'), false);
            let end = rest.bytes().position(|byte| {
                is_quoted ^= may_quote && byte == b'"';
                !is_quoted && is_separator(byte)
            });
            let cell = rest[..end.unwrap_or(rest.len())].trim();
            cells.push(match cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')) {
                Some(inner) if inner.contains('"') => inner.replace("\"\"", "\"").into(),
                inner => inner.map_or(cell, str::trim).into(),
            });
            let Some(end) = end else { break };
            rest = &rest[end + 1..];
        }
        while cells.last().is_some_and(|cell| cell.is_empty()) {
            cells.pop();
        }
    }
}

/// A cell's finite number, with either decimal mark.
pub fn number(cell: &str) -> Option<f64> {
    let respelt = || match cell {
        "TRUE" | "True" | "true" => Some(1.0),
        "FALSE" | "False" | "false" => Some(0.0),
        _ => cell.replace(',', ".").replace('−', "-").parse().ok(),
    };
    cell.parse::<f64>().ok().or_else(respelt).filter(|number| number.is_finite())
}

/// A cell's whole number, from 0 up to where f64 stops counting exactly.
pub fn whole(cell: &str) -> Option<u64> {
    cell.parse().ok().or_else(|| {
        number(cell).filter(|number| (0.0..9e15).contains(number) && number.fract() == 0.0).map(|number| number as u64)
    })
}

/// Reads the numbers of one file, which must agree on their decimal mark.
#[derive(Default)]
pub struct Numbers {
    /// Whether a comma is known to be the decimal mark, and not a separator of thousands.
    pub comma_is_decimal: bool,
    has_point: bool,
    first_comma: Option<(usize, String)>,
}

impl Numbers {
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
                "has {cell}, so the file mixes points and commas; use one decimal mark and no separators of thousands"
            )));
        }
        Ok(value)
    }

    pub fn finish(self, notes: &mut Vec<String>) -> Result<()> {
        let Some((line, cell)) = self.first_comma else { return Ok(()) };
        if !self.comma_is_decimal {
            let detail = format!(
                "is needed: {cell} on line {line} could be a decimal or a count of thousands; set it, or remove the commas"
            );
            const ANSWERS: &[Answer] = &[Answer::flag("Commas are decimal marks", true)];
            return Err(Error::new("decimalComma", detail).at_line(line).with_answers(ANSWERS));
        }
        notes.push("Commas in numbers are read as decimal marks.".into());
        Ok(())
    }
}
