//! Formats that are recognised and not read. Each is refused by its name, with the way to convert it.

use crate::error::{Error, Result, quoted};

struct Refused {
    name: &'static str,
    remedy: &'static str,
}

impl Refused {
    fn error(&self) -> Error {
        Error::new("the file", format!("is {}, which is not read here; {}", self.name, self.remedy))
    }
}

const fn archive(name: &'static str) -> Refused {
    Refused { name, remedy: "unpack it, and open the file inside" }
}

const MATLAB: Refused =
    Refused { name: "a MATLAB file", remedy: "in MATLAB, convert it with writematrix(full(A), \"matrix.csv\")" };
const SPREADSHEET: Refused =
    Refused { name: "an Excel workbook or a like document", remedy: "convert it with File, Save As, CSV UTF-8" };
const JSON: Refused =
    Refused { name: "JSON", remedy: "in Python, load it as data and convert it with numpy.save(\"matrix.npy\", data)" };
const DIMOD_JSON: Refused = Refused {
    name: "a dimod model in JSON",
    remedy: "in Python, load it as data and convert it with \
             dimod.serialization.coo.dumps(dimod.BQM.from_serializable(data), vartype_header=True)",
};
const GRAPH_JSON: Refused = Refused {
    name: "a graph in JSON",
    remedy: "in Python, load it as data and convert it with \
             networkx.write_graphml(networkx.node_link_graph(data), \"graph.graphml\")",
};
const GEXF: Refused = Refused {
    name: "a GEXF graph",
    remedy: "convert it with networkx.write_weighted_edgelist(networkx.read_gexf(path), \"edges.txt\")",
};
const PICKLE: Refused =
    Refused { name: "a Python pickle", remedy: "load it in Python, and convert it with numpy.save(\"matrix.npy\", A)" };
const HDF5: Refused =
    Refused { name: "an HDF5 file", remedy: "convert it with numpy.save(\"matrix.npy\", h5py.File(path)[name])" };
const PARQUET: Refused =
    Refused { name: "a Parquet file", remedy: "convert it with pandas.read_parquet(path).to_csv(\"matrix.csv\")" };
const WEB_PAGE: Refused = Refused { name: "a web page", remedy: "download the raw file that it shows" };
const LFS: Refused = Refused { name: "a Git LFS pointer", remedy: "fetch the file itself with git lfs pull" };
const BIPARTITE: Refused = Refused {
    name: "a bipartite network from KONECT",
    remedy: "its two columns count different sites, so number the second after the first and delete the first line",
};
const BINARY: Refused =
    Refused { name: "binary data of an unknown kind", remedy: "save the matrix as CSV UTF-8, Matrix Market or .npy" };

const BYTE_SIGNATURES: [(&[u8], Refused); 14] = [
    (b"MATLAB 5.0 MAT", MATLAB),
    (b"MATLAB 7.3 MAT", MATLAB),
    (b"\xd0\xcf\x11\xe0", SPREADSHEET),
    (b"\x89HDF", HDF5),
    (b"PAR1\x15", PARQUET),
    (b"\x80\x02", PICKLE),
    (b"\x80\x03", PICKLE),
    (b"\x80\x04", PICKLE),
    (b"\x80\x05", PICKLE),
    (b"BZh91AY", archive("a bzip2 archive")),
    (b"\xfd7zXZ", archive("an xz archive")),
    (b"7z\xbc\xaf", archive("a 7-Zip archive")),
    (b"\x28\xb5\x2f\xfd", archive("a Zstandard archive")),
    (super::unpack::GZIP, archive("an archive inside an archive")),
];

/// In lower case, and without blanks.
const TEXT_SIGNATURES: [(&str, Refused); 3] =
    [("<!doctypehtml", WEB_PAGE), ("<html", WEB_PAGE), ("versionhttps://git-lfs", LFS)];

pub fn check_bytes(bytes: &[u8]) -> Result<()> {
    if bytes.get(257..).is_some_and(|rest| rest.starts_with(b"ustar")) && bytes.contains(&0) {
        return Err(archive("a tar archive").error());
    }
    BYTE_SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)).map_or(Ok(()), |(_, kind)| Err(kind.error()))
}

pub fn check_text(text: &str) -> Result<()> {
    let opening: String = text.chars().take(1000).filter(|character| !character.is_whitespace()).collect();
    let opening = opening.to_ascii_lowercase();
    let is_json = matches!(opening.as_bytes(), [b'{', b'"' | b'}', ..] | [b'[', b'[' | b'{' | b'"', ..]);
    let is_binary = 20 * opening.chars().filter(char::is_ascii_control).count() > opening.len().max(40);
    let kind = match TEXT_SIGNATURES.iter().find(|(start, _)| opening.starts_with(start)) {
        Some((_, kind)) => kind,
        _ if text.starts_with("% bip ") => &BIPARTITE,
        _ if is_json && text.contains("\"BinaryQuadraticModel\"") => &DIMOD_JSON,
        _ if is_json && text.contains("\"nodes\"") => &GRAPH_JSON,
        _ if is_json => &JSON,
        _ if is_binary => &BINARY,
        _ => return Ok(()),
    };
    Err(kind.error())
}

/// For XML with another root than GraphML's.
pub fn xml(root: &str) -> Error {
    match root {
        "gexf" => GEXF.error(),
        "html" => WEB_PAGE.error(),
        "Workbook" => SPREADSHEET.error(),
        _ => Error::new("the file", format!("is XML of the kind {}; save the graph as GraphML", quoted(root))),
    }
}

/// For a zip archive with these members, none of which is an array.
pub fn zip(names: &[&str]) -> Error {
    let is_document = names.iter().any(|name| ["[Content_Types].xml", "content.xml"].contains(name));
    if is_document { SPREADSHEET.error() } else { archive("a zip archive").error() }
}
