//! What a reader tells the user: the format, the rules that it applied, its guesses and the first lines.

use super::Format;
use super::cells::is_missing;
use crate::error::shortened;
use crate::record::{Word, record, words};

pub const PREVIEW_LINES: usize = 5;
const PREVIEW_COLUMNS: usize = 24;

words! {
    pub enum Role {
        Site = "site",
        Weight = "weight",
        Label = "label",
        Entry = "entry",
        Unused = "unused",
    }
}

record! {
    #[derive(Clone, Debug, Default)]
    pub struct Preview {
        /// For each of the first columns: "site", "weight", "label", "entry" or "unused".
        pub roles: Vec<String>,
        /// The name of each column, or none.
        pub header: Vec<String>,
        /// The first lines of data, with tabs between their cells.
        pub lines: Vec<String>,
    }
}

impl Preview {
    pub(super) fn set_roles(&mut self, count: usize, role: &dyn Fn(usize) -> Role) {
        self.roles = (0..count.min(PREVIEW_COLUMNS)).map(|column| role(column).name().into()).collect();
    }

    /// For the columns `site site weight`, or the first two of them.
    pub(super) fn set_edge_roles(&mut self, count: usize) {
        self.set_roles(count, &|column| if column < 2 { Role::Site } else { Role::Weight });
    }

    pub(super) fn set_header(&mut self, names: &[&str]) {
        self.header = names.iter().take(PREVIEW_COLUMNS).map(|name| shortened(name)).collect();
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.lines.len() == PREVIEW_LINES
    }

    /// Keeps a line if it is one of the first.
    #[inline(always)]
    pub(super) fn show(&mut self, cells: &[impl AsRef<str>]) {
        if !self.is_full() {
            self.keep(&mut cells.iter().map(AsRef::as_ref));
        }
    }

    fn keep(&mut self, cells: &mut dyn Iterator<Item = &str>) {
        let shown = |cell: &str| if is_missing(cell) { String::new() } else { shortened(cell).replace('\t', " ") };
        self.lines.push(cells.take(PREVIEW_COLUMNS).map(shown).collect::<Vec<String>>().join("\t"));
    }
}

#[derive(Clone, Debug, Default)]
pub struct Account {
    pub format: Format,
    /// What was read, and by which rule.
    pub notes: Vec<String>,
    /// Those of the notes that the file does not prove.
    pub guesses: Vec<String>,
    /// Whether the file plainly states an energy to be minimised, with its fields on the diagonal.
    pub is_instance: bool,
    pub preview: Preview,
}

impl Account {
    pub(super) fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    pub(super) fn guess(&mut self, note: String) {
        self.guesses.push(note.clone());
        self.notes.push(note);
    }
}

/// "1 site", or "2 sites".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
