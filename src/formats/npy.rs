//! NumPy's .npy files, for a square array of real numbers.

use super::entries::{Entries, Mirror, check_claim};
use crate::error::shortened;
use crate::error::{Error, Result, refuse};
use crate::numeric::pace::{Progress, yield_if_due};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// The header, a Python dictionary, without its spaces; and the data after it.
fn split(bytes: &[u8]) -> Option<(String, &[u8])> {
    let (length, rest) = bytes.get(8..)?.split_at_checked(if *bytes.get(6)? == 1 { 2 } else { 4 })?;
    let (header, data) = rest.split_at_checked(little_endian(length.iter()) as usize)?;
    Some((String::from_utf8_lossy(header).replace(' ', "").replace('"', "'"), data))
}

fn little_endian<'a>(bytes: impl DoubleEndedIterator<Item = &'a u8>) -> u64 {
    bytes.rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

pub async fn read(bytes: &[u8], progress: Progress<'_>) -> Result<Entries> {
    let damaged = || Error::new("the file", "starts like a .npy file, but its header is damaged or cut short");
    let (header, data) = split(bytes).ok_or_else(damaged)?;
    let field = |start: &str, end: char| header.split_once(start).and_then(|(_, rest)| rest.split(end).next());
    let (shape, dtype) =
        (field("'shape':(", ')').ok_or_else(damaged)?, field("'descr':'", '\'').unwrap_or("structured"));
    let (size, convert): (usize, fn(u64, usize) -> f64) = match dtype.get(1..).unwrap_or_default().as_bytes() {
        b"f8" => (8, |bits, _| f64::from_bits(bits)),
        b"f4" => (4, |bits, _| f32::from_bits(bits as u32).into()),
        [b'u' | b'b', size @ (b'1' | b'2' | b'4' | b'8')] => ((size - b'0').into(), |bits, _| bits as f64),
        [b'i', size @ (b'1' | b'2' | b'4' | b'8')] => {
            ((size - b'0').into(), |bits, size| ((bits << (64 - 8 * size)) as i64 >> (64 - 8 * size)) as f64)
        }
        _ => refuse!("the file", "holds the type {}; save the array as floats, integers or booleans", shortened(dtype)),
    };
    let sides: Vec<Option<u64>> = shape.split(',').map(|side| side.parse().ok()).collect();
    let n = match sides[..] {
        [Some(rows), Some(cols)] if rows == cols => rows,
        _ => refuse!("the file", "holds an array of shape ({}); the matrix must be square", shortened(shape)),
    };
    check_claim("the file", n, 0)?;
    if data.len() as u64 != n * n * size as u64 {
        refuse!(
            "the file",
            "has {} bytes of data, but its shape needs {}; it may be cut short",
            data.len(),
            n * n * size as u64
        );
    }

    let (mut entries, is_by_column) = (Entries::default(), header.contains("'fortran_order':True"));
    (entries.n, entries.mirror) = (n as usize, Mirror::Zero);
    entries.notes.push(format!("Read as a NumPy array of type {dtype}."));
    for (a, line) in data.chunks(entries.n * size).enumerate() {
        for (b, item) in line.chunks(size).enumerate() {
            let value = convert(
                if dtype.starts_with('>') { little_endian(item.iter().rev()) } else { little_endian(item.iter()) },
                size,
            );
            let (i, j) = if is_by_column { (b, a) } else { (a, b) };
            if !value.is_finite() {
                refuse!("the file", "has {value} at [{i}, {j}]; give finite numbers");
            }
            if value != 0.0 {
                entries.push(i, j, value)?;
            }
        }
        progress(0.9 * a as f64 / n as f64);
        yield_if_due(10 * entries.n).await;
    }
    Ok(entries)
}
