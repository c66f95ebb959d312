//! GML: keys, each followed by a value or by a list of more keys in square brackets.

use std::borrow::Cow;

use super::entries::{Entries, Mirror};
use super::lines::{LineCounter, Lines, cut_short};
use super::network::Network;
use super::{Format, Options};
use crate::error::{Error, Result};

struct Tokens<'a> {
    text: &'a str,
    position: usize,
    counter: LineCounter<'a>,
}

/// A key with its value, which is `[` for a list.
type Item<'a> = (&'a str, &'a str);

impl<'a> Tokens<'a> {
    fn of(text: &'a str) -> Self {
        Self { text: text.trim_ascii_end(), position: 0, counter: LineCounter::of(text) }
    }

    fn line(&mut self) -> usize {
        self.counter.at(self.position)
    }

    /// A bracket, a word, or a string with its quotation marks.
    fn next(&mut self) -> Option<&'a str> {
        loop {
            let rest = self.text[self.position..].trim_ascii_start();
            let bytes = rest.as_bytes();
            let length = match bytes.first()? {
                b'[' | b']' => Some(1),
                b'"' => memchr::memchr(b'"', &bytes[1..]).map(|end| end + 2),
                b'#' => memchr::memchr2(b'\n', b'\r', bytes),
                _ => bytes.iter().position(|&byte| byte.is_ascii_whitespace() || matches!(byte, b'[' | b']' | b'"')),
            };
            let length = length.unwrap_or(rest.len());
            self.position = self.text.len() - rest.len() + length;
            if bytes[0] != b'#' {
                return Some(&rest[..length]);
            }
        }
    }

    fn expect(&mut self) -> Result<&'a str> {
        self.next().ok_or_else(|| cut_short(self.line(), "a bracket is still open".into()))
    }

    /// The next item of a list, or none at its end.
    fn item(&mut self) -> Result<Option<Item<'a>>> {
        let key = self.expect()?;
        if key == "]" {
            return Ok(None);
        }
        let value = self.expect()?;
        if !key.starts_with(|first: char| first.is_alphabetic() || first == '_') || value == "]" {
            return Err(Error::on_line(self.line(), "should hold a key and its value, as all of a GML file does"));
        }
        Ok(Some((key, value)))
    }

    fn skip_list(&mut self) -> Result<()> {
        let mut depth = 1;
        while depth > 0 {
            match self.expect()? {
                "[" => depth += 1,
                "]" => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }

    /// The items of a node or an edge, without the lists among them.
    fn plain_items(&mut self, items: &mut Vec<Item<'a>>) -> Result<()> {
        items.clear();
        while let Some((key, value)) = self.item()? {
            if value == "[" { self.skip_list()? } else { items.push((key, value.trim_matches('"'))) }
        }
        Ok(())
    }

    /// Passes over `graph [`, and the few items such as `Creator` that may stand before it.
    fn enter_graph(&mut self) -> bool {
        std::iter::from_fn(|| self.item().ok().flatten()).take(8).any(|item| item == ("graph", "["))
    }
}

pub fn has_graph(lines: &Lines) -> bool {
    Tokens::of(lines.text).enter_graph()
}

pub async fn read(lines: Lines<'_>, options: &Options) -> Result<Entries> {
    let mut tokens = Tokens::of(lines.text);
    tokens.enter_graph();
    let mut network = Network::new(Entries::new(Format::Gml, "a GML graph", Mirror::Added), lines.text);
    while read_some(&mut tokens, &mut network)? {
        lines.pause(tokens.position).await;
    }
    if tokens.enter_graph() {
        return Err(Error::on_line(tokens.line(), "starts a second graph; save each in a file of its own"));
    }
    network.finish_declared(options)
}

/// Reads a thousand items of the graph, and says whether it has more.
fn read_some<'a>(tokens: &mut Tokens<'a>, network: &mut Network<'a>) -> Result<bool> {
    let mut items = Vec::new();
    for _ in 0..1000 {
        match tokens.item()? {
            None => return Ok(false),
            Some(("directed", "1")) => network.entries.mirror = Mirror::ImpliedIfNoneIsGiven,
            Some((kind @ ("node" | "edge"), "[")) => {
                let line = tokens.line();
                tokens.plain_items(&mut items)?;
                add(network, line, kind, &items)?;
            }
            Some((_, "[")) => tokens.skip_list()?,
            Some((kind @ ("node" | "edge"), _)) => {
                return Err(Error::on_line(tokens.line(), format!("has no [ after {kind}")));
            }
            Some(_) => {}
        }
    }
    Ok(true)
}

fn add<'a>(network: &mut Network<'a>, line: usize, kind: &str, items: &[Item<'a>]) -> Result<()> {
    let value = |wanted: &str| items.iter().find(|(key, _)| *key == wanted).map(|&(_, value)| value);
    let required = |key: &str| {
        value(key).map(Cow::from).ok_or_else(|| Error::on_line(line, format!("has no {key} for its {kind}")))
    };
    if kind == "node" {
        let node = network.node(line, required("id")?)?;
        if let Some(label) = value("label").or(value("name")) {
            network.label(node, &quick_xml::escape::unescape(label).unwrap_or(label.into()));
        }
        return Ok(());
    }
    network.edge(line, required("source")?, required("target")?)?;
    for &(key, value) in items.iter().filter(|(key, _)| !matches!(*key, "source" | "target" | "id" | "key")) {
        let attribute = network.attribute(key.into())?;
        network.set(line, attribute, value);
    }
    Ok(())
}
