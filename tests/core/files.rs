//! Reading matrices from files as people save them.

use glasslab::formats::{ColumnName, Options, Read, Shape, Symmetrise, TwoCells, read_matrix, record_file};
use glasslab::record::IntoRecord;
use glasslab::{Disorder, Matrix, Result, finish};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::*;

pub fn read_with(bytes: impl AsRef<[u8]>, options: Options) -> Result<Read> {
    finish(read_matrix(bytes.as_ref(), options, &|_| ()))
}

pub fn read(bytes: impl AsRef<[u8]>) -> Result<Read> {
    read_with(bytes, Options::default())
}

/// Every form below holds this matrix.
fn path() -> Matrix {
    Matrix::from_entries(4, [(0, 1, 1.5), (1, 2, -2.0), (2, 3, 0.25)])
}

pub const FORMS: &[&str] = &[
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
    "0 1.5 0 0\n0 0 -2 0\n0 0 0 0.25\n0 0 0 0\n",
    "0\n1.5 0\n0 -2 0\n0 0 0.25 0\n",
    "0 1.5 0 0\n0 -2 0\n0 0.25\n0\n",
    "4\nNA 1.5 0 0\n1.5 NA -2 0\n0 -2 NA 0.25\n0 0 0.25 NA\n",
    "1\t2\t1.5\n2 3\t-2\n3\t4\t0.2\n3\t4\t0.05\n",
    "a b\t1.5\nb c\t-2\nc d\t0.25\nd d\t1\n",
    "1 0.5\n2 1\n3 1\n4 1\n1 2 1.5 # strong\n2 3 -2\n3 4 0.25\n",
    "4 3 0.0\n1 2 1.5\n2 3 -2\n3 4 0.25\n",
    "```\n#a #b 1.5\n#b c -2\nc d 0.25\n```\n",
    "(0, 0) (0, 1) 1.5\n(0, 1) (1, 1) -2\n(1, 1) (1, 0) 0.25\n",
    "id,source,target,year,J\n0,a,b,2001,1.5\n1,b,c,2003,-2\n2,c,d,2002,0.25\n",
    "source target\n1 2 1.5\n2 3 -2\n3 4 0.25\n",
    "a,é,1.5\ne\u{301},c,-2\nc,d,0.25\n",
    "My couplings\n4 4 3\n2 1 1.5\n3 2 -2\n4 3 0.25\n",
    "D,C,B,A,\n0,0,1.5,,a\n0,-2,,1.5,b\n0.25,,-2,0,c\n,0.25,0,0,d\n",
    ",a,b,c,d,remark\na,0,1.5,0,0,checked\nb,1.5,0,-2,0,\nc,0,-2,0,0.25,\nd,0,0,0.25,0,new\n",
];

#[wasm_bindgen_test(unsupported = test)]
fn every_form_gives_the_same_matrix() {
    for &form in FORMS {
        for text in [
            form.into(),
            format!("\u{feff}{}", form.replace('\n', "\r\n")),
            form.replace('\n', "\r"),
            form.replace('\n', "\n \n"),
        ] {
            assert_eq!(read(&text).map(|read| read.matrix), Ok(path()), "{text:?}");
        }
    }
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
        (FORMS[7], "1 repeat"),
        (FORMS[13], "Line 1 is skipped as a title"),
        (FORMS[22], "decimal marks"),
        (FORMS[5], "count from 0"),
    ] {
        assert!(read(text).unwrap().account.notes.join(" ").contains(words), "{words}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn what_is_ambiguous_is_asked_and_an_option_settles_it() {
    let plain = Options::default;
    let columns = |places: &[usize]| Some(places.iter().map(|&place| ColumnName::Position(place)).collect());
    let mean = || Options { symmetrise: Some(Symmetrise::Mean), ..plain() };
    let short_line = "1 2 5\n2 3\n3 4 6\n4 5 7\n";
    for (text, option, answer, values) in [
        ("0 1 2\n1 0 3\n2 3 0\n", "format", Options { format: Shape::Table, ..plain() }, vec![1.0, 2.0, 3.0]),
        ("1 2 5\n2 3 6\n3 4 7\n", "format", Options { format: Shape::Edges, ..plain() }, vec![5.0, 6.0, 7.0]),
        (",0,1\n0,0,1\n1,1,2\n", "format", Options { format: Shape::Edges, ..plain() }, vec![1.0, 1.0]),
        ("1 2 4\n2 1 4\n2 3 6\n3 4 2\n", "symmetrise", mean(), vec![4.0, 3.0, 1.0]),
        (
            "1 2 4\n2 1 4\n2 3 6\n3 4 2\n",
            "symmetrise",
            Options { symmetrise: Some(Symmetrise::Sum), ..plain() },
            vec![8.0, 6.0, 2.0],
        ),
        ("1\t2\t1,500\n2\t3\t7\n", "decimalComma", Options { decimal_comma: true, ..plain() }, vec![1.5, 7.0]),
        (
            "a,b,1\nb,A,2\nA,c,3\nc,d,4\n",
            "distinctNames",
            Options { distinct_names: true, ..plain() },
            vec![1.0, 2.0, 3.0, 4.0],
        ),
        ("ab,c,1\nc,ａｂ,2\n", "distinctNames", Options { distinct_names: true, ..plain() }, vec![1.0, 2.0]),
        ("person,friend\na,b\nb,c\n", "header", Options { header: Some(true), ..plain() }, vec![1.0; 2]),
        ("node1 node2\nnode2 node3\nnode3 node4\n", "header", Options { header: Some(false), ..plain() }, vec![1.0; 3]),
        ("5 9\n1 2\n2 3\n", "header", Options { header: Some(false), ..plain() }, vec![1.0; 3]),
        ("4 4 9\n1 2 5\n2 3 6\n3 4 7\n", "header", Options { header: Some(false), ..plain() }, vec![5.0, 6.0, 7.0]),
        (short_line, "twoCells", Options { two_cells: Some(TwoCells::Edge), ..plain() }, vec![5.0, 1.0, 6.0, 7.0]),
        (short_line, "twoCells", Options { two_cells: Some(TwoCells::Field), ..plain() }, vec![5.0, 6.0, 7.0]),
        ("#a b 1\nb c 2\nc d 3\n", "comments", Options { comments: Some(false), ..plain() }, vec![1.0, 2.0, 3.0]),
        (
            "from,to,x,y\n1,2,3,4\n2,3,5,6\n",
            "columns",
            Options { columns: columns(&[1, 2, 4]), ..plain() },
            vec![4.0, 6.0],
        ),
        ("0.5 1 2\n0.25 2 3\n", "columns", Options { columns: columns(&[2, 3, 1]), ..plain() }, vec![0.5, 0.25]),
        ("name,age\nann,30\nbo,41\n", "columns", Options { columns: columns(&[1, 2]), ..plain() }, vec![1.0; 2]),
    ] {
        let error = read(text).expect_err(text);
        assert!(error.field == option && error.question.is_some() && !error.answers.is_empty(), "{text}: {error}");
        assert_eq!(read_with(text, answer).map(|read| read.matrix.values), Ok(values), "{text}");
    }
    let triangle = "%%MatrixMarket matrix coordinate integer general\n2 2 1\n1 2 5\n";
    assert_eq!(read_with(triangle, mean()).unwrap().matrix.values, [2.5]);
    let negative = read_with(FORMS[11], Options { as_variances: true, ..plain() }).unwrap_err();
    assert!(negative.detail.contains("(b, c) is -2"));
}

#[wasm_bindgen_test(unsupported = test)]
fn what_the_file_does_not_prove_is_reported_as_a_guess() {
    for (text, words) in [
        ("Hello world", "No header names the columns"),
        ("name,age\nann,30\nbo,30\n", "does not name the sites"),
        ("from,to,hours\n1,2,3\n", "\"hours\" is taken for the weight"),
        ("from,to,year\n1,2,1999\n", "\"year\" is not taken"),
        ("1 2 1\n# 2 3 1\n3 4 1\n4 5 1\n5 1 1\n", "Line 2 looks like data"),
        ("a b 1\n#b c 1\nc a 1\n", "Line 2 looks like data"),
        ("0 1 {'cost': 2}\n", "\"cost\" is not taken"),
        ("graph [ node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 ] edge [ source 1 target 0 ] ]", "added up"),
    ] {
        let guesses = read(text).unwrap().account.guesses.join(" ");
        assert!(guesses.contains(words), "{text}: {guesses}");
    }
    for (text, is_instance) in [(FORMS[0], false), (FORMS[4], true), (FORMS[11], false), (FORMS[14], false)] {
        let account = read(text).unwrap().account;
        assert!(account.guesses.is_empty() && account.is_instance == is_instance, "{text}");
    }
    assert!(read("0.75").unwrap_err().detail.contains("a single number"));
    let preview = read("id,source,target,weight\n0,a,b,2\n").unwrap().account.preview;
    assert_eq!(preview.roles, ["unused", "site", "site", "weight"]);
    assert_eq!(preview.lines, ["0\ta\tb\t2"]);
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
        ("1 2 1\n2 3 NaN\n3 4 1\n4 5 1\n5 6 1\n".into(), 2, "a missing value"),
        ("1 2 oops\n2 3 1\n3 4 1\n4 5 1\n5 6 1\n".into(), 1, "\"oops\""),
        ("1 2 1\n2\n3 4 1\n4 5 1\n5 6 1\n".into(), 2, "has 1 cell "),
        ("1,2,1\n2,3,\n3,4,1\n4,5,1\n".into(), 2, "an empty cell"),
        ("from,to\n1,2\nfrom,to\n2,3\n".into(), 3, "repeats the header"),
        ("J,i\n0.5,0\n2,1\n3,1\n".into(), 1, "only one for the two sites"),
        ("J,i,j\n#DIV/0!,0,1\n1,1,2\n".into(), 2, "a missing value"),
        ("target,weight\n1,2\n2,3\n3,4\n".into(), 1, "only one for the two sites"),
        ("1 2 3\n2 3 4\n3 4 x\n4 5 1".into(), 3, "\"x\""),
        (",a,b,c,d\na,0,1,1,1\nb,1,0,1,1\nc,1,1,0,1\n".into(), 4, "3 rows"),
        (",1,2,1,1\n1,,x,1,1\n2,1,,1,1\n1,1,1,,1\n1,1,1,1,\n".into(), 2, "\"x\""),
        ("c no sizes\ne 1 2\ne 2 3\n".into(), 2, "p edge"),
        ("p edge 3 2\ne 1 2\ne 2 4\n".into(), 3, "from 1 to 3"),
        ("p qubo 0 3 1 2\n0 0 1\n0 1 1\n".into(), 3, "only 2 of the 3"),
        ("0 1 {'weight': 1}\n1 2 {'weight': nan}\n".into(), 2, "a missing value"),
        ("graph [\nnode [ id 1 ]\nedge [ source 1 ]\n]".into(), 3, "no target"),
        ("<graphml>\r\n<graph>\r\n</node>".into(), 3, "XML"),
        ("0 1 0 0\n1 0 1 0\n0 1 0 1\n".into(), 3, "3 rows and 4 columns"),
        ("0,1,0,0\n1,,1,0\n0,1,0,1\n0,0,1,0\n".into(), 2, "an empty cell"),
        (",a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0\nTotal,2,2,2\n".into(), 5, "4 rows"),
        ("from,to,weight\n1,2,\n2,3,\n".into(), 1, "names a column of weights"),
        (",b,a,a\na,1,0,1\nb,0,1,1\nc,1,1,0\n".into(), 1, "same order"),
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
