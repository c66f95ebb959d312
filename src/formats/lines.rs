//! Bytes as text, and text as numbered lines.

use std::borrow::Cow;

use super::cells::{SPREADSHEET_ERRORS, is_missing};
use crate::error::{Error, Result, quoted};
use crate::numeric::pace::{Progress, yield_if_due};

/// The bytes of text between two chances to pause.
const STRETCH: usize = 1 << 16;

/// UTF-8, or the UTF-16 that a byte-order mark announces. A damaged character becomes U+FFFD, which does no harm in a
/// comment. encoding_rs does the same in one call, but its tables of other encodings add 125 kB to the download.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<u16>>()).into()
    };
    match bytes {
        [0xff, 0xfe, text @ ..] => utf16(text, u16::from_le_bytes),
        [0xfe, 0xff, text @ ..] => utf16(text, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, text @ ..] | text => String::from_utf8_lossy(text),
    }
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub fn error(&self, detail: String) -> Error {
        Error::on_line(self.number, detail)
    }

    /// An error about a cell, which is not what was `wanted`.
    pub fn not_a(&self, cell: &str, wanted: &str) -> Error {
        not_a(self.number, cell, wanted)
    }

    /// What follows the `#` or `%` that starts it.
    pub fn comment(&self) -> Option<&'a str> {
        let text = self.text.trim_ascii_start();
        text.strip_prefix(['#', '%']).filter(|_| !SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error)))
    }

    /// Whether it starts as `#ann` does, which may be a name.
    pub fn starts_with_tag(&self) -> bool {
        self.comment().is_some_and(|rest| rest.starts_with(|first: char| first.is_alphanumeric() || first == '_'))
    }

    /// Its runs of anything but blanks.
    pub fn words(&self, words: &mut Vec<&'a str>) {
        words.clear();
        words.extend(self.text.split_ascii_whitespace());
    }
}

pub fn not_a(line: usize, cell: &str, wanted: &str) -> Error {
    let found = match cell {
        "" => "an empty cell".into(),
        _ if is_missing(cell) => "a missing value".into(),
        _ => quoted(cell),
    };
    Error::on_line(line, format!("has {found} where {wanted} should be"))
}

/// An error about a file that ends too soon.
pub fn cut_short(last_line: usize, detail: String) -> Error {
    Error::on_line(last_line, format!("is the last, but {detail}; the file may be cut short, or hold something extra"))
}

/// The lines that hold something: not empty, not separators alone, and not comments.
#[derive(Clone)]
pub struct Lines<'a> {
    /// The whole file.
    pub text: &'a str,
    rest: &'a str,
    /// The number of the last line passed.
    pub number: usize,
    /// Whether a line that starts as `#ann` does is data.
    pub has_tags: bool,
    progress: Progress<'a>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str, progress: Progress<'a>) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        Self { text, rest: text, number: 0, has_tags: false, progress }
    }

    /// The next line, whatever it holds.
    fn next_raw(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len());
        let (text, rest) = self.rest.split_at(end);
        self.rest = &rest[if rest.as_bytes().starts_with(b"\r\n") { 2 } else { rest.len().min(1) }..];
        self.number += 1;
        Some(Line { number: self.number, text })
    }

    /// Every line from the start of the file, with its comments and empty lines.
    pub fn raw(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        let mut lines = Self::of(self.text, self.progress);
        std::iter::from_fn(move || lines.next_raw())
    }

    /// The comments above the first line of data.
    pub fn opening_comments(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.raw().filter(|line| !line.text.trim_ascii().is_empty()).map_while(|line| line.comment())
    }

    /// The last line, unless it is a comment.
    pub fn final_line(&self) -> Option<&'a str> {
        let text = self.text.trim_ascii_end();
        let start = memchr::memrchr2(b'\n', b'\r', text.as_bytes()).map_or(0, |end| end + 1);
        Self::of(&text[start..], self.progress).next().map(|line| line.text)
    }

    /// Hands over each line that is left, with a report of progress and a pause now and then.
    pub async fn each(&mut self, take: &mut dyn FnMut(Line<'a>) -> Result<()>) -> Result<()> {
        while !self.rest.is_empty() {
            self.take_stretch(take)?;
            self.pause(self.text.len() - self.rest.len()).await;
        }
        Ok(())
    }

    fn take_stretch(&mut self, take: &mut dyn FnMut(Line<'a>) -> Result<()>) -> Result<()> {
        let left = self.rest.len().saturating_sub(STRETCH);
        while self.rest.len() > left
            && let Some(line) = self.next()
        {
            take(line)?;
        }
        Ok(())
    }

    /// Reports that the text is read as far as `position`, and accounts for one stretch of work.
    pub async fn pause(&self, position: usize) {
        (self.progress)(0.9 * position as f64 / self.text.len() as f64);
        yield_if_due(8 * STRETCH).await;
    }

    pub fn cut_short(&self, detail: String) -> Error {
        cut_short(self.number, detail)
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        loop {
            let line = self.next_raw()?;
            let is_data = match line.text.bytes().find(|byte| !matches!(byte, b' ' | b'\t' | b',' | b';' | b'"')) {
                None => false,
                Some(b'#' | b'%') => line.comment().is_none() || (self.has_tags && line.starts_with_tag()),
                // Text that is pasted from notes may keep its code fence.
                Some(b'`') => !line.text.starts_with("```"),
                Some(_) => true,
            };
            if is_data {
                return Some(line);
            }
        }
    }
}

/// Counts lines for a reader that goes by position.
pub struct LineCounter<'a> {
    text: &'a [u8],
    position: usize,
    number: usize,
}

impl<'a> LineCounter<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { text: text.as_bytes(), position: 0, number: 1 }
    }

    /// The line of a position that is no earlier than the last one asked for.
    pub fn at(&mut self, position: usize) -> usize {
        let end = position.clamp(self.position, self.text.len());
        let ends_line = |&k: &usize| self.text[k] == b'\n' || self.text.get(k + 1) != Some(&b'\n');
        let marks = memchr::memchr2_iter(b'\n', b'\r', &self.text[self.position..end]);
        self.number += marks.map(|k| k + self.position).filter(ends_line).count();
        self.position = end;
        self.number
    }
}
