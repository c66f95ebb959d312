//! Edge lists: two sites and perhaps a weight on each line.

use std::borrow::Cow;
use std::mem::take;

use rustc_hash::FxHashSet;

use super::columns::{self, Columns, header_or_edge, spelt};
use super::layout::{Layout, ragged};
use super::sizes::{self, Sizes};
use crate::error::{Answer, Error, Result, shortened};
use crate::formats::account::counted;
use crate::formats::cells::{BLANKS, Cells, Numbers, is_number, whole};
use crate::formats::entries::{Entries, Mirror};
use crate::formats::lines::{Line, Lines};
use crate::formats::sites::{Id, Ids, Numbered};
use crate::formats::{Format, Options, TwoCells};

const TOO_FEW: &str = "Too few sites come twice to show that the lines are edges.";

struct Reader<'a, 'b> {
    layout: &'b Layout<'a>,
    options: &'b Options,
    columns: Columns,
    /// If a line gives n. Otherwise the sites are the distinct `ids`.
    numbered: Option<Numbered>,
    ids: Ids<'a>,
    promised: Option<u64>,
    numbers: Numbers,
    fields: Fields,
    cells: Cells<'a>,
    entries: Entries,
}

/// The lines of two cells among those of three. They are fields if their values show it, and no site has two.
#[derive(Default)]
struct Fields {
    count: u64,
    sites: FxHashSet<usize>,
    first_line: usize,
    has_plain_value: bool,
    has_named_site: bool,
}

pub async fn read(layout: Layout<'_>, options: &Options) -> Result<Entries> {
    let mut entries = Entries::new(Format::Edges, "an edge list", Mirror::ImpliedIfNoneIsGiven);
    let sizes = sizes::find(&layout, options, &mut entries.account)?;
    let (columns, mut lines) = match sizes {
        Some(Sizes { place, .. }) => {
            let columns = Columns::below_sizes(&layout, place, options, &mut entries.account)?;
            (columns, layout.body(place + 1, &[Some(place)], &mut entries.account)?)
        }
        None => {
            let columns = columns::find(&layout, options, &mut entries.account)?;
            let lines = layout.body(columns.start, &[columns.header], &mut entries.account)?;
            (columns, lines)
        }
    };
    entries.account.is_instance = sizes.is_some_and(|sizes| sizes.is_gset);
    let mut reader = Reader {
        layout: &layout,
        options,
        columns,
        numbered: sizes.and_then(|sizes| sizes.sites).map(|n| Numbered::new(Some(n), 1)),
        ids: Ids::in_text(layout.lines.text),
        promised: sizes.and_then(|sizes| sizes.edges),
        numbers: layout.numbers(options),
        fields: Fields::default(),
        cells: Vec::new(),
        entries,
    };
    lines.each(&mut |line| reader.take(line)).await?;
    reader.finish(&lines)
}

impl<'a> Reader<'a, '_> {
    fn site(&mut self, line: &Line, column: usize) -> Result<usize> {
        match &mut self.numbered {
            Some(numbered) => numbered.id(line, &self.cells[column]),
            None => self.ids.place(line.number, take(&mut self.cells[column])),
        }
    }

    fn take(&mut self, line: Line<'a>) -> Result<()> {
        let width = self.columns.names.len();
        self.layout.split(&line, width, &mut self.cells);
        if self.cells.len() != width {
            // A spreadsheet leaves the last cells empty, and those may be of no use.
            let may_be_padded = self.columns.header.is_some() || line.text.trim_ascii_end().ends_with([',', ';']);
            if self.cells.len() < width && self.layout.separator != BLANKS && may_be_padded {
                self.cells.resize(width, Cow::Borrowed(""));
            } else if self.cells.len() == 2 && width == 3 && self.columns.weight == Some(2) {
                return self.take_two_cells(line);
            } else {
                let mut error = ragged(&line, &self.cells, width);
                if self.columns.header.is_none() {
                    error.detail += ", or if this is an adjacency list, save it as an edge list";
                }
                return Err(error);
            }
        }
        if let Some(m) = self.promised.filter(|&m| self.entries.count() - self.fields.count == m) {
            return Err(line.error(format!("holds more than the {m} edges that the first line gives")));
        }
        self.entries.account.preview.show(&self.cells);
        let weight = match self.columns.weight {
            Some(column) => self.numbers.read(&line, &self.cells[column])?,
            None => 1.0,
        };
        let i = self.site(&line, self.columns.sites[0])?;
        let j = self.site(&line, self.columns.sites[1])?;
        self.entries.push(i, j, weight)
    }

    fn take_two_cells(&mut self, line: Line<'a>) -> Result<()> {
        let [site, value] = [&self.cells[0], &self.cells[1]];
        if self.options.two_cells == Some(TwoCells::Edge) {
            self.entries.account.preview.show(&self.cells);
            let i = self.site(&line, 0)?;
            let j = self.site(&line, 1)?;
            return self.entries.push(i, j, 1.0);
        } else if self.options.two_cells.is_none() && !is_number(value) {
            return Err(field_or_edge(line.number));
        }
        self.entries.account.preview.show(&[site.as_ref(), "", value.as_ref()]);
        let is_digits = |cell: &str| cell.bytes().all(|byte| byte.is_ascii_digit());
        self.fields.has_plain_value |= whole(value).is_none() || (is_digits(site) && !is_digits(value));
        self.fields.has_named_site |= whole(site).is_none();
        let field = self.numbers.read(&line, value)?;
        let site = self.site(&line, 0)?;
        if self.fields.count == 0 {
            self.fields.first_line = line.number;
        }
        self.fields.count += 1;
        self.fields.sites.insert(site);
        self.entries.push(site, site, field)
    }

    fn check_fields(&mut self) -> Result<()> {
        let Fields { count, ref sites, first_line, has_plain_value, has_named_site } = self.fields;
        if count == 0 {
            return Ok(());
        }
        let is_told = self.options.two_cells.is_some();
        if !is_told && (!has_plain_value || has_named_site || sites.len() as u64 != count) {
            return Err(field_or_edge(first_line));
        }
        let account = &mut self.entries.account;
        account.is_instance = true;
        let note = format!(
            "A line of two cells is a site and its field, which goes on the diagonal ({}).",
            counted(count as usize, "line")
        );
        if count == 1 && !is_told {
            account.guess(note)
        } else {
            account.note(note)
        }
        Ok(())
    }

    fn finish(mut self, lines: &Lines) -> Result<Entries> {
        self.check_fields()?;
        take(&mut self.numbers).finish(&mut self.entries.account)?;
        // The promise may count the fields, or leave them out.
        let count = self.entries.count();
        let edges = count - self.fields.count;
        if let Some(m) = self.promised.filter(|&m| m != count && m != edges) {
            return Err(lines.cut_short(format!("{edges} of the first line's {m} edges have come")));
        } else if count == 0 {
            return Err(lines.cut_short("no edge has come".into()));
        }
        let numbers = self.ids.numbers();
        let is_signed = self.entries.has_negative_pair();
        self.entries.account.is_instance |= is_signed && numbers.is_some() && self.columns.header.is_none();
        if let Some(numbered) = self.numbered {
            if self.promised.is_none() && count < 3 {
                self.entries.account.guess(TOO_FEW.into());
            }
            numbered.finish(&mut self.entries)?;
            return Ok(self.entries);
        }
        match numbers {
            Some(numbers) => self.check_numbers(&numbers)?,
            None => self.check_names()?,
        }
        self.ids.finish(&mut self.entries, self.options.distinct_names)?;
        Ok(self.entries)
    }

    /// The answer that the columns are what they were taken for.
    fn as_taken(&self, label: &str) -> Answer {
        let columns: Vec<usize> = self.columns.sites.into_iter().chain(self.columns.weight).collect();
        Answer::new(label, spelt(&columns).as_str())
    }

    /// Columns of measurements are numbers too, but seldom whole ones.
    fn check_numbers(&mut self, numbers: &[f64]) -> Result<()> {
        let fractional = numbers.iter().position(|number| number.fract() != 0.0).map(|k| &self.ids.found[k]);
        if self.columns.are_named {
            if let Some(id) = fractional.filter(|_| self.options.columns.is_none()) {
                self.entries.account.guess(format!(
                    "{} on line {} is taken for the name of a site.",
                    shortened(&id.name),
                    id.line
                ));
            }
            return Ok(());
        }
        if let Some(id) = fractional {
            let question = format!(
                "{} on line {} stands where a site should, and is not a whole number",
                shortened(&id.name),
                id.line
            );
            let [first, second] = self.columns.sites;
            let weight_first = self
                .columns
                .weight
                .map(|third| Answer::new("The weight comes first", spelt(&[second, third, first]).as_str()));
            let answers = weight_first.into_iter().chain([self.as_taken("It is the name of a site")]).collect();
            return Err(Error::question("columns", question, answers).at_line(id.line));
        }
        let is_matching = numbers.len() as u64 == 2 * self.entries.count();
        if is_matching || self.entries.count() < 3 {
            self.entries.account.guess(TOO_FEW.into());
        }
        Ok(())
    }

    /// Any two columns of words could be read as names, so these must show that they are a network.
    fn check_names(&mut self) -> Result<()> {
        let found = &self.ids.found;
        let Columns { header, sites, weight, are_named, ref names, .. } = self.columns;
        let is_header_again = |pair: &&[Id]| {
            pair[0].line == pair[1].line && pair[0].name == names[sites[0]] && pair[1].name == names[sites[1]]
        };
        if let Some(pair) = found.windows(2).find(is_header_again).filter(|_| header.is_some()) {
            return Err(Error::on_line(pair[0].line, "repeats the header; remove it"));
        }
        let is_matching = found.len() > 2 && found.len() as u64 == 2 * self.entries.count();
        if is_matching && !are_named && weight.is_none() && header.is_some() && self.options.header.is_none() {
            let question = "no site comes twice, so the file does not look like a network or a matrix".into();
            return Err(Error::question("columns", question, vec![self.as_taken("Read each line as a pair of sites")]));
        }
        if let [first, second, _, ..] = &found[..]
            && weight.is_none()
            && header.is_none()
            && self.options.header.is_none()
            && !self.entries.pairs().skip(1).flatten().any(|site| site < 2)
        {
            let question = format!(
                "{} and {} stand only on line {}, which could be a header or an edge",
                shortened(&first.name),
                shortened(&second.name),
                first.line
            );
            return Err(header_or_edge(question, first.line));
        }
        if !are_named && header.is_none() {
            self.entries
                .account
                .guess("No header names the columns, so the first two are taken for names of sites.".into());
        }
        Ok(())
    }
}

fn field_or_edge(line: usize) -> Error {
    let question = format!(
        "line {line} has 2 cells where others have 3, so unless it is cut short it is a site with its field or an edge \
         without its weight"
    );
    let answers = vec![Answer::new("It is a field", "field"), Answer::new("It is an edge of weight 1", "edge")];
    Error::question("twoCells", question, answers).at_line(line)
}
