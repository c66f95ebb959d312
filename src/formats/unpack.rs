//! gzip and zip. The limit on a file's size holds for what they unpack to.

use std::io::Read;

use flate2::bufread::{DeflateDecoder, MultiGzDecoder};
use rawzip::{CompressionMethod, ZipArchive, ZipSliceEntry};

use crate::error::{Error, Result, refuse};
use crate::model::limits::LARGEST_FILE;
use crate::numeric::pace::yield_if_due;

pub const GZIP: &[u8] = b"\x1f\x8b";
pub const ZIP: &[u8] = b"PK\x03\x04";

/// Deflate cannot pack tighter than this.
const BEST_RATIO: u64 = 1032;
const MOST_MEMBERS: usize = 1000;
const STRETCH: u64 = 1 << 18;

fn damaged<Cause>(_: Cause) -> Error {
    Error::new("the file", "is an archive that is damaged or cut short; fetch or pack it again")
}

fn too_large() -> Error {
    let limit = LARGEST_FILE >> 20;
    Error::new("the file", format!("unpacks past the limit of {limit} MB, or is damaged; use a smaller matrix"))
}

/// An archive may lie about its size, so this stops once it has more than `most` bytes.
async fn drain(source: &mut dyn Read, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        if bytes.try_reserve(STRETCH as usize).is_err() {
            refuse!("the file", "unpacks to more than this device has memory for; use a smaller matrix");
        }
        if source.take(STRETCH).read_to_end(&mut bytes).map_err(damaged)? == 0 {
            return Ok(bytes);
        } else if bytes.len() as u64 > most {
            return Err(too_large());
        }
        yield_if_due(4 * STRETCH as usize).await;
    }
}

pub async fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    // The last four bytes give the size, unless the file is cut short.
    let stated = bytes.last_chunk().map_or(0, |&size| u64::from(u32::from_le_bytes(size)));
    if stated > LARGEST_FILE as u64 && stated <= BEST_RATIO * bytes.len() as u64 {
        return Err(too_large());
    }
    drain(&mut MultiGzDecoder::new(bytes), LARGEST_FILE as u64).await
}

pub struct Member<'a> {
    pub name: String,
    size: u64,
    method: CompressionMethod,
    entry: ZipSliceEntry<'a>,
}

impl Member<'_> {
    pub async fn unpack(&self) -> Result<Vec<u8>> {
        let mut data = self.entry.data();
        let source: &mut dyn Read = match self.method {
            CompressionMethod::STORE => &mut data,
            CompressionMethod::DEFLATE => &mut DeflateDecoder::new(data),
            _ => refuse!("the file", "is packed by a rare method; save it with numpy.savez_compressed"),
        };
        drain(&mut self.entry.verifying_reader(source), self.size).await
    }
}

/// The files in a zip archive, still packed.
pub fn members<'a>(archive: &'a rawzip::ZipSliceArchive<&'a [u8]>) -> Result<Vec<Member<'a>>> {
    let mut members = Vec::new();
    let mut headers = archive.entries();
    while let Some(header) = headers.next_entry().map_err(damaged)? {
        if members.len() == MOST_MEMBERS {
            refuse!("the file", "is an archive of over {MOST_MEMBERS} files; save the matrix alone");
        }
        members.push(Member {
            name: String::from_utf8_lossy(header.file_path().as_ref()).into_owned(),
            size: header.uncompressed_size_hint(),
            method: header.compression_method(),
            entry: archive.get_entry(header.wayfinder()).map_err(damaged)?,
        });
    }
    if members.iter().fold(0, |total: u64, member| total.saturating_add(member.size)) > LARGEST_FILE as u64 {
        return Err(too_large());
    }
    Ok(members)
}

pub fn zip(bytes: &[u8]) -> Result<rawzip::ZipSliceArchive<&[u8]>> {
    ZipArchive::from_slice(bytes).map_err(damaged)
}
