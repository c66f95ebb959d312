//! The kinds of profile, their fields, and how those become a [`Recipe`].

use std::sync::LazyLock;

use super::controls::{Choice, Control};
use super::{
    Attributes, Declaration, Form, Input, Kind, Parameter, Parameters, Source, choice, flag, parameters, real, seed,
    text, whole,
};
use crate::error::{Error, Result, quoted, refuse, typed};
use crate::model::column::Column;
use crate::model::limits::{MOST_BLOCKS, MOST_SITES};
use crate::model::profile::{MatrixSource, Preset, Recipe, Shape};

pub struct ProfileKind {
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    /// A small instance to draw as its icon, spelt as in a link. A kind without one has no button.
    pub icon: &'static str,
    pub read: fn(&mut Form) -> Result<Recipe>,
}

pub const KINDS: &[ProfileKind] = &[
    ProfileKind {
        name: "sk",
        label: "SK",
        help: "The classical model: every pair has variance 1/n.",
        icon: "n=24",
        read: |form| Ok(Recipe::Sk { n: Sk::read(form).n }),
    },
    ProfileKind {
        name: "band",
        label: "Band",
        help: "Spins along a line, each coupled to those nearby.",
        icon: "n=24&half-width=7&shape=triangle",
        read: |form| {
            let Band { n, ring, half_width, shape } = Band::read(form);
            Ok(Recipe::Band { n, half_width, shape, ring })
        },
    },
    ProfileKind {
        name: "blocks",
        label: "Blocks",
        help: "A few species of spins, with one variance for each pair of species.",
        icon: "n=24",
        read: blocks,
    },
    ProfileKind {
        name: "regular",
        label: "Regular",
        help: "A random graph in which every site has the same number of neighbours.",
        icon: "n=12&degree=4",
        read: |form| {
            let Regular { n, degree, seed } = Regular::read(form);
            Ok(Recipe::Regular { n, degree, seed })
        },
    },
    ProfileKind {
        name: "random",
        label: "Random",
        help: "An Erdős–Rényi graph: each pair is coupled by chance, so degrees vary.",
        icon: "n=24&degree=4",
        read: |form| {
            let Random { n, degree, seed } = Random::read(form);
            Ok(Recipe::Random { n, degree, seed })
        },
    },
    ProfileKind {
        name: "lattice",
        label: "Lattice",
        help: "Spins on a two-dimensional torus, each coupled to those within a radius.",
        icon: "side=5&radius=1",
        read: |form| {
            let Lattice { side, radius } = Lattice::read(form);
            Ok(Recipe::Lattice { side, radius })
        },
    },
    ProfileKind {
        name: "matrix",
        label: "Matrix",
        help: "Any variances, as a list of pairs.",
        icon: "",
        read: |form| {
            let (matrix, Extras { normalise, .. }) = listed(form);
            Ok(Recipe::Matrix { matrix, normalise })
        },
    },
    ProfileKind {
        name: "formula",
        label: "Formula",
        help: "Any symmetric function of two positions.",
        icon: "n=24&formula=floor(4*sin(4*x)^2*sin(4*y)^2)",
        read: |form| {
            let Formula { formula, n } = Formula::read(form);
            Ok(Recipe::Formula { n, formula })
        },
    },
    ProfileKind {
        name: "couplings",
        label: "Couplings",
        help: "Fixed couplings in place of random ones.",
        icon: "",
        read: couplings,
    },
];

pub(super) const USUAL_SITES: f64 = 1000.0;

const fn sites(slider_end: f64) -> Parameter<usize> {
    whole(1, MOST_SITES)
        .or(USUAL_SITES)
        .log_slider(10.0, slider_end)
        .required()
        .label("sites $n$")
        .help("The number of spins.")
}

const fn degree<T>(range: Parameter<T>, n: usize) -> Parameter<T> {
    let help = "The mean number of neighbours of a site, K.";
    range.or(16.0).log_slider(2.0, 256.0).fitting(n as f64 - 1.0).required().label("degree $K$").help(help)
}

const GRAPH_SEED: Parameter<u32> = seed().label("graph seed").help("Names the random graph.");
const LIST: Parameter<Column> = Parameter::of(Kind::List);
const UNCHECKED: Parameter<Option<Input>> = Parameter::of(Kind::Unchecked);

parameters! {
    struct Sk {
        n: usize = sites(1e4),
    }
}

parameters! {
    struct Band {
        n: usize = sites(5e5),
        /// Closes the band into a ring, so that every row sums to 1.
        ring: bool = flag(false).label("join the ends"),
        /// How many sites to either side a spin is coupled to. K is twice this.
        half_width: usize = whole(1, MOST_SITES).or(32.0).log_slider(1.0, 1000.0)
            .fitting(((n - 1) / if ring { 2 } else { 1 }) as f64).required().label("half-width"),
        /// How the variance falls with distance.
        shape: Shape = choice().label("shape"),
    }
}

parameters! {
    struct Regular {
        n: usize = sites(1e5),
        degree: usize = degree(whole(1, MOST_SITES), n),
        seed: u32 = GRAPH_SEED,
    }
}

parameters! {
    struct Random {
        n: usize = sites(1e5),
        degree: f64 = degree(real(0.0, MOST_SITES as f64), n),
        seed: u32 = GRAPH_SEED,
    }
}

parameters! {
    struct Lattice {
        /// The torus has side x side sites.
        side: usize = whole(3, MOST_SITES.isqrt()).or(32.0).log_slider(4.0, 1000.0).required().label("side"),
        /// Sites within this distance are coupled.
        radius: f64 = real(1.0, MOST_SITES as f64).or(4.0).slider(1.0, 16.0, 0.5)
            .fitting((side as f64 - 1.0) / 2.0).required().label("radius"),
    }
}

parameters! {
    struct Formula {
        /// n times the variance between the sites at x and y, which run from 0 to 1.
        formula: String = text("4*exp(-(x-y)^2/0.02)").required().label("$f(x, y)$"),
        n: usize = sites(2000.0).or(200.0),
    }
}

parameters! {
    struct Blocks {
        is_table: bool = has_table,
        /// Fills in the sizes and variances of the blocks, for n sites.
        preset: Preset = choice().required().used_if(!is_table).label("preset"),
        n: usize = sites(1e4).used_if(!is_table),
        /// The number of sites in each block.
        sizes: Column = LIST.required().used_if(is_table).label("sizes"),
        /// n times the variance between two blocks, row by row.
        variances: Vec<Column> = Parameter::of(Kind::Table).required().used_if(is_table).label("variances"),
    }
}

/// Blocks come from a preset or from a table, never from both.
fn has_table(form: &mut Form) -> bool {
    let first_given = |names: [&'static str; 2]| names.into_iter().find(|name| form.is_given(name));
    match (first_given(["preset", "n"]), first_given(["sizes", "variances"])) {
        (Some(preset), Some(table)) => {
            form.refuse(Error::new(
                preset,
                format!("and {table} are both given; give either preset and n, or sizes and variances"),
            ));
            true
        }
        (None, None) => form.has_default("sizes") || matches!(form.source(), Source::Object(_)),
        (_, table) => table.is_some(),
    }
}

fn blocks(form: &mut Form) -> Result<Recipe> {
    let Blocks { is_table, preset, n, sizes, variances } = Blocks::read(form);
    if !is_table {
        let (sizes, variances) = preset.fill(n)?;
        return Ok(Recipe::Blocks { sizes, variances });
    }
    let short_list = |name: &str, list: &Column| {
        if list.count() > MOST_BLOCKS {
            refuse!(name, "lists {} blocks; give from 1 to {MOST_BLOCKS}", list.count());
        }
        Ok(list.numbers())
    };
    let size = |size: f64| {
        if !(1.0..=MOST_SITES as f64).contains(&size) || size.fract() != 0.0 {
            refuse!("sizes", "holds {}; give whole numbers from 1 to {MOST_SITES}", typed(size));
        }
        Ok(size as usize)
    };
    Ok(Recipe::Blocks {
        sizes: short_list("sizes", &sizes)?.into_iter().map(size).collect::<Result<_>>()?,
        variances: variances.iter().map(|row| short_list("variances", row)).collect::<Result<_>>()?,
    })
}

parameters! {
    struct Entries {
        n: usize = whole(1, MOST_SITES).required(),
        rows: Column = LIST.required(),
        cols: Column = LIST.required(),
        values: Column = LIST.required(),
    }
}

parameters! {
    /// What stands beside a matrix's entries. All that `readMatrix` returns is accepted.
        #[expect(dead_code, reason = "notes are accepted and not used")]
    struct Extras {
        /// Scales S so that its largest row sum is 1.
        normalise: bool = flag(false).label("normalise"),
        diagonal: Option<Column> = LIST.optional(),
        /// The names of the sites.
        labels: Option<Input> = UNCHECKED,
        notes: Option<Input> = UNCHECKED,
    }
}

parameters! {
    struct Signs {
        /// Changes every sign. Max-cut files reward opposite spins, so they need this.
        flip: bool = flag(false).label("flip the sign"),
        /// Takes the diagonal as fields on the sites, scaled and flipped with the couplings.
        local_fields: bool = flag(false).label("the diagonal is local fields"),
    }
}

fn listed(form: &mut Form) -> (MatrixSource, Extras) {
    let Entries { n, rows, cols, values } = Entries::read(form);
    let extras = Extras::read(form);
    if let Source::Object(_) = form.source() {
        // The rest of what `readMatrix` says of a file.
        ["format", "offset", "isInstance", "guesses", "preview"].into_iter().for_each(|name| form.allow(name));
    }
    form.keep_site_names(extras.labels.clone());
    (MatrixSource { n, rows, cols, values }, extras)
}

fn couplings(form: &mut Form) -> Result<Recipe> {
    let (couplings, Extras { normalise, diagonal, .. }) = listed(form);
    let Signs { flip, local_fields } = Signs::read(form);
    // Attributes leave out a diagonal of zeros.
    if local_fields && diagonal.is_none() && matches!(form.source(), Source::Object(_)) {
        refuse!(
            "localFields",
            "is true, but there is no diagonal; give one with a field for each site, or leave it off"
        );
    }
    Ok(Recipe::Given { couplings, normalise, flip, diagonal: diagonal.filter(|_| local_fields) })
}

/// Every attribute that some kind of profile has. With `file`, the page names a matrix too large for attributes.
pub fn attribute_names() -> &'static [String] {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let controls = KINDS.iter().flat_map(|kind| Form::declared(kind.read));
        controls.map(|control| super::attributes::spelling(&control.name, true)).chain(["file".into()]).collect()
    });
    &NAMES
}

const PROFILE: Declaration = Declaration {
    kind: Kind::Profile(|| {
        let offered = KINDS.iter().filter(|kind| !kind.icon.is_empty());
        offered.map(|kind| Choice { value: kind.name, label: kind.label, help: kind.help }).collect()
    }),
    label: "profile",
    help: "The variance profile S: how strongly each pair of spins is coupled.",
    is_required: true,
    is_used: true,
    is_main: false,
    resets: &[],
};

/// Reads `profile`, or `couplings` in its place. Attributes that name no profile adjust `default`.
pub fn read(form: &mut Form, default: Option<&str>) -> Recipe {
    let defaults = Attributes::parse(default.unwrap_or_default());
    let default_kind = defaults.get("profile").unwrap_or_default();
    let nothing = Attributes::default();
    match form.source() {
        source @ Source::Attributes { given, .. } => {
            form.allow("file");
            match given.get("profile") {
                Some(kind) => read_fields(form, kind, source, Attributes::default(), "profile"),
                None => read_fields(form, default_kind, source, defaults.clone(), "profile"),
            }
        }
        Source::Object(object) => {
            let recipe = match (object.get("profile"), object.get("couplings")) {
                (None, None) if default.is_some() => {
                    read_fields(form, default_kind, Source::attributes(&nothing), defaults.clone(), "profile")
                }
                (profile, couplings) => read_object(form, profile, couplings).unwrap_or_else(|error| {
                    form.allow("profile");
                    stand_in(form, error)
                }),
            };
            form.allow("couplings");
            recipe
        }
    }
}

fn read_object(form: &mut Form, profile: Option<&Input>, couplings: Option<&Input>) -> Result<Recipe> {
    let (kind, object, parent) = match (profile, couplings) {
        (Some(_), Some(_)) => refuse!("couplings", "and profile are both given; keep one of them"),
        (None, None) => refuse!("profile", "is missing; give {}", PROFILE.kind.expected()),
        (None, Some(object @ Input::Object(_))) => ("couplings", object, "couplings"),
        (None, Some(other)) => refuse!("couplings", "is {other}; give an object"),
        (Some(object @ Input::Object(_)), None) => match object.get("kind") {
            Some(Input::Text(kind)) => (kind.as_str(), object, "profile"),
            other => return Err(unknown_kind(&other.map_or("missing".into(), Input::to_string))),
        },
        (Some(other), None) => refuse!("profile", "is {other}; give {}", PROFILE.kind.expected()),
    };
    Ok(read_fields(form, kind, Source::Object(object), Attributes::default(), parent))
}

fn read_fields(form: &mut Form, name: &str, source: Source, defaults: Attributes, parent: &str) -> Recipe {
    form.show(Control::new("profile".into(), false, PROFILE, name), Some(&name.into()));
    let Some(kind) = KINDS.iter().find(|kind| kind.name == name) else {
        // The unknown kind is the error to report, not its fields.
        attribute_names()
            .iter()
            .filter(|_| matches!(source, Source::Attributes { .. }))
            .for_each(|name| form.allow(name));
        return stand_in(form, unknown_kind(&quoted(name)));
    };
    let mut inner = Form::of_profile(&format!("a {name} profile"), source, defaults);
    let recipe = (kind.read)(&mut inner);
    if parent == "profile" && matches!(source, Source::Object(_)) {
        inner.allow("kind");
    }
    form.absorb(inner, parent);
    let checked = recipe.map_err(|error| error.within(parent)).and_then(|recipe| recipe.check().map(|()| recipe));
    checked.unwrap_or_else(|error| stand_in(form, error))
}

fn unknown_kind(found: &str) -> Error {
    let names: Vec<&str> = KINDS.iter().map(|kind| kind.name).collect();
    Error::new("profile.kind", format!("is {found}; give one of {}", names.join(", ")))
}

/// Lets the form go on to the parameters that follow a bad profile.
fn stand_in(form: &mut Form, error: Error) -> Recipe {
    form.refuse(error);
    Recipe::Sk { n: 1 }
}
