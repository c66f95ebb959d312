//! The files of qbsolv and dimod. Each line `i j value` is one term of an energy, and `i i value` a linear term.

use super::cells::{Numbers, whole};
use super::comments::note_dropped_numbers;
use super::entries::{Entries, Mirror, check_claim};
use super::lines::{Line, Lines, not_a};
use super::sites::{Ids, Numbered};
use super::{Format, Read, dimacs};
use crate::error::{Error, Result, refuse, typed};

pub fn has_problem_line(lines: &Lines) -> bool {
    dimacs::opening(lines).iter().any(|words| words.len() > 3 && words.starts_with(&["p", "qubo"]))
}

pub async fn read_qbsolv(mut lines: Lines<'_>) -> Result<Entries> {
    let words = dimacs::first_words(&mut lines);
    let sizes: Option<Vec<u64>> = words.iter().skip(3).map(|word| whole(word)).collect();
    let Some(&[n, linear, quadratic]) = sizes.as_deref().filter(|_| words.starts_with(&["p", "qubo"])) else {
        let detail = "should be \"p qubo 0\" with the numbers of variables, linear terms and couplers";
        return Err(Error::on_line(lines.number, detail));
    };
    let promised = linear.saturating_add(quadratic);
    check_claim(&format!("line {}", lines.number), n, promised).map_err(|error| error.at_line(lines.number))?;
    let mut entries = Entries::new(Format::Qbsolv, "a QUBO in qbsolv's format", Mirror::Added);
    entries.is_qubo = true;
    let mut sites = Numbered::new(Some(n), 0);
    read_terms(&mut lines, &mut entries, &mut |line, cell| sites.id(line, cell)).await?;
    dimacs::check_count(&lines, entries.count(), promised, &mut entries.account)?;
    sites.finish(&mut entries)?;
    Ok(entries)
}

/// The word after `vartype=` in a comment at the top.
fn vartype<'a>(lines: &Lines<'a>) -> Option<&'a str> {
    lines.opening_comments().find_map(|comment| {
        let rest = comment.split_once("vartype")?.1.trim_ascii_start().strip_prefix(['=', ':'])?;
        Some(rest.split_ascii_whitespace().next().unwrap_or_default().trim_start_matches("Vartype."))
    })
}

pub fn has_vartype(lines: &Lines) -> bool {
    vartype(lines).is_some()
}

pub async fn read_dimod(mut lines: Lines<'_>) -> Result<Entries> {
    let mut entries = Entries::new(Format::Dimod, "a model in dimod's COO format", Mirror::Added);
    let vartype = vartype(&lines).unwrap_or_default();
    entries.is_qubo = vartype.eq_ignore_ascii_case("BINARY");
    if !entries.is_qubo && !vartype.eq_ignore_ascii_case("SPIN") {
        return Err(not_a(1, vartype, "SPIN or BINARY"));
    }
    let mut ids = Ids::in_text(lines.text);
    read_terms(&mut lines, &mut entries, &mut |line, cell| ids.place(line.number, cell.into())).await?;
    if entries.count() == 0 {
        return Err(lines.cut_short("no term has come".into()));
    }
    if let Some(id) = ids.found.iter().find(|id| whole(&id.name).is_none()) {
        return Err(not_a(id.line, &id.name, "the number of a variable"));
    }
    ids.finish(&mut entries, true)?;
    Ok(entries)
}

async fn read_terms<'a>(
    lines: &mut Lines<'a>,
    entries: &mut Entries,
    site: &mut dyn FnMut(&Line, &'a str) -> Result<usize>,
) -> Result<()> {
    entries.account.is_instance = true;
    entries.account.preview.set_edge_roles(3);
    let has_c_comments = entries.account.format == Format::Qbsolv;
    let mut numbers = Numbers::default();
    let mut cells = Vec::new();
    let mut take = |line| {
        if has_c_comments && dimacs::is_comment(&line) {
            return Ok(());
        }
        line.words(&mut cells);
        let [i, j, value] = cells[..] else {
            return Err(line.error("should hold two variables and a value, and nothing else".into()));
        };
        entries.account.preview.show(&cells);
        entries.push(site(&line, i)?, site(&line, j)?, numbers.read(&line, value)?)
    };
    lines.each(&mut take).await?;
    note_dropped_numbers(lines, &mut entries.account);
    numbers.finish(&mut entries.account)
}

/// Puts x = (1 + s)/2 into the sum of Q_ij x_i x_j over i <= j.
pub fn into_spins(read: &mut Read) -> Result<()> {
    read.diagonal.iter_mut().for_each(|value| *value /= 2.0);
    read.matrix.values.iter_mut().for_each(|value| *value /= 4.0);
    let offset = read.diagonal.iter().chain(&read.matrix.values).sum::<f64>() + 0.0;
    for (i, j, coupling) in read.matrix.entries() {
        read.diagonal[i] += coupling;
        read.diagonal[j] += coupling;
    }
    if !read.diagonal.iter().chain([&offset]).all(|value| value.is_finite()) {
        refuse!("the file", "has terms whose sum overflows; scale them down");
    }
    read.offset = Some(offset);
    read.account.note(format!(
        "Its variables x are 0 or 1, and are converted to spins s = 2x - 1. The QUBO's value is the spins' energy plus {}.",
        typed(offset)
    ));
    Ok(())
}
