//! The kinds of profile, their fields, and how an object of those fields becomes a [`Recipe`].

use super::{Input, Kind, Number, Pairs, Parameter, Settings};
use crate::error::{Result, refuse, typed};
use crate::model::limits::{MOST_BLOCKS, MOST_SITES};
use crate::model::profile::{MatrixSource, Preset, Recipe, Shape};

pub struct ProfileKind {
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub fields: &'static [Parameter],
    /// The fields that the API must be given. Attributes and links have defaults for them too.
    pub required: &'static [&'static str],
    /// A small instance to draw as its icon, as attributes. A kind without one has no button.
    pub icon: &'static [(&'static str, &'static str)],
    recipe: fn(&Settings) -> Result<Recipe>,
}

const fn sites(slider_end: f64) -> Parameter {
    Number::whole(1, MOST_SITES).or(1000.0).log_slider(10.0, slider_end).named("n", "sites $n$", "The number of spins.")
}

const HALF_WIDTH: Parameter = Number::whole(1, MOST_SITES)
    .or(32.0)
    .log_slider(1.0, 1000.0)
    .fitting(|value| ((value("n") - 1.0) / (1.0 + value("ring"))).floor())
    .named("halfWidth", "half-width", "How many sites to either side a spin is coupled to. K is twice this.");
const SHAPES: [Shape; 4] = [Shape::Flat, Shape::Triangle, Shape::Exponential, Shape::Power];
const SHAPE: Parameter =
    Kind::Choice(&[("flat", "flat"), ("triangle", "triangle"), ("exponential", "exponential"), ("power", "power law")])
        .named("shape", "shape", "How the variance falls with distance.");
const RING: Parameter =
    Kind::Flag(false).named("ring", "join the ends", "Closes the band into a ring, so that every row sums to 1.");

const PRESETS: [Preset; 4] = [Preset::TwoSpecies, Preset::Bipartite, Preset::Deep, Preset::CorePeriphery];
const PRESET: Parameter = Kind::Choice(&[
    ("two-species", "two species"),
    ("bipartite", "bipartite"),
    ("deep", "deep (layered)"),
    ("core-periphery", "core-periphery"),
])
.named("preset", "preset", "Fills in the sizes and variances of the blocks, for n sites.");
const SIZES: Parameter = Kind::List.named("sizes", "sizes", "The number of sites in each block.");
const VARIANCES: Parameter =
    Kind::Table.named("variances", "variances", "n times the variance between two blocks, row by row.");

const fn degree(range: Number) -> Parameter {
    let help = "The mean number of neighbours of a site, K.";
    range.or(16.0).log_slider(2.0, 256.0).fitting(|value| value("n") - 1.0).named("degree", "degree $K$", help)
}
const GRAPH_SEED: Parameter = Kind::Seed.named("seed", "graph seed", "Names the random graph.");

const SIDE: Parameter = Number::whole(3, MOST_SITES.isqrt()).or(32.0).log_slider(4.0, 1000.0).named(
    "side",
    "side",
    "The torus has side x side sites.",
);
const RADIUS: Parameter = Number::real(1.0, MOST_SITES as f64)
    .or(4.0)
    .slider(1.0, 16.0, 0.5)
    .fitting(|value| (value("side") - 1.0) / 2.0)
    .named("radius", "radius", "Sites within this distance are coupled.");

const FORMULA: Parameter = Kind::Text("4*exp(-(x-y)^2/0.02)").named(
    "formula",
    "$f(x, y)$",
    "n times the variance between the sites at x and y, which run from 0 to 1.",
);
const FORMULA_SITES: Parameter =
    Number::whole(1, MOST_SITES).or(200.0).log_slider(10.0, 2000.0).named("n", "sites $n$", "The number of spins.");

// A field without a label has no control.
const SIZE: Parameter = Number::whole(1, MOST_SITES).named("n", "", "");
const ROWS: Parameter = Kind::List.named("rows", "", "");
const COLS: Parameter = Kind::List.named("cols", "", "");
const VALUES: Parameter = Kind::List.named("values", "", "");
const DIAGONAL: Parameter = Kind::List.named("diagonal", "", "");
const LABELS: Parameter = Kind::Ignored.named("labels", "", "");
const NOTES: Parameter = Kind::Ignored.named("notes", "", "");
const FLIP: Parameter = Kind::Flag(false).named(
    "flip",
    "flip the sign",
    "Max-cut files reward opposite spins, so their signs must be flipped.",
);
const LOCAL_FIELDS: Parameter =
    Kind::Flag(false).named("localFields", "the diagonal is local fields", "If not, the diagonal means nothing.");
const NORMALISE: Parameter =
    Kind::Flag(false).named("normalise", "normalise", "Scales S so that its largest row sum is 1.");
const MATRIX_FIELDS: &[&str] = &["n", "rows", "cols", "values"];

pub const KINDS: &[ProfileKind] = &[
    ProfileKind {
        name: "sk",
        label: "SK",
        help: "The classical model: every pair has variance 1/n.",
        fields: &[sites(1e4)],
        required: &["n"],
        icon: &[("n", "24")],
        recipe: |fields| Ok(Recipe::Sk { n: fields.whole("n") }),
    },
    ProfileKind {
        name: "band",
        label: "Band",
        help: "Spins along a line, each coupled to those nearby.",
        fields: &[sites(1e6), HALF_WIDTH, SHAPE, RING],
        required: &["n", "halfWidth"],
        icon: &[("n", "24"), ("half-width", "7"), ("shape", "triangle")],
        recipe: |fields| {
            let (n, half_width) = (fields.whole("n"), fields.whole("halfWidth"));
            Ok(Recipe::Band { n, half_width, shape: SHAPES[fields.choice("shape")], ring: fields.flag("ring") })
        },
    },
    ProfileKind {
        name: "blocks",
        label: "Blocks",
        help: "A few species of spins, with one variance for each pair of species.",
        fields: &[PRESET, sites(1e4), SIZES, VARIANCES],
        required: &[],
        icon: &[("n", "24")],
        recipe: blocks,
    },
    ProfileKind {
        name: "regular",
        label: "Regular",
        help: "A random graph in which every site has the same number of neighbours.",
        fields: &[sites(1e5), degree(Number::whole(1, MOST_SITES)), GRAPH_SEED],
        required: &["n", "degree"],
        icon: &[("n", "12"), ("degree", "4")],
        recipe: |fields| {
            Ok(Recipe::Regular { n: fields.whole("n"), degree: fields.whole("degree"), seed: fields.seed() })
        },
    },
    ProfileKind {
        name: "random",
        label: "Random",
        help: "An Erdős–Rényi graph: each pair is coupled by chance, so degrees vary.",
        fields: &[sites(1e5), degree(Number::real(0.0, MOST_SITES as f64)), GRAPH_SEED],
        required: &["n", "degree"],
        icon: &[("n", "24"), ("degree", "4")],
        recipe: |fields| {
            Ok(Recipe::Random { n: fields.whole("n"), degree: fields.number("degree"), seed: fields.seed() })
        },
    },
    ProfileKind {
        name: "lattice",
        label: "Lattice",
        help: "Spins on a two-dimensional torus, each coupled to those within a radius.",
        fields: &[SIDE, RADIUS],
        required: &["side", "radius"],
        icon: &[("side", "5"), ("radius", "1")],
        recipe: |fields| Ok(Recipe::Lattice { side: fields.whole("side"), radius: fields.number("radius") }),
    },
    ProfileKind {
        name: "matrix",
        label: "Matrix",
        help: "Any variances, as a list of pairs.",
        fields: &[SIZE, ROWS, COLS, VALUES, NORMALISE, DIAGONAL, LABELS, NOTES],
        required: MATRIX_FIELDS,
        icon: &[],
        recipe: |fields| Ok(Recipe::Matrix { matrix: matrix(fields)?, normalise: fields.flag("normalise") }),
    },
    ProfileKind {
        name: "formula",
        label: "Formula",
        help: "Any symmetric function of two positions.",
        fields: &[FORMULA, FORMULA_SITES],
        required: &["n", "formula"],
        icon: &[("n", "24"), ("formula", "floor(4*sin(4*x)^2*sin(4*y)^2)")],
        recipe: |fields| Ok(Recipe::Formula { n: fields.whole("n"), formula: fields.text("formula").into() }),
    },
    ProfileKind {
        name: "couplings",
        label: "Couplings",
        help: "Fixed couplings in place of random ones.",
        fields: &[SIZE, ROWS, COLS, VALUES, NORMALISE, FLIP, LOCAL_FIELDS, DIAGONAL, LABELS, NOTES],
        required: MATRIX_FIELDS,
        icon: &[],
        recipe: |fields| {
            let diagonal = fields
                .raw("diagonal")
                .filter(|_| fields.flag("localFields"))
                .map(|list| list.column("diagonal"))
                .transpose()?;
            Ok(Recipe::Given {
                couplings: matrix(fields)?,
                normalise: fields.flag("normalise"),
                flip: fields.flag("flip"),
                diagonal,
            })
        },
    },
];

pub fn kind(name: &str) -> Option<&'static ProfileKind> {
    KINDS.iter().find(|kind| kind.name == name)
}

/// Reads `{ kind, ...fields }`, and spells it as attributes if it is small enough.
pub fn read(profile: &Input) -> Result<(Recipe, Option<Pairs>)> {
    let named = profile.get("kind").unwrap_or(&Input::Other("missing"));
    let Some(kind) = (if let Input::Text(name) = named { kind(name) } else { None }) else {
        refuse!(
            "profile.kind",
            "is {named}; give one of {}",
            KINDS.iter().map(|kind| kind.name).collect::<Vec<_>>().join(", ")
        );
    };
    read_fields(
        kind,
        &Input::Object(profile.fields("profile")?.iter().filter(|(name, _)| name != "kind").cloned().collect()),
        "profile",
    )
}

fn read_fields(kind: &ProfileKind, fields: &Input, parent: &str) -> Result<(Recipe, Option<Pairs>)> {
    let required = if kind.name == "blocks" { blocks_required(fields) } else { Ok(kind.required) };
    let settings = required
        .and_then(|required| Settings::read(&format!("a {} profile", kind.name), fields, kind.fields, required));
    let settings = settings.map_err(|error| error.within(parent))?;
    let recipe = (kind.recipe)(&settings).map_err(|error| error.within(parent))?;
    recipe.check(false)?;
    let is_used = |name: &str| fields.get("sizes").is_none() || !["preset", "n"].contains(&name);
    let spelt = |pairs: Pairs| {
        [("profile".into(), kind.name.into())]
            .into_iter()
            .chain(pairs.into_iter().filter(|pair| is_used(&pair.0)))
            .collect()
    };
    Ok((recipe, settings.attributes(kind.fields, true).map(spelt)))
}

/// Reads `{ n, rows, cols, values }` as fixed couplings.
pub fn read_couplings(couplings: &Input) -> Result<(Recipe, Option<Pairs>)> {
    couplings.fields("couplings")?;
    read_fields(kind("couplings").expect("a listed kind"), couplings, "couplings")
}

fn matrix(fields: &Settings) -> Result<MatrixSource> {
    let column = |name: &str| fields.raw(name).expect("a required field").column(name);
    Ok(MatrixSource { n: fields.whole("n"), rows: column("rows")?, cols: column("cols")?, values: column("values")? })
}

/// Blocks come from a preset or from a table, never from both.
fn blocks_required(fields: &Input) -> Result<&'static [&'static str]> {
    let first_of = |names: [&'static str; 2]| names.into_iter().find(|name| fields.get(name).is_some());
    match (first_of(["preset", "n"]), first_of(["sizes", "variances"])) {
        (Some(preset), Some(table)) => {
            refuse!(preset, "and {table} are both given; give either preset and n, or sizes and variances")
        }
        (Some(_), None) => Ok(&["preset", "n"]),
        (None, _) => Ok(&["sizes", "variances"]),
    }
}

fn blocks(fields: &Settings) -> Result<Recipe> {
    let Some((sizes, variances)) = fields.raw("sizes").zip(fields.raw("variances")) else {
        let (sizes, variances) = PRESETS[fields.choice("preset")].fill(fields.whole("n"))?;
        return Ok(Recipe::Blocks { sizes, variances });
    };
    let short_list = |name: &str, list: &Input| {
        let column = list.column(name)?;
        if column.count() > MOST_BLOCKS {
            refuse!(name, "lists {} blocks; give from 1 to {MOST_BLOCKS}", column.count());
        }
        Ok(column.numbers())
    };
    let size = |size: f64| {
        if !(1.0..=MOST_SITES as f64).contains(&size) || size.fract() != 0.0 {
            refuse!("sizes", "holds {}; give whole numbers from 1 to {MOST_SITES}", typed(size));
        }
        Ok(size as usize)
    };
    let Input::List(rows) = variances else { refuse!("variances", "is {variances}; give {}", VARIANCES.expected()) };
    Ok(Recipe::Blocks {
        sizes: short_list("sizes", sizes)?.into_iter().map(size).collect::<Result<_>>()?,
        variances: rows.iter().map(|row| short_list("variances", row)).collect::<Result<_>>()?,
    })
}
