//! Where an edge list's body starts, and which of its columns hold the sites and the weight.

use super::headers::{is_counted_from_zero, named_header, names_no_weight, sites_among, weight_among};
use super::layout::{Layout, Row};
use crate::error::{Answer, Error, Result, quoted, refuse};
use crate::formats::account::{Account, Role};
use crate::formats::cells::{BLANKS, count_up, is_number, split, whole};
use crate::formats::lines::Line;
use crate::formats::options::{ColumnName, Options};

pub struct Columns {
    /// The place in the sample of the first edge.
    pub start: usize,
    /// The place in the sample of the header.
    pub header: Option<usize>,
    /// For each column, and empty where it has none.
    pub names: Vec<String>,
    pub sites: [usize; 2],
    pub weight: Option<usize>,
    /// Whether the header or the user says which columns are the sites.
    pub are_named: bool,
}

pub fn header_or_edge(question: String, line: usize) -> Error {
    let answers = vec![Answer::new("It is a header", true), Answer::new("It is an edge", false)];
    Error::question("header", question, answers).at_line(line)
}

/// The value of the option `columns` for these columns, which count from 0.
pub fn spelt(columns: &[usize]) -> String {
    columns.iter().map(|column| (column + 1).to_string()).collect::<Vec<String>>().join(",")
}

/// The names of the columns, before it is known what each holds.
struct Heading {
    place: Option<usize>,
    names: Vec<String>,
    /// Whether pandas or R has put a column of row names first.
    has_row_names: bool,
}

impl Heading {
    fn of(layout: &Layout, options: &Options) -> Self {
        let Layout { sample, width, margin, .. } = layout;
        let wanted = options.columns.iter().flatten().find(|column| matches!(column, ColumnName::Header(_)));
        let by_user =
            wanted.and_then(|name| sample.iter().position(|row| row.cells.iter().any(|cell| name.matches(0, cell))));
        let first_full = sample.iter().position(|row| row.cells.len() == *width).unwrap_or(0);
        let by_pandas = Some(first_full).filter(|&k| sample[k].cell(*margin).is_empty());
        let by_r = first_full.checked_sub(1).filter(|&k| {
            let is_quoted = |row: &Row| row.line.text.starts_with('"');
            let is_from_r = is_quoted(&sample[k]) && is_quoted(&sample[k + 1]) || sample[k].cell(0) == "V1";
            is_from_r && sample[k].cells.len() + 1 == *width && *width > 2
        });
        let place =
            by_user.or_else(|| named_header(layout)).or(by_pandas).or(by_r).filter(|_| options.header != Some(false));
        let Some(k) = place else {
            // numpy.savetxt writes its header as a comment.
            let comment = layout.lines.opening_comments().last().map(|text| split(text, layout.separator));
            let names = comment.filter(|cells| cells.len() == *width && sites_among(cells).is_some());
            return Self {
                place,
                names: names.iter().flatten().map(|name| name.to_string()).collect(),
                has_row_names: false,
            };
        };

        let mut names: Vec<String> = sample[k].cells.iter().map(|name| name.to_string()).collect();
        let body = &sample[k + 1..];
        // R leaves out the name of its row names. They are distinct, which tells them from a weight without a name.
        if names.len() + 1 == *width {
            let is_distinct = (0..body.len()).all(|a| (0..a).all(|b| body[a].cell(*margin) != body[b].cell(*margin)));
            let is_weight = |row: &Row| is_number(row.cell(width - 1)) && whole(row.cell(width - 1)).is_none();
            let is_shifted = is_distinct && (names.len() > 2 || !body.iter().any(is_weight));
            names.insert(if is_shifted { 0 } else { names.len() }, String::new());
        }
        let has_row_names = names.get(*margin).is_some_and(String::is_empty);
        Self { place, names, has_row_names }
    }
}

pub fn find(layout: &Layout, options: &Options, account: &mut Account) -> Result<Columns> {
    let Heading { place, mut names, has_row_names } = Heading::of(layout, options);
    names.resize(names.len().max(layout.width), String::new());
    let first = layout.margin + usize::from(has_row_names);
    let named_sites = sites_among(&names.iter().map(Into::into).collect());
    if names.len() < first + 2 {
        return Err(layout.sample[0].line.error("has one column, where an edge list has two sites".into()));
    }
    let mut columns = Columns {
        start: place.map_or(0, |k| k + 1),
        header: place,
        sites: named_sites.unwrap_or([first, first + 1]),
        weight: None,
        are_named: named_sites.is_some() || options.columns.is_some(),
        names,
    };
    match &options.columns {
        Some(chosen) => columns.choose(chosen)?,
        None => columns.weight = columns.find_weight(layout, first, account)?,
    }
    if place.is_none() {
        columns.find_start(layout, options, account)?;
    }
    if let Some(row) = columns.header.map(|k| &layout.sample[k]) {
        let note = format!("Line {} is the header.", row.line.number);
        match columns.are_named || options.header.is_some() {
            true => account.note(note),
            false => account.guess(format!("{note} It does not name the sites, so their columns are a guess.")),
        }
        if row.cells.len() < layout.width
            && has_row_names
            && options.columns.is_none()
            && !row.line.text.starts_with('"')
        {
            account.guess("The header is one name short, so the first column is taken for row names.".into());
        }
    }
    columns.describe(account);
    Ok(columns)
}

impl Columns {
    /// A line of sizes leaves no room for a header.
    pub fn below_sizes(layout: &Layout, place: usize, options: &Options, account: &mut Account) -> Result<Self> {
        let mut columns = Self {
            start: place + 1,
            header: None,
            names: vec![String::new(); layout.width],
            sites: [0, 1],
            weight: (layout.width == 3).then_some(2),
            are_named: true,
        };
        if let Some(chosen) = &options.columns {
            columns.choose(chosen)?;
        }
        columns.describe(account);
        Ok(columns)
    }

    fn names(&self) -> Vec<&str> {
        self.names.iter().map(String::as_str).collect()
    }

    fn title(&self, column: usize) -> String {
        match self.names[column].as_str() {
            "" => format!("Column {}", column + 1),
            name => format!("The column {}", quoted(name)),
        }
    }

    fn choose(&mut self, chosen: &[ColumnName]) -> Result<()> {
        let places = chosen.iter().map(|column| column.find(&self.names())).collect::<Result<Vec<usize>>>()?;
        (self.sites, self.weight) = match places[..] {
            [i, j] if i != j => ([i, j], None),
            [i, j, weight] if i != j && weight != i && weight != j => ([i, j], Some(weight)),
            _ => refuse!("the file", "needs two different columns for its sites, and perhaps a third for its weights"),
        };
        Ok(())
    }

    fn find_weight(&self, layout: &Layout, first: usize, account: &mut Account) -> Result<Option<usize>> {
        let body = &layout.sample[self.start..];
        let mut others: Vec<usize> = (first..self.names.len()).filter(|k| !self.sites.contains(k)).collect();
        let names: Vec<&str> = others.iter().map(|&k| self.names[k].as_str()).collect();
        if let Some(named) = weight_among(&names).map(|k| others[k]) {
            if let Some(header) =
                self.header.filter(|_| !body.is_empty() && body.iter().all(|row| row.cell(named).is_empty()))
            {
                return Err(layout.sample[header]
                    .line
                    .error("names a column of weights, but the lines below have none".into()));
            }
            return Ok(Some(named));
        } else if !self.are_named && others.len() < 2 {
            return Ok(others.pop());
        }

        others.retain(|&k| body.iter().any(|row| is_number(row.cell(k))));
        let is_index = |k: usize| k < self.sites[0].min(self.sites[1]) && count_up(body.iter().map(|row| row.cell(k)));
        let (unlikely, likely): (Vec<usize>, Vec<usize>) =
            others.iter().partition(|&&k| names_no_weight(&self.names[k]) || is_index(k));
        match likely[..] {
            [] if self.are_named => {
                if let Some(&k) = unlikely.iter().find(|&&k| !count_up(body.iter().map(|row| row.cell(k)))) {
                    account.guess(format!("{} is not taken for the weight.", self.title(k)));
                }
                Ok(None)
            }
            [only] if self.are_named => {
                account.guess(format!("{} is taken for the weight.", self.title(only)));
                Ok(Some(only))
            }
            _ => Err(self.which_weight(&likely, &layout.sample[self.header.unwrap_or(0)])),
        }
    }

    fn which_weight(&self, candidates: &[usize], row: &Row) -> Error {
        let [i, j] = self.sites;
        let answer = |&k: &usize| Answer::new(&format!("{} is the weight", self.title(k)), spelt(&[i, j, k]).as_str());
        let none = Answer::new("Every weight is 1", spelt(&[i, j]).as_str());
        let question = format!(
            "the file has {} columns and is not a square table; if columns {} and {} are the sites of an edge, nothing \
             says which is its weight",
            self.names.len(),
            i + 1,
            j + 1
        );
        let answers = candidates.iter().take(6).map(answer).chain([none]).collect();
        Error::question("columns", question, answers).at_line(row.line.number)
    }

    /// Where no header is plain, the body starts at the first line that looks like an edge.
    fn find_start(&mut self, layout: &Layout, options: &Options, account: &mut Account) -> Result<()> {
        let sample = &layout.sample;
        let has_numbered_site = |row: &Row| self.sites.iter().any(|&k| is_number(row.cell(k)));
        let last = &sample[sample.len() - 1];
        let has_number = |row: &Row| row.cells.iter().any(|cell| is_number(cell));
        let is_edge = |row: &Row| match self.weight {
            Some(2) if row.cells.len() == 2 => row.cells.iter().all(|cell| is_number(cell)),
            _ if row.cells.len() != layout.width || row.cell(layout.margin).is_empty() => false,
            Some(weight) => has_numbered_site(row) || is_number(row.cell(weight)),
            None => has_numbered_site(row) || (!has_numbered_site(last) && (has_number(row) || !has_number(last))),
        };
        let Some(found) = sample.iter().position(is_edge) else {
            return Err(sample[0].line.error("starts no edges, and no table of numbers".into()));
        };
        self.start = options.header.map_or(found, |has_header| if has_header { found.max(1) } else { 0 });
        let above = self.start.checked_sub(1);
        self.header = above.filter(|&k| options.header.is_some() || sample[k].cells.len() == layout.width);
        if let Some(k) = self.header.filter(|&k| sample[k].cells.len() == layout.width) {
            self.names = sample[k].cells.iter().map(|name| name.to_string()).collect();
        }
        if let Some(k) = self.header.filter(|_| !self.are_named && self.weight.is_none())
            && weight_among(&self.names()).is_some()
        {
            return Err(sample[k]
                .line
                .error("names a column of weights, which leaves only one for the two sites".into()));
        }
        if self.start == 0 && options.header.is_none() {
            let first = &sample[0];
            if sites_among(&first.cells).is_some() && first.cell(0).len() > 1 {
                let line = first.line.number;
                return Err(header_or_edge(format!("line {line} could name the columns, or two of the sites"), line));
            }
            self.check_counted_header(layout, account)?;
        }
        Ok(())
    }

    /// pandas calls unnamed columns 0, 1 and 2, which is also a likely first edge.
    fn check_counted_header(&self, layout: &Layout, account: &mut Account) -> Result<()> {
        let [first, body @ ..] = &layout.sample[..] else { return Ok(()) };
        let is_counted = first.cells.iter().all(|cell| cell.len() == 1) && is_counted_from_zero(&first.cells);
        let may_be_from_pandas = layout.separator != BLANKS && layout.lines.opening_comments().next().is_none();
        if !may_be_from_pandas || body.is_empty() || !is_counted || first.cells.len() != layout.width {
            return Ok(());
        }
        let is_unlike_weights = self.weight.is_some_and(|k| {
            body.iter().all(|row| row.cell(k).contains(['.', ',']))
                || (body.len() > 4 && body.iter().all(|row| matches!(row.cell(k), "1" | "-1")))
        });
        let is_unlike_sites = body.iter().all(|row| whole(row.cell(0)).is_none() || row.cell(0).contains('.'));
        let repeats_pair = |line: Line| match &split(line.text, layout.separator)[..] {
            [i, j, ..] if i == "0" && j == "1" => true,
            [i, j, weight] => i == "1" && j == "0" && weight != "2",
            _ => false,
        };
        let may_repeat = |line: &Line| matches!(line.text.as_bytes(), [b'0', _, b'1', ..] | [b'1', _, b'0', ..]);
        let comes_again = layout.lines.clone().skip(1).filter(may_repeat).any(repeats_pair);
        let line = first.line.number;
        if is_unlike_weights || is_unlike_sites || comes_again {
            return Err(header_or_edge(format!("line {line} could be an edge, or number the columns from 0"), line));
        }
        account.guess(format!("Line {line} is taken for an edge, though it could number the columns."));
        Ok(())
    }

    fn describe(&self, account: &mut Account) {
        let used = 2 + usize::from(self.weight.is_some());
        if self.names.len() > used || self.sites != [0, 1] {
            account.note(format!("The sites are in columns {} and {}.", self.sites[0] + 1, self.sites[1] + 1));
        }
        account.note(match self.weight {
            Some(column) => format!("The weights are in column {}.", column + 1),
            None => "Every weight is 1.".into(),
        });
        if self.names.iter().any(|name| !name.is_empty()) {
            account.preview.set_header(&self.names());
        }
        account.preview.set_roles(self.names.len(), &|column| match column {
            _ if self.sites.contains(&column) => Role::Site,
            _ if self.weight == Some(column) => Role::Weight,
            _ => Role::Unused,
        });
    }
}
