//! Reading matrices from files as people save them.

use glasslab::formats::{Format, Options, Read, read_matrix, record_file};
use glasslab::record::IntoRecord;
use glasslab::{Disorder, Matrix, Result, finish};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::*;

fn read_with(bytes: impl AsRef<[u8]>, options: Options) -> Result<Read> {
    finish(read_matrix(bytes.as_ref(), options, &|_| ()))
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Read> {
    read_with(bytes, Options::default())
}

/// Every form below holds this matrix.
fn path() -> Matrix {
    Matrix::from_entries(4, [(0, 1, 1.5), (1, 2, -2.0), (2, 3, 0.25)])
}

const FORMS: [&str; 24] = [
    "%%MatrixMarket matrix coordinate real symmetric\n% note\n4 4 3\n2 1 1.5\n3 2 -2\n4 3 .25\n",
    "%%matrixmarket  MATRIX Coordinate Real General\n\n4 4 7\n1 2 1\n1 2 .5\n2 1 1.5\n2 3 -2\n3 2 -2e0\n 3  4  0.25\n4 3 0.25",
    "%%MatrixMarket matrix array real symmetric\n4 4\n0\n1.5\n0\n0\n0\n-2\n0\n0\n0.25\n0\n",
    "%%MatrixMarket matrix array real general\n4 4\n0 1.5 0 0\n1.5 0 -2 0\n0 -2 0 .25\n0 0 .25 0\n",
    "4 3\n1 2 1.5\n2 3 -2\n3 4 0.25\n",
    "# zero-based\n4 3 \n0 1 1.5\n1 2 -2\n3 2 0.25\n",
    "30\t200\t-2\n7\t30\t1.5\n200\t1000\t0.25\n30\t7\t1.5\n200\t30\t-2\n1000\t200.0\t0.25\n",
    "1 2 1\n1 2 0.5\n2 3 -2\n3 4 0.25\n",
    "1 2 1,5\n2 3 -2\n3 4 0,2\n3 4 0,05\n",
    "source,target,weight\n1,2,1.5\n2,3,-2\n3,4,0.25\n",
    "Weight;From;To\n1,5;1;2\n-2;2;3\n0,25;3;4\n",
    ",source,target,weight\n0,a,b,1.5\n1,b,c,-2\n2,c,d,0.25\n",
    "\"from\" \"to\" \"w\"\n\"1\" \"a a\" \"b\" 1.5\n\"2\" \"b\" \"c\" -2\n\"3\" \"c\" \"d\" 0.25\n",
    "Contacts, spring term\n\nwho,whom,hours\n\"Lee, A\",b,1.5\nb,c,−2\n,,\nc,d,0.25\n",
    "0 1.5 0 0\n1.5 0 -2 0\n0 -2 0 0.25\n0 0 0.25 0\n",
    "   0.0e+00   1.5e+00   0.0e+00   0.0e+00\n 1.5 0 -2 0\n 0 -2 0 0.25\n 0 0 0.25 0\n",
    ",0,1,2,3\n0,0,1.5,0,0\n1,1.5,0,-2,0\n2,0,-2,0,0.25\n3,0,0,0.25,0\n",
    "0,1,2,3\n0,1.5,0,0\n1.5,0,-2,0\n0,-2,0,0.25\n0,0,0.25,0\n",
    "id,5,7,8,9\n5,0,1.5,0,0\n7,1.5,0,-2,0\n8,0,-2,0,0.25\n9,0,0,0.25,0\n",
    "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",0,1.5,0,0\n\"2\",1.5,0,-2,0\n\"3\",0,-2,0,0.25\n\"4\",0,0,0.25,0\n",
    "\"V1\" \"V2\" \"V3\" \"V4\"\n\"1\" 0 1.5 0 0\n\"2\" 1.5 0 -2 0\n\"3\" 0 -2 0 0.25\n\"4\" 0 0 0.25 0\n",
    "a,b,c,d\n0,1.5,0,0\n1.5,0,-2,0\n0,-2,0,0.25\n0,0,0.25,0\n",
    "Table 1;;;;\n;;;;\n;a;b;c;d;\na;0;1,5;0;0;\nb;1,5;0;-2;0;\nc;0;-2;0;0,25;\nd;0;0;0,25;0;\n",
    "\t\t1\t2\t4\t5\n1\ta a\t0\t1.5\t0\t0\n2\tb\t1.5\t0\t-2\t0\n4\tc\t0\t-2\t0\t0.25\n5\td\t0\t0\t0.25\t0\n",
];

fn npy(header: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    [b"\x93NUMPY\x01\x00".as_slice(), &(header.len() as u16).to_le_bytes(), header.as_bytes()]
        .concat()
        .into_iter()
        .chain(data)
        .collect()
}

#[wasm_bindgen_test(unsupported = test)]
fn every_form_gives_the_same_matrix() {
    for form in FORMS {
        for text in [
            form.into(),
            format!("\u{feff}{}", form.replace('\n', "\r\n")),
            form.replace('\n', "\r"),
            form.replace('\n', "\n \n"),
        ] {
            assert_eq!(read(&text).map(|read| read.matrix), Ok(path()), "{text:?}");
        }
    }
    let dense = crate::naive::dense(&path()).concat();
    let little = npy(
        "{'descr': '<f8', 'fortran_order': False, 'shape': (4, 4), }",
        dense.iter().flat_map(|value| value.to_le_bytes()),
    );
    let big = npy(
        "{'descr': '>f4', 'fortran_order': True, 'shape': (4, 4), }",
        dense.iter().flat_map(|&value| (value as f32).to_be_bytes()),
    );
    assert_eq!([little, big].map(|bytes| read(bytes).unwrap().matrix), [path(), path()]);
    let signed = read(npy("{'descr': '|i1', 'fortran_order': False, 'shape': (2, 2), }", [7, 253, 253, 0])).unwrap();
    assert_eq!((signed.matrix.values, signed.diagonal), (vec![-3.0], vec![7.0, 0.0]));
}

#[wasm_bindgen_test(unsupported = test)]
fn sites_labels_and_notes() {
    assert_eq!(read(FORMS[6]).unwrap().labels, ["7", "30", "200", "1000"]);
    assert_eq!(read(FORMS[13]).unwrap().labels, ["Lee, A", "b", "c", "d"]);
    assert_eq!(read(FORMS[23]).unwrap().labels, ["a a", "b", "c", "d"]);
    assert_eq!(read("9 2\n1 2\n4 2\n").unwrap().matrix, Matrix::from_entries(9, [(0, 1, 1.0), (1, 3, 1.0)]));
    assert_eq!(
        read("%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n1 1\n3 1\n").unwrap().diagonal,
        [1.0, 0.0, 0.0]
    );
    for (text, words) in [
        (FORMS[7], "1 entries repeat"),
        (FORMS[13], "Line 1 is skipped as a title"),
        (FORMS[22], "decimal marks"),
        (FORMS[5], "count from 0"),
    ] {
        assert!(read(text).unwrap().notes.join(" ").contains(words), "{words}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn what_is_ambiguous_is_asked_and_an_option_settles_it() {
    let plain = Options::default();
    for (text, option, answer, values) in [
        ("0 1 2\n1 0 3\n2 3 0\n", "format", Options { format: Format::Table, ..plain }, vec![1.0, 2.0, 3.0]),
        ("1 2 5\n2 3 6\n3 4 7\n", "format", Options { format: Format::Edges, ..plain }, vec![5.0, 6.0, 7.0]),
        ("1 2 4\n2 1 4\n2 3 6\n3 4 2\n", "symmetrise", Options { symmetrise: true, ..plain }, vec![4.0, 3.0, 1.0]),
        (
            "%%MatrixMarket matrix coordinate integer general\n2 2 1\n1 2 5\n",
            "symmetrise",
            Options { symmetrise: true, ..plain },
            vec![2.5],
        ),
        ("1\t2\t1,500\n2\t3\t7\n", "decimalComma", Options { decimal_comma: true, ..plain }, vec![1.5, 7.0]),
        (
            "a,b,1\nb,A,2\nA,c,3\nc,d,4\n",
            "distinctNames",
            Options { distinct_names: true, ..plain },
            vec![1.0, 2.0, 3.0, 4.0],
        ),
        ("person,friend\na,b\nb,c\n", "header", Options { header: Some(true), ..plain }, vec![1.0; 2]),
        ("5 9\n1 2\n2 3\n", "header", Options { header: Some(false), ..plain }, vec![1.0; 3]),
    ] {
        assert_eq!(read(text).map(|_| ()).unwrap_err().field, option, "{text}");
        assert_eq!(read_with(text, answer).unwrap().matrix.values, values, "{text}");
    }
    assert!(read_with(FORMS[11], Options { as_variances: true, ..plain }).unwrap_err().detail.contains("(b, c) is -2"));
}

#[wasm_bindgen_test(unsupported = test)]
fn damage_is_reported_with_its_line() {
    const BANNER: &str = "%%MatrixMarket matrix coordinate real symmetric\n";
    for (text, line, words) in [
        (format!("{BANNER}4 4 3\n2 1 1\n"), 3, "only 1 of the header's 3"),
        (format!("{BANNER}4 4 1\n2 1 1\n3 1 1\n"), 4, "more than"),
        (format!("{BANNER}4 4 1\n5 1 1\n"), 3, "from 1 to 4"),
        (format!("{BANNER}4 5 1\n2 1 1\n"), 2, "square"),
        (format!("{BANNER}4 4 1000000000000\n"), 2, "past the limit"),
        (BANNER.replace("real", "complex"), 1, "\"complex\""),
        ("4 1000000000000\n1 2 1\n1 3 1\n".into(), 1, "past the limit"),
        ("4 3\n1 2 1\n2 3 1\n".into(), 3, "cut short"),
        ("1 2 1\n2 3 NaN\n3 4 1\n4 5 1\n5 6 1\n".into(), 2, "\"NaN\""),
        ("1 2 oops\n2 3 1\n3 4 1\n4 5 1\n5 6 1\n".into(), 1, "\"oops\""),
        ("1 2 1\n2 3\n3 4 1\n4 5 1\n5 6 1\n".into(), 2, "has 2 cells"),
        ("0 1 0 0\n1 0 1 0\n0 1 0 1\n".into(), 3, "3 rows and 4 columns"),
        ("0,1,0,0\n1,,1,0\n0,1,0,1\n0,0,1,0\n".into(), 2, "an empty cell"),
        (",a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0\nTotal,2,2,2\n".into(), 5, "4 rows"),
        ("from,to,weight\n1,2,\n2,3,\n".into(), 1, "names a column of weights"),
        (",b,a,c\na,1,0,1\nb,0,1,1\nc,1,1,0\n".into(), 1, "same order"),
    ] {
        let error = read(&text).map(|_| ()).unwrap_err();
        assert!(error.field == format!("line {line}") && error.detail.contains(words), "{text}: {error}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn what_is_exported_reads_back_equal() {
    let mut dice = dice(1);
    for profile in [3, 30, 80].into_iter().flat_map(|size| assorted(&mut dice, size)) {
        for matrix in [
            finish(profile.variances()).unwrap(),
            finish(model(&profile, 1e-20, 0.0).sample(Disorder::new(1, 0)).matrix()).unwrap(),
        ] {
            let back =
                read(finish(record_file(&matrix.clone().into_record(), "a comment", None)).unwrap()).unwrap().matrix;
            assert_eq!(crate::naive::dense(&back), crate::naive::dense(&matrix));
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn damaged_bytes_give_a_valid_matrix_or_an_error() {
    let array = npy("{'descr': '<i2', 'fortran_order': False, 'shape': (2, 2), }", [0, 0, 1, 0, 1, 0, 0, 0]);
    let (mut dice, mut accepted, alphabet) = (dice(2), 0, b"0123456789 \n\n\t,,;\".-eaw#%\xc3");
    for round in 0..40_000 {
        let mut bytes = FORMS.get(round % 25).map_or(array.clone(), |form| form.as_bytes().to_vec());
        for _ in 0..1 + dice.below(4) {
            let (at, byte) = (dice.below(bytes.len()), alphabet[dice.below(alphabet.len())]);
            match dice.below(4) {
                0 => bytes.truncate(at),
                1 => drop(bytes.drain(at..bytes.len().min(at + dice.below(20)))),
                _ => bytes.insert(at, byte),
            }
        }
        let format = [Format::Auto, Format::Auto, Format::Edges, Format::Table][dice.below(4)];
        let header = [None, None, Some(true), Some(false)][dice.below(4)];
        if let Ok(Read { matrix, diagonal, labels, .. }) =
            read_with(&bytes, Options { symmetrise: true, format, header, ..Options::default() })
        {
            assert!(matrix.n > 0 && diagonal.len() == matrix.n && [0, matrix.n].contains(&labels.len()));
            assert!(matrix.entries().all(|(i, j, value)| i < j && j < matrix.n && value.is_finite() && value != 0.0));
            accepted += 1;
        }
    }
    assert!(accepted > 1000);
}
