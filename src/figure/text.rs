//! Labels with a little mathematics, and numbers as a reader wants them.
//!
//! Between dollar signs, short runs of letters are italic, and `_` and `^` lower or raise the next
//! character or `{group}`.

use serde::Serialize;

/// How much smaller a subscript or superscript is.
pub const SCRIPT_SIZE: f64 = 0.74;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Span {
    pub text: String,
    pub italic: bool,
    /// 1 for a superscript, -1 for a subscript, else 0.
    pub level: i8,
}

impl Span {
    /// How far above the baseline it sits, in font sizes.
    pub fn rise(&self) -> f64 {
        [-0.24, 0.0, 0.4][(self.level + 1) as usize]
    }

    /// Its size, in font sizes. The italic is a serif face, which looks smaller than the upright.
    pub fn size(&self) -> f64 {
        (if self.level == 0 { 1.0 } else { SCRIPT_SIZE }) * (if self.italic { 1.15 } else { 1.0 })
    }

    /// In font sizes, estimated from Helvetica's proportions so that layout needs no browser.
    pub fn width(&self) -> f64 {
        let of = |c: char| match c {
            '\u{202f}' => 0.2,
            ' ' | '.' | ',' | ':' | ';' | '\'' | '|' | 'i' | 'j' | 'l' | 't' | 'f' | 'I' | '/' => 0.28,
            '(' | ')' | 'r' | '-' => 0.34,
            'm' | 'w' | 'M' | 'W' => 0.85,
            'A'..='Z' => 0.7,
            _ => 0.56,
        };
        self.size() * self.text.chars().map(of).sum::<f64>()
    }
}

pub fn spans(markup: &str) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    let mut push = |text: &str, italic: bool, level: i8| match spans.last_mut() {
        Some(last) if (last.italic, last.level) == (italic, level) => last.text.push_str(text),
        _ if text.is_empty() => {}
        _ => spans.push(Span { text: text.into(), italic, level }),
    };
    for (index, part) in markup.split('$').enumerate() {
        if index % 2 == 0 {
            push(part, false, 0);
            continue;
        }
        let mut rest = part;
        let mut level = 0;
        let mut in_group = false;
        while let Some(first) = rest.chars().next() {
            let letters = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
            let length = if letters > 0 && (level == 0 || in_group) { letters } else { first.len_utf8() };
            match first {
                '_' | '^' => level = if first == '^' { 1 } else { -1 },
                '{' => in_group = true,
                '}' => (level, in_group) = (0, false),
                _ => {
                    // Three letters or more are a word, such as log or row.
                    push(&rest[..length], first.is_alphabetic() && length < 3, level);
                    level *= i8::from(in_group);
                }
            }
            rest = &rest[length..];
        }
    }
    spans
}

/// The label without typography, as in `q_i` and `x^(l+1)`.
pub fn plain(markup: &str) -> String {
    markup.replace('$', "").replace('{', "(").replace('}', ")").replace('−', "-").replace('\u{202f}', "")
}

/// In font sizes.
pub fn width(markup: &str) -> f64 {
    spans(markup).iter().map(Span::width).sum()
}

/// Lines no wider than `room` font sizes. They break at blanks, but never inside mathematics.
pub fn wrapped(markup: &str, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut is_in_maths = false;
    let breaks = |c: char| {
        is_in_maths ^= c == '$';
        c == ' ' && !is_in_maths
    };
    for word in markup.split(breaks) {
        match lines.last_mut() {
            Some(line) if width(line) + width(" ") + width(word) <= room => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    lines
}

/// A count, with thin spaces between thousands from 10 000 on.
pub fn count(value: usize) -> String {
    fixed(value as f64, 0)
}

/// A number with `decimals` places and a true minus sign.
pub fn fixed(value: f64, decimals: usize) -> String {
    let mut digits = format!("{:.decimals$}", value.abs());
    let whole = digits.find('.').unwrap_or(digits.len());
    if whole > 4 {
        (1..=(whole - 1) / 3).for_each(|group| digits.insert(whole - 3 * group, '\u{202f}'));
    }
    let is_negative = value < 0.0 && digits.bytes().any(|digit| (b'1'..=b'9').contains(&digit));
    if is_negative { format!("−{digits}") } else { digits }
}

/// A number to `digits` significant digits, as markup, with a power of ten if it is tiny or huge.
pub fn number(value: f64, digits: usize) -> String {
    shifted(value, 0, digits)
}

fn shifted(value: f64, shift: i32, digits: usize) -> String {
    if value == 0.0 || !value.is_finite() {
        return if value == 0.0 { "0" } else { "∞" }.into();
    }
    let scientific = format!("{value:.*e}", digits - 1);
    let (mantissa, power) = scientific.split_once('e').expect("a finite number has an exponent");
    let power = shift + power.parse::<i32>().expect("an exponent is an integer");
    if (-3..7).contains(&power) {
        return fixed(value, (digits as i32 - 1 - power).max(0) as usize);
    }
    let factor = if mantissa == "1" { String::new() } else { format!("{mantissa}×") };
    format!("{factor}$10^{{{power}}}$").replace('-', "−")
}

/// [`number`] for 10^`log`, which may lie beyond the range of f64.
pub fn from_log10(log: f64, digits: usize) -> String {
    // A whole power of ten is moved out, leaving a number that is still written with one.
    let moved = if log.abs() < 100.0 { 0.0 } else { log.round() - 50.0 };
    shifted(libm::exp10(log - moved), moved as i32, digits)
}
