//! `readMatrix`: the one call that takes bytes instead of a model.

use crate::error::{Result, refuse};
use crate::formats::{self, Account, ColumnName, Format, Preview, Read, Shape, Symmetrise, TwoCells, read_matrix};
use crate::model::matrix::Matrix;
use crate::numeric::pace::Progress;
use crate::record::{IntoRecord, Record, record};
use crate::settings::{Form, Input, Parameters, Source, choice, flag, mixed, parameters};

parameters! {
    pub struct Options {
        /// true takes the mean of an asymmetric matrix and its transpose. "sum" adds the two directions of every pair.
        symmetrise: Option<Input> = mixed("boolean | \"sum\""),
        /// What plain text or an array holds.
        format: Shape = choice(),
        /// Whether an edge list's first line is a header.
        header: Option<bool> = flag(false).optional(),
        /// An edge list's two sites and perhaps its weight, by name or counted from 1: ["from", "to", 5] or "from,to,5".
        columns: Option<Input> = mixed("readonly (string | number)[] | string"),
        /// What a line of two cells is, among lines of three.
        two_cells: Option<Input> = mixed("\"field\" | \"edge\""),
        /// Whether a line such as "#ann bo 1" is a comment.
        comments: Option<bool> = flag(false).optional(),
        /// The name of the array to read from a .npz file.
        array: Option<Input> = mixed("string"),
        /// Reads 1,234 as a decimal.
        decimal_comma: bool = flag(false),
        /// Accepts names that differ only in case or a final full stop as different sites.
        distinct_names: bool = flag(false),
        /// Refuses a negative entry.
        as_variances: bool = flag(false),
    }
}

record! {
    pub struct Output {
        pub n: usize,
        /// Each is below its column.
        pub rows: Vec<u32>,
        pub cols: Vec<u32>,
        /// With their signs, and never scaled. Those of a QUBO are converted to spins.
        pub values: Vec<f64>,
        pub diagonal: Vec<f64>,
        /// One for each site, or none.
        pub labels: Vec<String>,
        pub format: Format,
        /// For a QUBO, what must be added to the energy of the spins to give its value.
        pub offset: Option<f64>,
        /// Whether the file plainly states an energy to be minimised, with its fields on the diagonal.
        pub is_instance: bool,
        /// What was read, and by which rule.
        pub notes: Vec<String>,
        /// Those of the notes that the file does not prove, and that a person should confirm.
        pub guesses: Vec<String>,
        pub preview: Preview,
    }
}

pub fn check(options: &Input) -> Result<formats::Options> {
    let mut form = Form::new("the options of readMatrix", Source::Object(options));
    let options = Options::read(&mut form);
    form.finish()?;
    Ok(formats::Options {
        symmetrise: match options.symmetrise {
            None | Some(Input::Flag(false)) => None,
            Some(Input::Flag(true)) => Some(Symmetrise::Mean),
            Some(Input::Text(word)) if word == "sum" => Some(Symmetrise::Sum),
            Some(other) => refuse!("symmetrise", "is {other}; give true, false or \"sum\""),
        },
        format: options.format,
        header: options.header,
        columns: options.columns.as_ref().map(columns).transpose()?,
        two_cells: match options.two_cells {
            None => None,
            Some(Input::Text(word)) if word == "field" => Some(TwoCells::Field),
            Some(Input::Text(word)) if word == "edge" => Some(TwoCells::Edge),
            Some(other) => refuse!("twoCells", "is {other}; give \"field\" or \"edge\""),
        },
        comments: options.comments,
        array: match options.array {
            None => None,
            Some(Input::Text(name)) => Some(name),
            Some(other) => refuse!("array", "is {other}; give the name of an array"),
        },
        decimal_comma: options.decimal_comma,
        distinct_names: options.distinct_names,
        as_variances: options.as_variances,
    })
}

fn columns(given: &Input) -> Result<Vec<ColumnName>> {
    let items: Vec<Input> = match given {
        Input::List(items) => items.clone(),
        Input::Column(list) if list.count() <= 3 => list.numbers().into_iter().map(Input::Number).collect(),
        Input::Text(text) => {
            let item =
                |name: &str| name.parse::<u32>().map_or_else(|_| Input::Text(name.into()), |k| Input::Number(k.into()));
            text.split(',').map(str::trim).map(item).collect()
        }
        _ => Vec::new(),
    };
    if !(2..=3).contains(&items.len()) {
        refuse!("columns", "is {given}; give two sites and perhaps a weight, such as [\"from\", \"to\", 5]");
    }
    let column = |item: Input| match item {
        Input::Text(name) => Ok(ColumnName::Header(name)),
        Input::Number(position) if position >= 1.0 && position.fract() == 0.0 => {
            Ok(ColumnName::Position(position as usize))
        }
        other => refuse!("columns", "holds {other}; give names, or whole numbers that count from 1"),
    };
    items.into_iter().map(column).collect()
}

pub async fn answer(bytes: &[u8], options: formats::Options, progress: Progress<'_>) -> Result<Record> {
    let Read { matrix, diagonal, labels, offset, account } = read_matrix(bytes, options, progress).await?;
    let Matrix { n, rows, cols, values } = matrix;
    let Account { format, notes, guesses, is_instance, preview } = account;
    let output =
        Output { n, rows, cols, values, diagonal, labels, format, offset, is_instance, notes, guesses, preview };
    Ok(output.into_record())
}
