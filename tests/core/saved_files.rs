//! Small files in the forms that programs write. It reads a folder, so it runs only natively.

use std::fs;
use std::path::Path;

use glasslab::formats::{Options, Symmetrise};
use serde_json::Value;

use crate::files::read_with;

#[test]
fn each_saved_file_gives_its_matrix_or_is_refused_by_name() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/core/reference/saved");
    let expected: Vec<Value> = serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    for file in expected {
        let name = file["file"].as_str().unwrap();
        let bytes = fs::read(folder.join(name)).unwrap();
        let symmetrise = (file["options"]["symmetrise"] == "sum").then_some(Symmetrise::Sum);
        let mut result = read_with(&bytes, Options { symmetrise, ..Options::default() });
        if let Some(word) = file["refusalNames"].as_str() {
            assert!(result.unwrap_err().detail.contains(word), "{name}");
            continue;
        }
        if name == "pd_edges_default_header.csv" {
            assert_eq!(result.unwrap_err().field, "header");
            result = read_with(&bytes, Options { header: Some(true), ..Options::default() });
        }
        let read = result.unwrap_or_else(|error| panic!("{name}: {error}"));
        let values = &read.matrix.values;
        let found = [read.matrix.n as f64, values.len() as f64, values.iter().sum(), read.diagonal.iter().sum()];
        assert_eq!(found, ["n", "pairs", "sum", "diagonalSum"].map(|key| file[key].as_f64().unwrap()), "{name}");
    }
}
