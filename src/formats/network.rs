//! A graph whose edges carry named attributes, as GraphML, GML and NetworkX write it. One of those is the weight.

use std::borrow::Cow;

use super::account::{PREVIEW_LINES, Role};
use super::cells::number;
use super::entries::Entries;
use super::lines::not_a;
use super::plain::headers::weight_among;
use super::sites::Ids;
use super::{ColumnName, Options};
use crate::error::{Error, Result, quoted, refuse, shortened};

#[derive(Default)]
struct Attribute {
    /// Each number, with the place of its edge.
    numbers: Vec<(usize, f64)>,
    default: Option<f64>,
    /// About the first value that is not a number.
    fault: Option<Error>,
    /// On the first edges.
    shown: [String; PREVIEW_LINES],
}

pub struct Network<'a> {
    pub entries: Entries,
    pub ids: Ids<'a>,
    /// The label of each declared node, by its place among the ids.
    labels: Vec<Option<String>>,
    names: Ids<'a>,
    attributes: Vec<Attribute>,
}

impl<'a> Network<'a> {
    pub fn new(entries: Entries, text: &str) -> Self {
        Self { entries, ids: Ids::in_text(text), labels: Vec::new(), names: Ids::default(), attributes: Vec::new() }
    }

    /// Declares a node, and gives its place.
    pub fn node(&mut self, line: usize, id: Cow<'a, str>) -> Result<usize> {
        let label = id.to_string();
        let place = self.ids.place(line, id)?;
        self.labels.resize(self.ids.found.len(), None);
        if self.labels[place].is_some() {
            return Err(Error::on_line(line, format!("declares the node {} a second time", quoted(&label))));
        }
        self.labels[place] = Some(label);
        Ok(place)
    }

    pub fn label(&mut self, node: usize, label: &str) {
        self.labels[node] = Some(label.into());
    }

    pub fn edge(&mut self, line: usize, source: Cow<'a, str>, target: Cow<'a, str>) -> Result<()> {
        self.entries.push(self.ids.place(line, source)?, self.ids.place(line, target)?, 1.0)
    }

    /// The place of the attribute with this name.
    pub fn attribute(&mut self, name: Cow<'a, str>) -> Result<usize> {
        let place = self.names.place(0, name)?;
        self.attributes.resize_with(self.names.found.len(), Attribute::default);
        Ok(place)
    }

    pub fn set_default(&mut self, attribute: usize, value: &str) {
        self.attributes[attribute].default = number(value);
    }

    /// Gives the last edge a value.
    pub fn set(&mut self, line: usize, attribute: usize, value: &str) {
        let edge = self.entries.count() as usize - 1;
        let attribute = &mut self.attributes[attribute];
        if let Some(shown) = attribute.shown.get_mut(edge) {
            *shown = value.into();
        }
        // A comma here may separate thousands, or the items of a list.
        match number(value).filter(|_| !value.contains(',')) {
            Some(number) => attribute.numbers.push((edge, number)),
            None => drop(attribute.fault.get_or_insert_with(|| not_a(line, value, "a finite number"))),
        }
    }

    /// Gives each edge its weight.
    pub fn weigh(&mut self, options: &Options) -> Result<()> {
        let names: Vec<&str> = self.names.found.iter().map(|id| id.name.as_ref()).collect();
        let headers = [&["source", "target"], &names[..]].concat();
        let chosen = match options.columns.as_deref() {
            Some(columns) => chosen_weight(columns, &headers)?,
            None => weight_among(&names),
        };
        let is_numeric = |attribute: &Attribute| !attribute.numbers.is_empty() && attribute.fault.is_none();
        let unused = (0..names.len()).find(|&k| is_numeric(&self.attributes[k]));
        let account = &mut self.entries.account;
        match (chosen, unused) {
            (Some(k), _) => account.note(format!("The weights are the attribute {}.", quoted(names[k]))),
            (None, Some(k)) if options.columns.is_none() => {
                account.guess(format!("Every weight is 1: the attribute {} is not taken for one.", quoted(names[k])));
            }
            (None, _) => account.note("Every weight is 1.".into()),
        }
        account.preview.set_header(&headers);
        account.preview.set_roles(headers.len(), &|column| match column {
            0 | 1 => Role::Site,
            _ if Some(column - 2) == chosen => Role::Weight,
            _ => Role::Unused,
        });
        let first_pairs: Vec<[usize; 2]> = self.entries.pairs().take(PREVIEW_LINES).collect();
        for (edge, pair) in first_pairs.into_iter().enumerate() {
            let sites = pair.iter().map(|&site| self.ids.found[site].name.as_ref());
            let values = self.attributes.iter().map(|attribute| attribute.shown[edge].as_str());
            self.entries.account.preview.show(&sites.chain(values).collect::<Vec<&str>>());
        }

        let Some(Attribute { numbers, default, fault, .. }) = chosen.map(|k| &self.attributes[k]) else {
            return Ok(());
        };
        fault.clone().map_or(Ok(()), Err)?;
        let mut weights = vec![None; self.entries.count() as usize];
        numbers.iter().for_each(|&(edge, number)| weights[edge] = Some(number));
        if default.is_none() && weights.contains(&None) {
            self.entries.account.note("An edge without that attribute has the weight 1.".into());
        }
        self.entries.values().zip(weights).for_each(|(value, weight)| *value = weight.or(*default).unwrap_or(1.0));
        Ok(())
    }

    /// For a format that declares its nodes. They are the sites, in order of appearance.
    pub fn finish_declared(mut self, options: &Options) -> Result<Entries> {
        if self.ids.found.is_empty() {
            refuse!("the file", "holds a graph without nodes");
        }
        self.weigh(options)?;
        let Self { mut entries, ids, mut labels, .. } = self;
        entries.n = ids.found.len();
        labels.resize(entries.n, None);
        if let Some(k) = labels.iter().position(Option::is_none) {
            let name = shortened(&ids.found[k].name);
            let line = ids.found[k].line;
            entries.account.guess(format!("The node {name} on line {line} is not declared, and is added as a site."));
        }
        entries.labels = labels.into_iter().zip(ids.found).map(|(label, id)| label.unwrap_or(id.name.into())).collect();
        Ok(entries)
    }
}

/// The attribute that the user chose. `headers` starts with the two sites.
fn chosen_weight(columns: &[ColumnName], headers: &[&str]) -> Result<Option<usize>> {
    let places = columns.iter().map(|column| column.find(headers)).collect::<Result<Vec<usize>>>()?;
    match places[..] {
        [0, 1] | [1, 0] => Ok(None),
        [0, 1, weight @ (2..)] | [1, 0, weight @ (2..)] => Ok(Some(weight - 2)),
        _ => refuse!("the file", "has its sites in source and target; choose those, and perhaps a weight"),
    }
}
