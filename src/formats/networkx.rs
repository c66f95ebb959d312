//! What NetworkX writes by default: edge lists such as `0 1 {'weight': 0.5}`, and adjacency lists.

use super::cells::{BLANKS, Cells, split, split_into};
use super::comments::{DataLine, are_tags_names, note_dropped, note_dropped_numbers};
use super::entries::{Entries, Mirror};
use super::lines::{Line, Lines};
use super::network::Network;
use super::sites::Ids;
use super::{Format, Options};
use crate::Result;

/// The text before a line's dictionary, and the text inside it.
fn halves(text: &str) -> Option<(&str, &str)> {
    text.trim_ascii_end().strip_suffix('}')?.split_once('{')
}

/// The separator that cuts the first line into two sites and a dictionary.
fn separator(lines: &Lines) -> Option<u8> {
    let (sites, items) = halves(lines.clone().next()?.text)?;
    let separator = *sites.as_bytes().last().filter(|byte| b" \t,;|".contains(byte))?;
    (items.is_empty() || items.contains(':')).then_some(separator)
}

pub fn has_dictionaries(lines: &Lines) -> bool {
    separator(lines).is_some()
}

/// The text up to the first `stop` that is outside quotes and brackets, and the text after that.
fn cut(text: &str, stop: u8) -> (&str, &str) {
    let mut depth = 0;
    let mut quote = None;
    let mut is_escaped = false;
    for (k, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            (Some(mark), _) if byte == mark && !is_escaped => quote = None,
            (Some(_), _) => is_escaped = byte == b'\\' && !is_escaped,
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'(' | b'[' | b'{') => depth += 1,
            (None, b')' | b']' | b'}') => depth -= 1,
            _ if byte == stop && depth == 0 => return (&text[..k], &text[k + 1..]),
            _ => {}
        }
    }
    (text, "")
}

/// A Python value without its quotes, or without the type that NumPy 2 prints, as in `np.float64(0.5)`.
fn bare(value: &str) -> &str {
    let value = value.trim_ascii();
    let typed = value.strip_prefix("np.").and_then(|call| call.strip_suffix(')')?.split_once('('));
    typed.map_or(value, |(_, inner)| inner).trim_matches(['\'', '"'])
}

pub async fn read_edges<'a>(mut lines: Lines<'a>, options: &Options) -> Result<Entries> {
    let separator = separator(&lines).unwrap_or(BLANKS);
    let data = DataLine { separator, fits: &|cells: &Cells| cells.len() > 2 && cells[2].starts_with('{') };
    lines.has_tags =
        options.comments.map_or_else(|| are_tags_names(&lines, &data), |are_comments| Ok(!are_comments))?;
    let entries = Entries::new(Format::Networkx, "an edge list from NetworkX", Mirror::ImpliedIfNoneIsGiven);
    let mut network = Network::new(entries, lines.text);
    let mut cells = Vec::new();
    let mut take = |line: Line<'a>| {
        let (sites, mut items) = halves(line.text).unwrap_or_default();
        split_into(sites, separator, &mut cells);
        let [source, target] = &mut cells[..] else {
            let detail =
                "should hold two sites and their attributes in braces; if names hold blanks, separate them by tabs";
            return Err(line.error(detail.into()));
        };
        network.edge(line.number, std::mem::take(source), std::mem::take(target))?;
        while !items.trim_ascii().is_empty() {
            let (item, rest) = cut(items, b',');
            let (name, value) = cut(item, b':');
            let attribute = network.attribute(bare(name).into())?;
            network.set(line.number, attribute, bare(value));
            items = rest;
        }
        Ok(())
    };
    lines.each(&mut take).await?;
    network.weigh(options)?;
    let Network { mut entries, ids, .. } = network;
    note_dropped(&lines, &data, &mut entries.account);
    // A program wrote these names, so none is a slip.
    ids.finish(&mut entries, true)?;
    Ok(entries)
}

/// `write_adjlist` starts with the command, the time and the graph's name.
pub fn has_time_stamp(lines: &Lines) -> bool {
    lines.opening_comments().nth(1).is_some_and(|comment| comment.starts_with(" GMT "))
}

pub async fn read_adjacency<'a>(mut lines: Lines<'a>, options: &Options) -> Result<Entries> {
    let mut entries = Entries::new(Format::Adjacency, "an adjacency list from NetworkX", Mirror::ImpliedIfNoneIsGiven);
    let commas = lines.clone().next().map_or(0, |line| split(line.text, b',').len());
    let separator = if commas > 1 { b',' } else { BLANKS };
    // The first comment is the command, which may look like a tag. Any later tag is a site.
    let command = lines.raw().find(|line| line.comment().is_some()).map_or(0, |line| line.number);
    lines.has_tags = options.comments != Some(true);
    let mut ids = Ids::in_text(lines.text);
    let mut has_line = Vec::new();
    let mut cells = Vec::new();
    let mut take = |line: Line<'a>| {
        split_into(line.text, separator, &mut cells);
        if line.number == command {
            return Ok(());
        } else if line.text.ends_with('}') {
            return Err(line.error("belongs to a multiline adjacency list; save the graph with write_edgelist".into()));
        }
        let mut places = cells.drain(..).map(|name| ids.place(line.number, name));
        let Some(site) = places.next().transpose()? else { return Ok(()) };
        has_line.resize(has_line.len().max(site + 1), false);
        has_line[site] = true;
        places.try_for_each(|neighbour| entries.push(site, neighbour?, 1.0))
    };
    lines.each(&mut take).await?;
    if ids.found.is_empty() {
        return Err(lines.cut_short("no site has come".into()));
    }
    if let Some(k) = (0..ids.found.len()).find(|&k| has_line.get(k) != Some(&true)) {
        return Err(lines.cut_short(format!("a neighbour on line {} has no line of its own", ids.found[k].line)));
    }
    note_dropped_numbers(&lines, &mut entries.account);
    ids.finish(&mut entries, true)?;
    entries.preview_entries();
    Ok(entries)
}
