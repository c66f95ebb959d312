//! NumPy's .npy files: a square array, or a list of edges with one in each row.

use rustc_hash::FxHashMap;

use super::cells::as_whole;
use super::entries::{Entries, Mirror, check_claim};
use super::sites::sort_sites;
use super::{Format, Options, Shape};
use crate::error::{Error, Result, refuse, shortened, typed};
use crate::numeric::pace::{Progress, yield_if_due};

pub const MAGIC: &[u8] = b"\x93NUMPY";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Float,
    Signed,
    Unsigned,
    Other,
}

pub struct Array<'a> {
    pub shape: Vec<usize>,
    pub data: &'a [u8],
    dtype: String,
    kind: Kind,
    item_size: usize,
    is_big_endian: bool,
    is_by_column: bool,
}

/// The header, a Python dictionary, without its spaces; and the data after it.
fn split(bytes: &[u8]) -> Option<(String, &[u8])> {
    let rest = bytes.strip_prefix(MAGIC)?;
    let (length, rest) = rest.get(2..)?.split_at_checked(if rest[0] == 1 { 2 } else { 4 })?;
    let (header, data) = rest.split_at_checked(little_endian(length) as usize)?;
    Some((String::from_utf8_lossy(header).replace(' ', "").replace('"', "'"), data))
}

#[inline(always)]
fn little_endian(bytes: &[u8]) -> u64 {
    match bytes.try_into() {
        Ok(word) => u64::from_le_bytes(word),
        Err(_) => bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
    }
}

/// Moved into an f32, the bits of a half-precision number are too small by 2^112.
fn from_half(bits: u32) -> f64 {
    let size = f64::from(f32::from_bits((bits & 0x7fff) << 13)) * (1u128 << 112) as f64;
    let size = if bits & 0x7c00 == 0x7c00 { f64::NAN } else { size };
    if bits & 0x8000 == 0 { size } else { -size }
}

impl<'a> Array<'a> {
    pub fn of(bytes: &'a [u8]) -> Result<Self> {
        let damaged = || Error::new("the file", "holds a NumPy array whose header is damaged or cut short");
        let (header, data) = split(bytes).ok_or_else(damaged)?;
        let field = |start: &str, end: char| header.split_once(start).and_then(|(_, rest)| rest.split(end).next());
        // Python 2 wrote a long integer as 5L.
        let sides = field("'shape':(", ')').ok_or_else(damaged)?.split_terminator(',');
        let shape = sides.map(|side| side.trim_end_matches('L').parse().ok()).collect::<Option<Vec<usize>>>();
        let dtype = field("'descr':'", '\'').unwrap_or("structured");
        let (kind, item_size) = match dtype.as_bytes() {
            [_, b'f', size @ (b'2' | b'4' | b'8')] => (Kind::Float, size - b'0'),
            [_, b'i', size @ (b'1' | b'2' | b'4' | b'8')] => (Kind::Signed, size - b'0'),
            [_, b'u' | b'b', size @ (b'1' | b'2' | b'4' | b'8')] => (Kind::Unsigned, size - b'0'),
            _ => (Kind::Other, 1),
        };
        Ok(Self {
            shape: shape.ok_or_else(damaged)?,
            data,
            dtype: shortened(dtype),
            kind,
            item_size: item_size.into(),
            is_big_endian: dtype.starts_with('>'),
            is_by_column: header.contains("'fortran_order':True"),
        })
    }

    /// How many numbers it holds. It must hold numbers, and all of them.
    pub fn count(&self) -> Result<usize> {
        if self.kind == Kind::Other {
            refuse!("the file", "holds the type {}; save the array as floats, integers or booleans", self.dtype);
        }
        let needed = self.shape.iter().fold(self.item_size as u64, |size, &side| size.saturating_mul(side as u64));
        if self.data.len() as u64 != needed {
            refuse!(
                "the file",
                "has {} bytes of data, but its shape needs {needed}; it may be cut short",
                self.data.len()
            );
        }
        Ok(self.data.len() / self.item_size)
    }

    /// The number at a place in the order of storage.
    pub fn item(&self, place: usize) -> f64 {
        let spare_bits = 64 - 8 * self.item_size;
        let bits = little_endian(&self.data[place * self.item_size..][..self.item_size]);
        let bits = if self.is_big_endian { bits.swap_bytes() >> spare_bits } else { bits };
        match (self.kind, self.item_size) {
            (Kind::Float, 8) => f64::from_bits(bits),
            (Kind::Float, 4) => f32::from_bits(bits as u32).into(),
            (Kind::Float, _) => from_half(bits as u32),
            (Kind::Signed, _) => ((bits << spare_bits).cast_signed() >> spare_bits) as f64,
            _ => bits as f64,
        }
    }

    /// Of an array with two axes.
    pub fn at(&self, row: usize, col: usize) -> f64 {
        self.item(if self.is_by_column { col * self.shape[0] + row } else { row * self.shape[1] + col })
    }

    pub fn is_square(&self) -> bool {
        self.kind != Kind::Other && matches!(self.shape[..], [rows, cols] if rows == cols)
    }

    pub fn may_be_edges(&self) -> bool {
        self.kind != Kind::Other && matches!(self.shape[..], [rows, 2 | 3] if rows > 0)
    }
}

pub fn not_finite(row: usize, col: usize) -> Error {
    Error::new("the file", format!("has a missing or infinite value at [{row}, {col}]; give finite numbers"))
}

pub async fn read(array: &Array<'_>, options: &Options, progress: Progress<'_>) -> Result<Entries> {
    array.count()?;
    let is_table = array.is_square() && options.format != Shape::Edges;
    if !is_table && (!array.may_be_edges() || options.format == Shape::Table) {
        let shape = shortened(&array.shape.iter().map(usize::to_string).collect::<Vec<String>>().join(", "));
        refuse!(
            "the file",
            "holds an array of shape ({shape}), where a matrix is square and an edge list has two or three columns"
        );
    }
    let (rows, cols) = (array.shape[0], array.shape[1]);
    let title =
        format!("a NumPy array of type {}{}", array.dtype, if is_table { "" } else { ", with an edge in each row" });
    let mut entries =
        Entries::new(Format::Npy, &title, if is_table { Mirror::Literal } else { Mirror::ImpliedIfNoneIsGiven });
    let mut edges = EdgeRows::default();
    if is_table {
        check_claim("the file", rows as u64, 0)?;
        entries.n = rows;
    }
    let has_empty_diagonal = is_table && (0..rows).all(|i| array.at(i, i).is_nan());
    let step = (1 << 16) / cols + 1;
    for start in (0..rows).step_by(step) {
        for row in start..rows.min(start + step) {
            if is_table {
                table_row(array, row, has_empty_diagonal, &mut entries)?
            } else {
                edges.add(array, row, &mut entries)?
            }
        }
        progress(0.9 * start as f64 / rows as f64);
        yield_if_due(10 * step * cols).await;
    }
    if has_empty_diagonal {
        entries.account.note("The diagonal is empty, and counts as 0.".into());
    }
    if !is_table {
        sort_sites(&mut entries, &edges.ids);
    }
    entries.preview_entries();
    Ok(entries)
}

/// A row in the order of storage, which is a column of an array that is stored by columns.
fn table_row(array: &Array, row: usize, has_empty_diagonal: bool, entries: &mut Entries) -> Result<()> {
    for col in 0..entries.n {
        let value = array.item(row * entries.n + col);
        let (i, j) = if array.is_by_column { (col, row) } else { (row, col) };
        if value.is_finite() {
            if value != 0.0 {
                entries.push(i, j, value)?;
            }
        } else if i != j || !has_empty_diagonal {
            return Err(not_finite(i, j));
        }
    }
    Ok(())
}

/// The distinct ids in the first two columns.
#[derive(Default)]
struct EdgeRows {
    places: FxHashMap<u64, u32>,
    ids: Vec<f64>,
}

impl EdgeRows {
    fn add(&mut self, array: &Array, row: usize, entries: &mut Entries) -> Result<()> {
        if let Some(col) = (0..array.shape[1]).find(|&col| !array.at(row, col).is_finite()) {
            return Err(not_finite(row, col));
        }
        let weight = if array.shape[1] == 3 { array.at(row, 2) } else { 1.0 };
        entries.push(self.place(array, row, 0)?, self.place(array, row, 1)?, weight)
    }

    fn place(&mut self, array: &Array, row: usize, col: usize) -> Result<usize> {
        let value = array.at(row, col);
        let Some(id) = as_whole(value) else {
            refuse!(
                "the file",
                "is not square, and has {} at [{row}, {col}] where an edge's site should be",
                typed(value)
            );
        };
        let place = *self.places.entry(id).or_insert(self.ids.len() as u32) as usize;
        if place == self.ids.len() {
            check_claim("the file", place as u64 + 1, 0)?;
            self.ids.push(id as f64);
        }
        Ok(place)
    }
}
