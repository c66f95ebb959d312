//! A matrix written in every format, by code that shares nothing with the readers.

use std::io::Write;

use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder};
use glasslab::Matrix;
use glasslab::formats::Format;

use crate::naive::dense;

pub fn npy(dtype: &str, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let order = if dtype.starts_with('>') { "True" } else { "False" };
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    let start = [b"\x93NUMPY\x01\x00".as_slice(), &(header.len() as u16).to_le_bytes(), header.as_bytes()];
    start.concat().into_iter().chain(data).collect()
}

pub fn floats(shape: &str, values: &[f64]) -> Vec<u8> {
    npy("<f8", shape, values.iter().flat_map(|value| value.to_le_bytes()))
}

fn integers(values: &[u32]) -> Vec<u8> {
    npy("<i4", &format!("{},", values.len()), values.iter().flat_map(|value| value.to_le_bytes()))
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, bytes) in members {
        let file = archive.new_file(*name).compression_method(rawzip::CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().unwrap();
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
        writer.write_all(bytes).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

/// A line for each pair. `{i}` and `{j}` count from 0, `{I}` and `{J}` from 1, `{k}` counts the lines, and `{w}` is
/// the value.
fn lines(matrix: &Matrix, form: &str) -> String {
    let line = |(k, (i, j, value)): (usize, (usize, usize, f64))| {
        let numbers = [("{i}", i), ("{j}", j), ("{I}", i + 1), ("{J}", j + 1), ("{k}", k)];
        let text = numbers.iter().fold(form.to_owned(), |text, (mark, number)| text.replace(mark, &number.to_string()));
        let fortran = format!("{value:.17e}").replace('e', "D");
        text.replace("{w}", &format!("{value:?}")).replace("{D}", &fortran) + "\n"
    };
    matrix.entries().enumerate().map(line).collect()
}

fn for_sites(matrix: &Matrix, text: impl Fn(usize) -> String) -> String {
    (0..matrix.n).map(text).collect()
}

/// With labels, and with empty cells where `is_shown` is false.
fn table(matrix: &Matrix, order: &[usize], is_shown: fn(usize, usize) -> bool) -> String {
    let values = dense(matrix);
    let cell = |i: usize, j: usize| if is_shown(i, j) { format!(",{:?}", values[i][j]) } else { ",".into() };
    let header: String = order.iter().map(|j| format!(",s{j}")).collect();
    header + &for_sites(matrix, |i| format!("\ns{i}{}", order.iter().map(|&j| cell(i, j)).collect::<String>()))
}

fn texts(matrix: &Matrix) -> Vec<(Format, String)> {
    let n = matrix.n;
    let m = matrix.values.len();
    let lines = |form: &str| lines(matrix, form);
    let market = "%%MatrixMarket matrix coordinate real";
    let gml_nodes = for_sites(matrix, |i| format!("node [ id {i} label \"[{i}]\" graphics [ w 3 ] ]\n"));
    let xml_nodes = for_sites(matrix, |i| format!("<node id='n&amp;{i}'/>\n"));
    let xml_edges = lines("<edge source='n&amp;{i}' target='n&amp;{j}'><data key='d'>{w}</data></edge>");
    let xml_key = "<key id='d' for='edge' attr.name='weight'/>";
    let in_order: Vec<usize> = (0..n).collect();
    let reversed: Vec<usize> = (0..n).rev().collect();
    vec![
        (Format::Market, format!("{market} symmetric\n{n} {n} {m}\n{}", lines("{J} {I} {D}"))),
        (Format::Market, format!("{market} general\n% {n} {n} {m}\n{}", lines("{I} {J} {w}"))),
        (Format::Market, format!("{market} symmetric\n{}", lines("{J} {I} {w}"))),
        (Format::Dimacs, format!("c a graph\np edge {n} {m}\n{}", lines("e {I} {J} {w}"))),
        (Format::Dimacs, format!("p sp {n} {}\n{}", 2 * m, lines("a {I} {J} {w}\na {J} {I} {w}"))),
        (Format::Dimod, format!("# vartype=SPIN\n{}", lines("{j} {i} {w}"))),
        (Format::Networkx, lines("{i} {j} {'note': 'a, b}', 'weight': np.float64({w})}")),
        (
            Format::Gml,
            format!("Creator \"x\"\ngraph\n[\n{gml_nodes}{}]\n", lines("edge [ source {i} target {j} value {w} ]")),
        ),
        (Format::Graphml, format!("<graphml>{xml_key}<graph>\n{xml_nodes}{xml_edges}</graph></graphml>")),
        (Format::Pajek, format!("*Vertices {n}\n*Edges\n{}", lines("{I} {J} {w}"))),
        (Format::Edges, format!("{n} {m}\n{}", lines("{I} {J}\t{w}"))),
        (Format::Edges, format!("{n}\n{}", lines("{i}\t{j} {w}"))),
        (Format::Edges, format!("{n} {n} {m}\n{}", lines("{J} {I} {w}"))),
        (Format::Edges, format!("J,i,j\n{}", lines("{w},{i},{j}"))),
        (Format::Edges, format!("# J i j\n{}", lines("{w} {i} {j}"))),
        (Format::Edges, format!("Source;Target;Type;Id;Weight;Label\n{}", lines("{i};{j};Undirected;{k};{w};"))),
        (Format::Edges, format!("\"V1\" \"V2\" \"V3\"\n{}", lines("\"{k}\" {I} {J} {w}"))),
        (Format::Table, table(matrix, &reversed, |_, _| true)),
        (Format::Table, table(matrix, &in_order, |i, j| i != j)),
        (Format::Table, table(matrix, &in_order, |i, j| i < j)),
        (Format::Table, table(matrix, &in_order, |i, j| i >= j)),
    ]
}

fn arrays(matrix: &Matrix) -> Vec<(Format, Vec<u8>)> {
    let n = matrix.n;
    let m = matrix.values.len();
    let square = floats(&format!("{n}, {n}"), &dense(matrix).concat());
    let edges: Vec<f64> = matrix.entries().flat_map(|(i, j, value)| [i as f64, j as f64, value]).collect();
    let starts: Vec<u32> = (0..=n as u32).map(|row| matrix.rows.partition_point(|&other| other < row) as u32).collect();
    let sparse = |layout: &str, parts: [(&str, Vec<u8>); 2]| {
        let common = [
            ("format.npy", npy("|S3", "", layout.bytes())),
            ("shape.npy", integers(&[n as u32; 2])),
            ("data.npy", floats(&format!("{m},"), &matrix.values)),
        ];
        (Format::Npz, zip(&[&common[..], &parts[..]].concat()))
    };
    let compressed = || [("indptr.npy", integers(&starts)), ("indices.npy", integers(&matrix.cols))];
    vec![
        (Format::Npz, zip(&[("J.npy", square.clone())])),
        (Format::Npy, square),
        (Format::Npy, floats(&format!("{m}, 3"), &edges)),
        sparse("csr", compressed()),
        sparse("csc", compressed()),
        sparse("coo", [("row.npy", integers(&matrix.rows)), ("col.npy", integers(&matrix.cols))]),
    ]
}

/// Every site of the matrix must have a pair, since some formats list no others.
pub fn in_every_format(matrix: &Matrix) -> Vec<(Format, Vec<u8>)> {
    texts(matrix).into_iter().map(|(format, text)| (format, text.into_bytes())).chain(arrays(matrix)).collect()
}
