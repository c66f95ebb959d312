//! DIMACS graphs: `c` comments, the line `p edge n m`, and then `e i j` for each edge.

use super::Format;
use super::account::{Account, Role, counted};
use super::cells::{Numbers, whole};
use super::comments::note_dropped_numbers;
use super::entries::{Entries, Mirror, check_claim};
use super::lines::{Line, Lines};
use super::sites::Numbered;
use crate::Result;

/// The problems whose files hold a plain graph, apart from `edge` and its other spellings.
const GRAPH_PROBLEMS: [&str; 10] = ["", "col", "clq", "clique", "graph", "sp", "tw", "td", "ds", "cep"];

pub fn is_comment(line: &Line) -> bool {
    line.text.trim_ascii_start().starts_with(['c', 'C'])
}

/// The words of the first line that is not a comment.
pub fn first_words<'a>(lines: &mut Lines<'a>) -> Vec<&'a str> {
    lines.find(|line| !is_comment(line)).map_or(Vec::new(), |line| line.text.split_ascii_whitespace().take(8).collect())
}

/// The words of the first few lines that are not comments.
pub fn opening<'a>(lines: &Lines<'a>) -> Vec<Vec<&'a str>> {
    // In another format, every line may start with a c.
    let others = lines.clone().take(5000).filter(|line| !is_comment(line));
    others.take(10).map(|line| line.text.split_ascii_whitespace().take(8).collect()).collect()
}

/// A file that has lost its `p` line is still no edge list with a site called `e`.
pub fn has_signature(lines: &Lines) -> bool {
    let opening = opening(lines);
    let are_whole = |a: &str, b: &str| whole(a).is_some() && whole(b).is_some();
    let edges = opening.iter().filter(|words| matches!(words[..], ["e", i, j, ..] if are_whole(i, j))).count();
    let has_problem = opening.first().is_some_and(
        |words| matches!(words[..], ["p", problem, n, m] if problem.starts_with(char::is_alphabetic) && are_whole(n, m)),
    );
    has_problem || (edges > 1 && 2 * edges > opening.len())
}

/// Fewer lines than were promised are a fault. More lose nothing, and many programs miscount.
pub fn check_count(lines: &Lines, seen: u64, promised: u64, account: &mut Account) -> Result<()> {
    if seen < promised {
        return Err(lines.cut_short(format!("only {seen} of the {promised} entries of the \"p\" line have come")));
    } else if seen > promised {
        account.guess(format!("The \"p\" line promises {promised} entries, and all {seen} that follow are read."));
    }
    Ok(())
}

pub async fn read(mut lines: Lines<'_>) -> Result<Entries> {
    let words = first_words(&mut lines);
    let line = Line { number: lines.number, text: "" };
    let (problem, n, m) = match words[..] {
        ["p", problem, n, m, ..] => (problem, whole(n), whole(m)),
        ["p", n, m] => ("", whole(n), whole(m)),
        _ => ("", None, None),
    };
    let (Some(n), Some(m)) = (n, m) else {
        return Err(
            line.error("should be \"p edge\" with the numbers of sites and edges, as in any DIMACS graph".into())
        );
    };
    let name = problem.to_ascii_lowercase();
    if !name.starts_with("edge") && !GRAPH_PROBLEMS.contains(&name.as_str()) {
        return Err(line.not_a(problem, "the DIMACS problem \"edge\", a plain graph,"));
    }
    check_claim(&format!("line {}", line.number), n, m).map_err(|error| error.at_line(line.number))?;

    let mut entries = Entries::new(Format::Dimacs, "a DIMACS graph", Mirror::Once);
    let mut sites = Numbered::new(Some(n), 1);
    let mut numbers = Numbers::default();
    let mut first_width = None;
    let mut site_lines = 0;
    let mut words = Vec::new();
    let mut take = |line| {
        Line::words(&line, &mut words);
        // The PACE challenges leave out the letter.
        let (letter, cells) = match &words[..] {
            [letter @ ("e" | "a"), cells @ ..] => (*letter, cells),
            ["n" | "v", ..] => {
                site_lines += 1;
                return Ok(());
            }
            _ if is_comment(&line) => return Ok(()),
            cells => ("", cells),
        };
        let width = *first_width.get_or_insert_with(|| {
            let has_letter = usize::from(!letter.is_empty());
            let roles = [Role::Unused, Role::Site, Role::Site, Role::Weight];
            entries.account.preview.set_roles(cells.len().min(3) + has_letter, &|k| roles[k + 1 - has_letter]);
            entries.mirror = match (letter, cells.len()) {
                ("a", _) => Mirror::ImpliedIfNoneIsGiven,
                (_, 2) => Mirror::Once,
                _ => Mirror::Implied,
            };
            cells.len().clamp(2, 3)
        });
        if cells.len() != width {
            let weight = if width == 3 { " and a weight" } else { "" };
            return Err(line.error(format!("should be an edge, with \"e\", two sites{weight} and nothing else")));
        }
        entries.account.preview.show(&words);
        let weight = cells.get(2).map_or(Ok(1.0), |cell| numbers.read(&line, cell))?;
        entries.push(sites.id(&line, cells[0])?, sites.id(&line, cells[1])?, weight)
    };
    lines.each(&mut take).await?;

    // The colouring benchmarks count an edge once or twice, whether they list it once or twice.
    let seen = entries.count();
    if seen > 0 && m == 2 * seen && lines.text.ends_with(['\n', '\r']) {
        entries.account.guess(format!("The \"p\" line gives {m} edges and {seen} follow, so it counts each twice."));
    } else if seen != 2 * m {
        check_count(&lines, seen, m, &mut entries.account)?;
    }
    if site_lines > 0 {
        entries.account.note(format!("The weights of single sites, on {}, are not used.", counted(site_lines, "line")));
    }
    entries.account.is_instance = entries.has_negative_pair();
    numbers.finish(&mut entries.account)?;
    note_dropped_numbers(&lines, &mut entries.account);
    sites.finish(&mut entries)?;
    Ok(entries)
}
