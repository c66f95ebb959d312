//! Pajek networks: `*Vertices n` with a line for each, and then `*Edges` or `*Arcs`.

use super::Format;
use super::cells::{BLANKS, Numbers, is_number, split_into, whole};
use super::comments::note_dropped_numbers;
use super::entries::{Entries, Mirror, check_claim};
use super::lines::{Line, Lines};
use super::sites::Numbered;
use crate::Result;

fn heading(line: &Line) -> Option<String> {
    Some(line.text.trim_ascii_start().strip_prefix('*')?.split_ascii_whitespace().next()?.to_ascii_lowercase())
}

/// `*Network` and its name may come first.
pub fn has_vertices(lines: &Lines) -> bool {
    lines.clone().take(2).any(|line| heading(&line).is_some_and(|word| word == "vertices"))
}

pub async fn read<'a>(mut lines: Lines<'a>) -> Result<Entries> {
    let line = lines.find(|line| heading(line).is_some_and(|word| word == "vertices"));
    let n = line.and_then(|line| whole(line.text.split_ascii_whitespace().nth(1)?)).unwrap_or(0);
    check_claim(&format!("line {}", lines.number), n, 0).map_err(|error| error.at_line(lines.number))?;
    let mut entries = Entries::new(Format::Pajek, "a Pajek network", Mirror::Added);
    entries.account.preview.set_edge_roles(3);
    let mut sites = Numbered::new(Some(n), 1);
    let mut numbers = Numbers::default();
    // None among the vertices.
    let mut are_arcs = None;
    let mut cells = Vec::new();
    let mut take = |line: Line<'a>| {
        if let Some(word) = heading(&line) {
            if word != "edges" && word != "arcs" {
                return Err(line.error("starts a part that is not read here; save the network with *Edges".into()));
            }
            are_arcs = Some(word == "arcs");
            return Ok(());
        }
        split_into(line.text, BLANKS, &mut cells);
        match (are_arcs, &cells[..]) {
            (None, [id, rest @ ..]) => {
                // Labels count only if they come in order, and all of them.
                if sites.id(&line, id)? == entries.labels.len() + 1 {
                    entries.labels.push(rest.first().unwrap_or(id).to_string());
                }
                Ok(())
            }
            (Some(are_arcs), [i, j, rest @ ..]) => {
                if are_arcs {
                    entries.mirror = Mirror::ImpliedIfNoneIsGiven;
                }
                // Words that say how to draw the edge may stand in place of its weight.
                let weight =
                    rest.first().filter(|cell| is_number(cell) || rest.len() % 2 == 1).map_or("1", AsRef::as_ref);
                entries.account.preview.show(&[i, j, weight]);
                entries.push(sites.id(&line, i)?, sites.id(&line, j)?, numbers.read(&line, weight)?)
            }
            _ => Err(line.error("should hold two vertices and perhaps a weight".into())),
        }
    };
    lines.each(&mut take).await?;
    if are_arcs.is_none() {
        return Err(lines.cut_short("no edge has come".into()));
    } else if entries.labels.len() as u64 != n {
        entries.labels.clear();
    }
    numbers.finish(&mut entries.account)?;
    note_dropped_numbers(&lines, &mut entries.account);
    sites.finish(&mut entries)?;
    Ok(entries)
}
