//! The grid of the phase diagram, and the tasks that solve a model on it.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::figure::Axis;
use crate::model::ModelRecipe;
use crate::model::cost::{Cost, Work};
use crate::model::limits::{LARGEST_H, LARGEST_T};
use crate::model::profile::{Profile, Recipe};
use crate::numeric::filling::fill;
use crate::record::words;
use crate::settings::Attributes;
use crate::tasks::{Reporter, Task, Tasks, Ticket};
use crate::theory::fixed_point::FixedPoint;

pub const COLUMNS: usize = 61;
pub const ROWS: usize = 41;
/// The grid is filled at every fourth node, then every second, then all.
pub const STRIDES: [usize; 3] = [4, 2, 1];
/// The cells along each side of a [`Tile`].
const SIDE: usize = 20;
/// If solving every node would take longer than this, the smooth parts of the plane are interpolated.
const MOST_SECONDS_IN_FULL: f64 = 2.0;

words! {
    pub enum Axes {
        /// (t, h)
        Paper = "paper" as "t and h",
        /// (T, H) = (1/sqrt(t), h/sqrt(t))
        Physics = "physics" as "T and H",
    }
}

/// Evenly spaced nodes along one axis.
#[derive(Clone, Copy)]
pub struct Nodes {
    pub first: f64,
    pub last: f64,
    count: usize,
}

impl Nodes {
    fn spacing(self) -> f64 {
        (self.last - self.first) / (self.count - 1) as f64
    }

    fn at(self, node: usize) -> f64 {
        self.first + node as f64 * self.spacing()
    }

    fn nearest(self, value: f64) -> f64 {
        self.at((((value - self.first) / self.spacing()).round() as usize).min(self.count - 1))
    }

    /// Each node is the centre of its cell.
    pub fn cells(self) -> (f64, f64) {
        (self.first - self.spacing() / 2.0, self.spacing())
    }

    pub fn axis(self, label: &str) -> Axis {
        Axis::linear(label).from(self.first - self.spacing() / 2.0).to(self.last + self.spacing() / 2.0)
    }
}

pub const UP: Nodes = Nodes { first: 0.0, last: 1.4, count: ROWS };

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Setting {
    pub t: f64,
    pub h: f64,
}

impl Axes {
    pub fn across(self) -> Nodes {
        match self {
            Self::Paper => Nodes { first: 0.0, last: 4.0, count: COLUMNS },
            Self::Physics => Nodes { first: 0.25, last: 1.75, count: COLUMNS },
        }
    }

    pub fn setting(self, x: f64, y: f64) -> Setting {
        if self == Self::Paper { Setting { t: x, h: y } } else { Setting { t: 1.0 / (x * x), h: y / x } }
    }

    pub fn place(self, Setting { t, h }: Setting) -> (f64, f64) {
        if self == Self::Paper { (t, h) } else { (1.0 / t.sqrt(), h / t.sqrt()) }
    }

    /// The settings of the node whose cell holds a point, which is the one that the cursor reads.
    pub fn pick(self, (x, y): (f64, f64)) -> Attributes {
        let Setting { t, h } = self.setting(self.across().nearest(x), UP.nearest(y));
        let rounded = |value: f64| (1e4 * value).round() / 1e4;
        Attributes::of_numbers([("t", rounded(t.min(LARGEST_T))), ("h", rounded(h.min(LARGEST_H)))])
    }
}

/// No task depends on the current t and h, or on what the colours show.
#[derive(Clone, Serialize)]
pub struct Plane {
    pub model: ModelRecipe,
    pub axes: Axes,
}

#[derive(Serialize, Deserialize)]
pub struct Node {
    /// Counted row by row.
    pub number: usize,
    pub stability: f64,
    pub mean_q: f64,
    pub free_energy: f64,
}

impl Node {
    fn new(row: usize, column: usize, values: [f64; 3]) -> Self {
        // None of them is ever negative, but an interpolation could be.
        let [stability, mean_q, free_energy] = values.map(|value| value.max(0.0));
        Self { number: row * COLUMNS + column, stability, mean_q, free_energy }
    }
}

impl Plane {
    fn cost(&self, points: usize) -> Cost {
        self.model.size().cost(Work::Solve { points })
    }

    pub fn is_interpolated(&self) -> bool {
        // With a signal, each class of an open band's sites needs a quadrature, which the estimate leaves out.
        let is_dear_band =
            self.model.signal.is_felt() && matches!(self.model.profile, Recipe::Band { ring: false, .. });
        is_dear_band || self.cost(ROWS * COLUMNS).seconds > MOST_SECONDS_IN_FULL
    }

    pub fn plan(&self, tasks: &mut Tasks) -> Vec<Ticket<Vec<Node>>> {
        let mut tickets = Vec::new();
        if self.is_interpolated() {
            for row in (0..ROWS - 1).step_by(SIDE) {
                for column in (0..COLUMNS - 1).step_by(SIDE) {
                    tickets.push(tasks.add(Tile { plane: self.clone(), row, column }));
                }
            }
            return tickets;
        }
        for (round, stride) in STRIDES.into_iter().enumerate() {
            for row in (0..ROWS).step_by(stride) {
                let is_new = |column: &usize| round == 0 || !(row | column).is_multiple_of(2 * stride);
                let columns = (0..COLUMNS).step_by(stride).filter(is_new).collect();
                tickets.push(tasks.add_in_round(round, Row { plane: self.clone(), row, columns }));
            }
        }
        tickets
    }

    /// The numbers of a [`Node`].
    async fn solve(&self, profile: &Profile, row: usize, column: usize) -> Result<[f64; 3]> {
        let Setting { t, h } = self.axes.setting(self.axes.across().at(column), UP.at(row));
        let model = self.model.on_at(profile.clone(), t, h)?;
        let mut point = match self.is_interpolated() {
            true => FixedPoint::find_roughly(&model).await?,
            false => FixedPoint::find(&model).await?,
        };
        let mean_q = point.sites.classes.mean(|a| point.q[a]);
        let free_energy = point.free_energy().await;
        Ok([point.stability(model.profile(), 1e-4).await, mean_q, free_energy])
    }
}

/// Some nodes of one row.
#[derive(Serialize)]
struct Row {
    plane: Plane,
    row: usize,
    columns: Vec<usize>,
}

impl Task for Row {
    type Outcome = Vec<Node>;

    fn cost(&self) -> Cost {
        self.plane.cost(self.columns.len())
    }

    async fn run(&self, _: &Reporter) -> Result<Vec<Node>> {
        let profile = self.plane.model.profile.shared().await?;
        let mut nodes = Vec::new();
        for &column in &self.columns {
            nodes.push(Node::new(self.row, column, self.plane.solve(&profile, self.row, column).await?));
        }
        Ok(nodes)
    }
}

/// A square of nodes, known by its lowest corner. Every fourth row is filled in, and then every column.
#[derive(Serialize)]
struct Tile {
    plane: Plane,
    row: usize,
    column: usize,
}

impl Task for Tile {
    type Outcome = Vec<Node>;

    fn cost(&self) -> Cost {
        self.plane.cost(SIDE * SIDE / 4)
    }

    async fn run(&self, reporter: &Reporter) -> Result<Vec<Node>> {
        let profile = self.plane.model.profile.shared().await?;
        let solve =
            async |up: usize, across: usize| self.plane.solve(&profile, self.row + up, self.column + across).await;
        let mut columns = vec![[None; SIDE + 1]; SIDE + 1];
        for up in (0..=SIDE).step_by(STRIDES[0]) {
            let mut row = [None; SIDE + 1];
            // Without a field, q is exactly 0 up to the threshold, which an interpolation would blur.
            for across in (0..=SIDE).step_by(if self.row + up == 0 { 1 } else { STRIDES[0] }) {
                row[across] = Some(solve(up, across).await?);
            }
            fill(&mut row, async |across| solve(up, across).await).await?;
            columns.iter_mut().zip(row).for_each(|(column, values)| column[up] = values);
            reporter.publish(&self.nodes(&columns), 0.7 * up as f64 / SIDE as f64);
        }
        for (across, column) in columns.iter_mut().enumerate() {
            fill(column, async |up| solve(up, across).await).await?;
        }
        Ok(self.nodes(&columns))
    }
}

impl Tile {
    fn nodes(&self, columns: &[[Option<[f64; 3]>; SIDE + 1]]) -> Vec<Node> {
        let mut nodes = Vec::new();
        for (column, known) in (self.column..).zip(columns) {
            nodes.extend((self.row..).zip(known).filter_map(|(row, &values)| Some(Node::new(row, column, values?))));
        }
        nodes
    }
}
