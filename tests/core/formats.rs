//! Each format reads as itself, and damage to it is an error.

use glasslab::Matrix;
use glasslab::formats::{ColumnName, Format, Options, Read, Shape, Symmetrise};
use glasslab::numeric::random::Draws;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::file_writers::{floats, gzip, in_every_format, npy, zip};
use crate::files::{FORMS, read, read_with};
use crate::support::dice;

/// A path through all its sites, and other pairs by chance.
fn random_matrix(dice: &mut Draws, n: usize) -> Matrix {
    let mut matrix = Matrix::empty(n);
    for (i, j) in (0..n).flat_map(|i| (i + 1..n).map(move |j| (i, j))) {
        if j == i + 1 || dice.below(3) == 0 {
            let size = (1 + dice.below(1 << 20)) as f64 / 7.0 * 10f64.powi(dice.below(24) as i32 - 16);
            matrix.push(i, j, if dice.below(2) == 0 { size } else { -size });
        }
    }
    matrix
}

#[wasm_bindgen_test(unsupported = test)]
fn random_matrices_read_back_exactly_from_every_format() {
    let mut dice = dice(3);
    for n in (5..25).chain([60]) {
        let matrix = random_matrix(&mut dice, n);
        for (format, bytes) in in_every_format(&matrix) {
            let mut forms = vec![gzip(&bytes), bytes.clone()];
            if let Ok(text) = str::from_utf8(&bytes).map(|text| format!("\u{feff}{}", text.replace('\n', "\r\n"))) {
                forms.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
                forms.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
                forms.push(text.into_bytes());
            }
            for form in forms {
                let found = read(form).map(|read| (read.account.format, read.matrix));
                assert_eq!(found, Ok((format, matrix.clone())), "{}", String::from_utf8_lossy(&bytes));
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_qubo_has_the_same_value_in_spins() {
    let mut dice = dice(4);
    let n = 6;
    let terms: Vec<(usize, usize, f64)> =
        (0..n * n).map(|k| (k / n, k % n, dice.below(64) as f64 / 8.0 - 4.0)).collect();
    let body: String = terms.iter().map(|(i, j, value)| format!("{i} {j} {value}\n")).collect();
    for opening in ["# vartype=BINARY\n", "c a QUBO\np qubo 0 6 6 30\nc terms\n"] {
        let Read { matrix, diagonal, offset, account, .. } = read(format!("{opening}{body}")).unwrap();
        assert!(account.is_instance && account.notes.join(" ").contains("converted to spins"));
        for state in 0..1 << n {
            let x = |i: usize| f64::from(state >> i & 1);
            let s = |i: usize| 2.0 * x(i) - 1.0;
            let value: f64 = terms.iter().map(|&(i, j, q)| q * x(i) * x(j)).sum();
            let pairs: f64 = matrix.entries().map(|(i, j, coupling)| coupling * s(i) * s(j)).sum();
            let fields: f64 = (0..n).map(|i| diagonal[i] * s(i)).sum();
            assert_eq!(pairs + fields + offset.unwrap(), value);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn graphs_keep_their_isolated_sites_labels_and_weights() {
    let path = Matrix::from_entries(4, [(0, 1, 1.0), (1, 2, 1.0)]);
    for text in [
        "p edge 4 2\ne 1 2\ne 3 2\n",
        "p col 4 4\nn 1 7\ne 1 2\ne 2 1\nc between\ne 2 3\ne 2 3\n",
        "p edge 4 4\ne 1 2\ne 2 3\n",
        "p tw 4 2\n1 2\n2 3\n",
        "#make.py\n# GMT Sat Jan  2\n# \na #b\n#b c\nc\nd\n",
        "*Network x\n*Vertices 4\n1 \"a b\" 0.1 0.2\n*Arcs\n*Edges\n1 2\n2 3 c Blue\n",
    ] {
        assert_eq!(read(text).map(|read| read.matrix), Ok(path.clone()), "{text}");
    }

    let graphml = "<?xml version='1.0'?><graphml><key id='n' for='node' attr.name='name'/>\
        <key id='w' for='edge' attr.name='weight'><default>3</default></key><key id='l' for='edge' attr.name='length'/>\
        <graph edgedefault='directed'><node id='a'><data key='n'>R &amp; D</data></node><node id='b'/><node id='c'/>\
        <edge source='a' target='b'><data key='l'>7</data></edge>\
        <edge source='c' target='b'><data key='w'>2</data><data key='l'>8</data></edge></graph></graphml>";
    let graph = read(graphml).unwrap();
    assert_eq!(graph.labels, ["R & D", "b", "c"]);
    assert_eq!(graph.matrix.values, [3.0, 2.0]);
    let columns = Some(["source", "target", "length"].map(|name| ColumnName::Header(name.into())).to_vec());
    assert_eq!(read_with(graphml, Options { columns, ..Options::default() }).unwrap().matrix.values, [7.0, 8.0]);
    assert_eq!(read("(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n").unwrap().labels, ["(0, 0)", "(0, 1)", "(1, 1)"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn arrays_of_every_type_and_layout() {
    let square = |bytes: Vec<u8>| read(bytes).map(|read| (read.matrix.values, read.diagonal));
    assert_eq!(square(npy("|i1", "2, 2", [7, 253, 253, 0])), Ok((vec![-3.0], vec![7.0, 0.0])));
    let big_endian = [0.0f32, 1.5, 1.5, 2.0].into_iter().flat_map(f32::to_be_bytes);
    assert_eq!(square(npy(">f4", "2, 2", big_endian)), Ok((vec![1.5], vec![0.0, 2.0])));
    // The smallest half-precision number, -2, and the largest.
    let halves = [1u16, 0xc000, 0xc000, 0x7bff].into_iter().flat_map(u16::to_le_bytes);
    assert_eq!(square(npy("<f2", "2, 2", halves)), Ok((vec![-2.0], vec![0.5f64.powi(24), 65504.0])));
    let diagonals = zip(&[
        ("format.npy", npy("|S3", "", *b"dia")),
        ("shape.npy", floats("2,", &[3.0, 3.0])),
        ("offsets.npy", floats("2,", &[-1.0, 1.0])),
        ("data.npy", floats("2, 3", &[4.0, 5.0, 9.0, 9.0, 4.0, 5.0])),
    ]);
    assert_eq!(square(diagonals), Ok((vec![4.0, 5.0], vec![0.0; 3])));

    let two =
        zip(&[("A.npy", floats("2, 2", &[0.0, 1.0, 1.0, 0.0])), ("B.npy", floats("2, 2", &[0.0, 2.0, 2.0, 0.0]))]);
    assert_eq!(read(&two).unwrap_err().answers.len(), 2);
    assert_eq!(
        read_with(&two, Options { array: Some("B".into()), ..Options::default() }).unwrap().matrix.values,
        [2.0]
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn other_formats_are_refused_by_name() {
    for (bytes, name) in [
        (zip(&[("[Content_Types].xml", Vec::new())]), "Excel"),
        (zip(&[("graph.mtx", Vec::new())]), "zip archive"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1".to_vec(), "Excel"),
        (b"MATLAB 7.3 MAT-file".to_vec(), "MATLAB"),
        (b"[\n [0, 1],\n [1, 0]\n]".to_vec(), "JSON"),
        (b"<?xml version='1.0'?>\n<gexf></gexf>".to_vec(), "GEXF"),
        (b"\n<!DOCTYPE html>".to_vec(), "web page"),
        (gzip(&[&[0; 257][..], b"ustar"].concat()), "tar archive"),
        (gzip(&gzip(b"1 2")), "inside an archive"),
        (b"p cnf 3 1\n1 2 0\n".to_vec(), "cnf"),
    ] {
        let error = read(bytes).unwrap_err();
        assert!(error.detail.contains(name), "{name}: {error}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn an_archive_is_held_to_the_limit_whatever_it_claims() {
    let is_too_large = |bytes: &[u8]| read(bytes).unwrap_err().detail.contains("past the limit of 256 MB");
    // Only the last member's size is stated at the end, so this one has to be stopped as it unpacks.
    let members = gzip(&vec![b' '; 1 << 20]).repeat(1000);
    assert!(is_too_large(&members));
    // These are refused by what they state, and so before their damage is met.
    let stated = (300u32 << 20).to_le_bytes();
    assert!(is_too_large(&[b"\x1f\x8b".as_slice(), &[0; 1 << 19], &stated].concat()));
    let mut archive = zip(&[("J.npy", vec![0; 1000])]);
    let directory = archive.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    archive[directory + 24..directory + 28].copy_from_slice(&stated);
    assert!(is_too_large(&archive));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_file_that_states_its_end_is_refused_when_cut_short() {
    for (format, bytes) in in_every_format(&random_matrix(&mut dice(5), 7)) {
        let text = String::from_utf8_lossy(&bytes);
        let is_binary = matches!(format, Format::Npy | Format::Npz);
        let states_count = matches!(format, Format::Dimacs) || text.contains("\n7 7 ") || text.contains("% 7 7 ");
        let ends: Vec<usize> = match format {
            Format::Npy | Format::Npz => (6..bytes.len()).collect(),
            Format::Gml | Format::Graphml => (20..bytes.len() - 1).collect(),
            // A cut inside the last number leaves a sound file.
            _ if states_count => (40..text.trim_end().rfind('\n').unwrap())
                .filter(|&end| bytes[end] != b'\n' && bytes[end - 1] != b'\n')
                .collect(),
            _ => Vec::new(),
        };
        for end in ends {
            let error =
                read(&bytes[..end]).map(|read| read.account).expect_err(&text[..if is_binary { 0 } else { end }]);
            assert!(is_binary || error.line.is_some(), "{}: {error}", &text[..end]);
        }
        let packed = gzip(&bytes);
        assert!((2..packed.len()).step_by(7).all(|end| read(&packed[..end]).is_err()));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn damaged_bytes_give_a_valid_matrix_or_an_error() {
    let mut dice = dice(2);
    let mut files: Vec<Vec<u8>> =
        in_every_format(&random_matrix(&mut dice, 5)).into_iter().map(|file| file.1).collect();
    files.extend(FORMS.iter().map(|form| form.as_bytes().to_vec()));
    files.push(b"p qubo 0 3 1 2\n0 0 1\n0 1 2\n1 2 3\n".to_vec());
    files.push(b"#a\n# GMT \n#\n0 1 2\n1 2\n2\n".to_vec());
    let alphabet = b"0123456789 \n\n\t,,;\".-eawp#%(){}[]<>/\0\xc3";
    let mut accepted = 0;
    for round in 0..60_000 {
        let mut bytes = files[round % files.len()].clone();
        for _ in 0..1 + dice.below(4) {
            let at = dice.below(bytes.len());
            let byte = alphabet[dice.below(alphabet.len())];
            match dice.below(5) {
                0 => bytes.truncate(at),
                1 => drop(bytes.drain(at..bytes.len().min(at + dice.below(20)))),
                2 if at < bytes.len() => bytes[at] = byte,
                _ => bytes.insert(at, byte),
            }
        }
        let columns = (0..2 + dice.below(2)).map(|_| ColumnName::Position(1 + dice.below(4))).collect();
        let options = Options {
            symmetrise: Some(Symmetrise::Mean),
            format: [Shape::Auto, Shape::Auto, Shape::Edges, Shape::Table][dice.below(4)],
            header: [None, None, Some(true), Some(false)][dice.below(4)],
            columns: Some(columns).filter(|_| dice.below(8) == 0),
            ..Options::default()
        };
        let text = String::from_utf8_lossy(&bytes);
        match read_with(&bytes, options) {
            Ok(Read { matrix, diagonal, labels, .. }) => {
                assert!(matrix.n > 0 && diagonal.len() == matrix.n && [0, matrix.n].contains(&labels.len()), "{text}");
                assert!(
                    matrix.entries().all(|(i, j, value)| i < j && j < matrix.n && value.is_finite() && value != 0.0)
                );
                accepted += 1;
            }
            Err(error) => {
                let is_placed = error.line.is_some() || error.field == "the file" || error.question.is_some();
                assert!(is_placed && !error.detail.contains("NaN"), "{text}: {error}");
            }
        }
    }
    assert!(accepted > 1000);
}
