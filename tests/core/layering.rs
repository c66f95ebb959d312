//! Which parts of the crate may use which. It reads the source, so it runs only natively.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// Each part may use those in the layers before its own, but none beside it. So the truth and the theory cannot
/// lean on each other, and their agreement means something.
const LAYERS: &[&[&str]] = &[
    &["error", "record"],
    &["numeric"],
    &["model", "lecture"],
    &["theory", "truth", "formats", "tasks"],
    &["algorithms", "figure"],
    &["proof", "settings"],
    &["experiments"],
    &["calls"],
    &["views"],
    &["link"],
    &["wasm"],
];
/// The layers would allow these, but whatever is tested against the truth must not see it.
const WALLS: &[(&str, &str)] = &[("algorithms", "truth"), ("proof", "truth")];
/// The parts that define what `lib.rs` exports.
const EXPORTS: &[(&str, &[&str])] = &[
    ("error", &["Error", "Result"]),
    ("numeric", &["Law", "finish"]),
    ("model", &["Disorder", "Matrix", "Model", "Preset", "Profile", "Shape"]),
    ("theory", &["solve"]),
    ("truth", &["Budget", "exact", "monte_carlo"]),
    ("algorithms", &["Iteration", "Method", "amp"]),
];

fn code(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    fs::read_to_string(path).unwrap().lines().filter(|line| !line.trim_start().starts_with("//")).collect()
}

/// The parts that `crate::a::b` and `crate::{A, B}` name.
fn parts_used(code: &str) -> BTreeSet<&str> {
    let names = code.split("crate::").skip(1).flat_map(|path| match path.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![path],
    });
    let names = names.map(|name| name.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap());
    names.map(|name| EXPORTS.iter().find(|(_, all)| all.contains(&name)).map_or(name, |(part, _)| part)).collect()
}

fn layer(part: &str) -> usize {
    LAYERS.iter().position(|layer| layer.contains(&part)).unwrap_or_else(|| panic!("{part} has no layer"))
}

#[test]
fn each_part_uses_only_those_below_it() {
    let mut breaches = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let path = entry.unwrap().path();
        let part = path.file_stem().unwrap().to_str().unwrap();
        if part == "lib" {
            continue;
        }
        for used in parts_used(&code(&path)).into_iter().filter(|&used| used != part) {
            if layer(used) >= layer(part) || WALLS.contains(&(part, used)) {
                breaches.push(format!("{part} uses {used}"));
            }
        }
    }
    assert!(breaches.is_empty(), "{breaches:?}");
}
