//! Bytes to a matrix and back. Each format has a signature and a reader of its own, and plain delimited text comes
//! last. `docs/files.md` states the rules.

mod account;
mod cells;
mod comments;
mod dimacs;
mod entries;
mod gml;
mod graphml;
mod lines;
mod market;
mod network;
mod networkx;
mod npy;
mod npz;
mod options;
mod pajek;
mod plain;
mod qubo;
mod refused;
mod sites;
mod unpack;
mod write;

pub use account::{Account, Preview};
pub use options::{ColumnName, Options, Shape, Symmetrise, TwoCells};
pub use write::{check_file_rows, guarded, record_file};

use crate::error::{Answer, Error, Result, refuse, typed};
use crate::model::limits::LARGEST_FILE;
use crate::model::matrix::Matrix;
use crate::numeric::pace::Progress;
use crate::record::words;
use account::counted;
use entries::Entries;
use lines::Lines;

words! {
    #[derive(Default)]
    pub enum Format {
        Market = "market",
        Dimacs = "dimacs",
        Qbsolv = "qbsolv",
        Dimod = "dimod",
        Graphml = "graphml",
        Gml = "gml",
        Pajek = "pajek",
        Networkx = "networkx",
        Adjacency = "adjacency",
        Npy = "npy",
        Npz = "npz",
        #[default]
        Edges = "edges",
        Table = "table",
    }
}

#[derive(Clone, Debug, Default)]
pub struct Read {
    /// With its signs, in order of rows and then columns.
    pub matrix: Matrix,
    pub diagonal: Vec<f64>,
    /// One for each site, or none.
    pub labels: Vec<String>,
    /// The constant that a QUBO leaves over when it is written in spins.
    pub offset: Option<f64>,
    pub account: Account,
}

pub fn check_file_size(bytes: usize) -> Result<()> {
    if bytes > LARGEST_FILE {
        refuse!(
            "the file",
            "has {} MB, past the limit of {} MB; use fewer digits or a smaller matrix",
            bytes >> 20,
            LARGEST_FILE >> 20
        );
    }
    Ok(())
}

/// Recognises the format by its content.
///
/// ```
/// use glasslab::finish;
/// use glasslab::formats::{Options, read_matrix};
///
/// let file = b"source,target,weight\nann,bo,0.5\nbo,cy,-1\n";
/// let read = finish(read_matrix(file, Options::default(), &|_progress| ()))?;
/// assert_eq!(read.labels, ["ann", "bo", "cy"]);
/// assert_eq!(read.matrix.values, [0.5, -1.0]);
/// # Ok::<(), glasslab::Error>(())
/// ```
pub async fn read_matrix(bytes: &[u8], options: Options, progress: Progress<'_>) -> Result<Read> {
    check_file_size(bytes.len())?;
    let entries = if bytes.starts_with(unpack::GZIP) {
        let mut entries = read_bytes(&unpack::gzip(bytes).await?, &options, progress).await?;
        entries.account.note("The file is packed with gzip.".into());
        entries
    } else {
        read_bytes(bytes, &options, progress).await?
    };
    let is_qubo = entries.is_qubo;
    let mut read = entries.symmetric(options.symmetrise).await?;
    if is_qubo {
        qubo::into_spins(&mut read)?;
    }
    if options.as_variances {
        check_variances(&read)?;
    }

    let on_diagonal = read.diagonal.iter().filter(|&&value| value != 0.0).count();
    if on_diagonal > 0 {
        let fate =
            if options.as_variances { "dropped: a spin is not coupled to itself" } else { "kept apart from the pairs" };
        read.account.note(format!("The diagonal is not 0 at {}. It is {fate}.", counted(on_diagonal, "site")));
    }
    let pairs = counted(read.matrix.values.len(), "non-zero pair");
    read.account.note(format!("It has {} and {pairs}.", counted(read.matrix.n, "site")));
    Ok(read)
}

async fn read_bytes(bytes: &[u8], options: &Options, progress: Progress<'_>) -> Result<Entries> {
    if bytes.starts_with(npy::MAGIC) {
        return npy::read(&npy::Array::of(bytes)?, options, progress).await;
    } else if bytes.starts_with(unpack::ZIP) {
        return npz::read(bytes, options, progress).await;
    }
    refused::check_bytes(bytes)?;
    let text = lines::decode(bytes);
    refused::check_text(&text)?;
    let lines = Lines::of(&text, progress);
    if market::has_banner(&lines) {
        market::read(lines).await
    } else if graphml::is_xml(&lines) {
        graphml::read(lines, options).await
    } else if gml::has_graph(&lines) {
        gml::read(lines, options).await
    } else if pajek::has_vertices(&lines) {
        pajek::read(lines).await
    } else if qubo::has_vartype(&lines) {
        qubo::read_dimod(lines).await
    } else if qubo::has_problem_line(&lines) {
        qubo::read_qbsolv(lines).await
    } else if dimacs::has_signature(&lines) {
        dimacs::read(lines).await
    } else if networkx::has_time_stamp(&lines) {
        networkx::read_adjacency(lines, options).await
    } else if networkx::has_dictionaries(&lines) {
        networkx::read_edges(lines, options).await
    } else {
        plain::read(lines, options).await
    }
}

fn check_variances(read: &Read) -> Result<()> {
    let Some((i, j, value)) = read.matrix.entries().find(|&(_, _, value)| value < 0.0) else { return Ok(()) };
    let pair = entries::pair_name(&read.labels, i, j);
    let question = format!("the entry {pair} is {}, and a variance is never negative", typed(value));
    let detail = format!("cannot hold: {question}; load the file as couplings");
    Err(Error { detail, ..Error::question("asVariances", question, vec![Answer::new("Load as couplings", false)]) })
}
