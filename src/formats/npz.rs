//! .npz files: a zip archive of arrays, from `numpy.savez` or from `scipy.sparse.save_npz`.

use super::account::counted;
use super::cells::as_whole;
use super::entries::{Entries, Mirror, check_claim};
use super::npy::{self, Array, not_finite};
use super::{Format, Options, refused, unpack};
use crate::error::{Answer, Error, Result, quoted, refuse};
use crate::numeric::pace::{Progress, yield_if_due};

struct Arrays<'a>(Vec<(&'a str, Array<'a>)>);

impl<'a> Arrays<'a> {
    fn find(&self, name: &str) -> Option<&Array<'a>> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, array)| array)
    }

    /// A part of a sparse matrix, with its length.
    fn part(&self, name: &str) -> Result<(&Array<'a>, usize)> {
        let array = self.find(name).ok_or_else(inconsistent)?;
        Ok((array, array.count()?))
    }
}

fn inconsistent() -> Error {
    Error::new("the file", "holds a SciPy sparse matrix whose parts do not fit together; save it again")
}

pub async fn read(bytes: &[u8], options: &Options, progress: Progress<'_>) -> Result<Entries> {
    let archive = unpack::zip(bytes)?;
    let members = unpack::members(&archive)?;
    let mut files = Vec::new();
    for member in &members {
        if let Some(name) = member.name.strip_suffix(".npy") {
            files.push((name, member.unpack().await?));
        }
    }
    if files.is_empty() {
        return Err(refused::zip(&members.iter().map(|member| member.name.as_str()).collect::<Vec<&str>>()));
    }
    let arrays = files.iter().map(|(name, bytes)| Ok((*name, Array::of(bytes)?)));
    let arrays = Arrays(arrays.collect::<Result<_>>()?);
    if let (Some(layout), Some(_)) = (arrays.find("format"), arrays.find("shape")) {
        // It is bytes, or text with four bytes to a letter.
        let layout: String = layout.data.iter().filter(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect();
        return read_sparse(&arrays, &layout).await;
    }

    let (name, array) = &arrays.0[choose(&arrays, options)?];
    let mut entries = npy::read(array, options, progress).await?;
    entries.account.format = Format::Npz;
    entries.account.note(format!("It is the array {} of a .npz archive.", quoted(name)));
    if let Some((other, _)) = arrays.0.iter().find(|(other, _)| other != name).filter(|_| options.array.is_none()) {
        let others = counted(arrays.0.len() - 1, "other array");
        entries.account.guess(format!("The archive has {others}, such as {}, which is not used.", quoted(other)));
    }
    Ok(entries)
}

/// The place of the array that holds the matrix.
fn choose(arrays: &Arrays, options: &Options) -> Result<usize> {
    let Arrays(arrays) = arrays;
    if let Some(name) = &options.array {
        let place = arrays.iter().position(|(known, _)| known == name);
        return place.ok_or_else(|| Error::new("the file", format!("has no array {}", quoted(name))));
    }
    let fitting: Vec<usize> =
        (0..arrays.len()).filter(|&k| arrays[k].1.is_square() || arrays[k].1.may_be_edges()).collect();
    match fitting[..] {
        _ if arrays.len() == 1 => Ok(0),
        [] => refuse!("the file", "holds {} arrays, and none is a square matrix or a list of edges", arrays.len()),
        [only] if arrays[only].1.is_square() => Ok(only),
        _ => {
            let answer = |&k: &usize| Answer::new(&format!("Read {}", quoted(arrays[k].0)), arrays[k].0);
            let question = format!("the archive holds {} arrays, and does not say which is the matrix", arrays.len());
            Err(Error::question("array", question, fitting.iter().take(12).map(answer).collect()))
        }
    }
}

struct Sparse<'a> {
    data: &'a Array<'a>,
    entries: Entries,
}

impl Sparse<'_> {
    fn site(&self, indices: &Array, place: usize) -> Result<usize> {
        let site = as_whole(indices.item(place)).filter(|&site| site < self.entries.n as u64);
        site.map(|site| site as usize).ok_or_else(inconsistent)
    }

    fn push(&mut self, i: usize, j: usize, value: f64) -> Result<()> {
        if value.is_finite() { self.entries.push(i, j, value) } else { Err(not_finite(i, j)) }
    }

    /// CSR, or with `is_by_column` CSC.
    fn compressed(&mut self, arrays: &Arrays, is_by_column: bool) -> Result<()> {
        let (starts, start_count) = arrays.part("indptr")?;
        let (indices, count) = arrays.part("indices")?;
        let start = |line: usize| starts.item(line) as usize;
        let n = self.entries.n;
        let is_sound = start_count == n + 1 && start(0) == 0 && (0..n).all(|line| start(line) <= start(line + 1));
        if !is_sound || start(n) > count || count != self.data.count()? {
            return Err(inconsistent());
        }
        for line in 0..n {
            for place in start(line)..start(line + 1) {
                let other = self.site(indices, place)?;
                let (i, j) = if is_by_column { (other, line) } else { (line, other) };
                self.push(i, j, self.data.item(place))?;
            }
        }
        Ok(())
    }

    fn coordinates(&mut self, arrays: &Arrays) -> Result<()> {
        let (rows, count) = arrays.part("row")?;
        let (cols, col_count) = arrays.part("col")?;
        if count != col_count || count != self.data.count()? {
            return Err(inconsistent());
        }
        (0..count).try_for_each(|k| self.push(self.site(rows, k)?, self.site(cols, k)?, self.data.item(k)))
    }

    /// Each row of the data is a diagonal, and each of its columns is that column of the matrix.
    fn diagonals(&mut self, arrays: &Arrays) -> Result<()> {
        let (offsets, count) = arrays.part("offsets")?;
        self.data.count()?;
        let width = match self.data.shape[..] {
            [rows, width] if rows == count => width.min(self.entries.n),
            _ => return Err(inconsistent()),
        };
        for k in 0..count {
            for j in 0..width {
                let i = j as f64 - offsets.item(k);
                if (0.0..self.entries.n as f64).contains(&i) && self.data.at(k, j) != 0.0 {
                    self.push(i as usize, j, self.data.at(k, j))?;
                }
            }
        }
        Ok(())
    }
}

async fn read_sparse(arrays: &Arrays<'_>, layout: &str) -> Result<Entries> {
    let (shape, 2) = arrays.part("shape")? else { return Err(inconsistent()) };
    let (rows, cols) = (shape.item(0) as u64, shape.item(1) as u64);
    if rows != cols {
        refuse!("the file", "holds a sparse matrix of {rows} rows and {cols} columns; the matrix must be square");
    }
    let (data, count) = arrays.part("data")?;
    check_claim("the file", rows, count as u64)?;
    let entries = Entries::new(Format::Npz, "a sparse matrix from SciPy", Mirror::Literal);
    let mut sparse = Sparse { data, entries };
    sparse.entries.n = rows as usize;
    match layout {
        "csr" | "csc" => sparse.compressed(arrays, layout == "csc")?,
        "coo" => sparse.coordinates(arrays)?,
        "dia" => sparse.diagonals(arrays)?,
        _ => refuse!(
            "the file",
            "has SciPy's layout {}; convert it with scipy.sparse.save_npz(path, A.tocsr())",
            quoted(layout)
        ),
    }
    yield_if_due(20 * count).await;
    sparse.entries.preview_entries();
    Ok(sparse.entries)
}
