//! Results as files that `scipy.io.mmread` and `pandas.read_csv` read with no options.

use std::fmt::Write;

use crate::Result;
use crate::error::Typed;
use crate::model::limits::{MOST_FILE_ROWS, check_pairs};
use crate::numeric::pace::yield_if_due;
use crate::record::{Datum, Record};

/// Refuses a matrix whose file would pass about 256 MB.
pub fn check_file_rows(pairs: u64) -> Result<()> {
    check_pairs("n", pairs, MOST_FILE_ROWS, "a file that large is better made from the API's arrays")
}

/// A spreadsheet would run a cell that starts like a formula.
pub fn guarded(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<f64>().is_err();
    if is_formula { format!("'{text}") } else { text.into() }
}

/// Matrix Market, with the comment, for a matrix; otherwise CSV with a row for each site or point.
pub async fn record_file(record: &Record, comment: &str, site_names: Option<&[String]>) -> Result<String> {
    let [n, rows, cols, values] = ["n", "rows", "cols", "values"].map(|name| record.get(name));
    let (
        Some(Datum::Number(n)),
        Some(Datum::SiteNumbers(rows)),
        Some(Datum::SiteNumbers(cols)),
        Some(Datum::Numbers(values)),
    ) = (n, rows, cols, values)
    else {
        let is_by_site = record.0.iter().any(|(_, datum)| matches!(datum, Datum::Sites(_)));
        return Ok(if is_by_site { site_table(record, site_names).await } else { list_table(record) });
    };
    check_file_rows(values.len() as u64)?;
    // The coordinate form counts from 1 and stores the lower triangle.
    let mut text = format!("%%MatrixMarket matrix coordinate real symmetric\n% {comment}\n{n} {n} {}\n", values.len());
    for ((i, j), &value) in rows.iter().zip(cols).zip(values) {
        let _ = writeln!(text, "{} {} {}", j + 1, i + 1, Typed(value));
        yield_if_due(100).await;
    }
    Ok(text)
}

/// A column for each list over the sites, and for each verdict, so that no row is copied without it.
async fn site_table(record: &Record, site_names: Option<&[String]>) -> String {
    let is_column = |datum: &Datum| matches!(datum, Datum::Sites(_) | Datum::Word(_) | Datum::Flag(_));
    let columns: Vec<&(String, Datum)> = record.0.iter().filter(|(_, datum)| is_column(datum)).collect();
    let n =
        columns.iter().find_map(|(_, datum)| if let Datum::Sites(values) = datum { Some(values.len()) } else { None });
    let mut writer = csv::Writer::from_writer(Vec::new());
    let header = columns.iter().map(|(name, _)| name.as_str());
    let mut written = writer.write_record(["site"].into_iter().chain(header).chain(site_names.map(|_| "name")));
    for site in 0..n.unwrap_or(0) {
        let cells = columns.iter().map(|(_, datum)| match datum {
            Datum::Sites(values) => Typed(values[site]).to_string(),
            Datum::Word(word) => word.to_string(),
            _ => (*datum == Datum::Flag(true)).to_string(),
        });
        let name = site_names.map(|names| guarded(&names[site]));
        written = written.and(writer.write_record([site.to_string()].into_iter().chain(cells).chain(name)));
        yield_if_due(300).await;
    }
    assert!(written.is_ok(), "rows of equal length can be written to memory");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// A column for each list, as of a sweep's points. A shorter list, or a single value, leaves its other cells empty.
fn list_table(record: &Record) -> String {
    let number = |value: &f64| if value.is_nan() { String::new() } else { Typed(*value).to_string() };
    let cells = |datum: &Datum| match datum {
        Datum::Numbers(values) => values.iter().map(number).collect(),
        Datum::Texts(texts) => texts.iter().map(|text| guarded(text)).collect(),
        Datum::Number(value) => vec![number(value)],
        Datum::Flag(flag) => vec![flag.to_string()],
        Datum::Word(word) => vec![word.to_string()],
        _ => Vec::new(),
    };
    let columns: Vec<Vec<String>> = record.0.iter().map(|(_, datum)| cells(datum)).collect();
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut written = writer.write_record(record.0.iter().map(|(name, _)| name));
    for row in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
        written =
            written.and(writer.write_record(columns.iter().map(|column| column.get(row).map_or("", |cell| cell))));
    }
    assert!(written.is_ok(), "rows of equal length can be written to memory");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
