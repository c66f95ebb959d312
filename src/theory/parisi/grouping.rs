//! Sorts the classes of any profile into a few groups, between which S is averaged.
//!
//! The group whose traits scatter most is cut in two, again and again.

use super::functional::Groups;
use super::staircase::table;
use super::traits::{TRAITS, Traits};
use crate::model::classes::Classes;
use crate::numeric::pace::yield_if_due;
use crate::numeric::sums::sum;

/// Below this variance within a group, what tells its sites apart is rounding.
const ALIKE: f64 = 1e-14;

pub struct Grouping<'a, 'b> {
    classes: &'b mut Classes<'a>,
    t: f64,
    traits: Vec<Traits>,
    groups: Vec<Group>,
    /// The sum of s_ij over each pair of groups.
    totals: Vec<Vec<f64>>,
}

struct Group {
    members: Vec<u32>,
    sites: f64,
    cut: Cut,
}

#[derive(Clone, Copy)]
struct Cut {
    /// The trait that scatters most, and its mean.
    along: usize,
    at: f64,
    /// The sum of squared deviations, over all traits.
    scatter: f64,
}

impl<'a, 'b> Grouping<'a, 'b> {
    /// One group of all the classes.
    pub fn new(classes: &'b mut Classes<'a>, t: f64, traits: Vec<Traits>) -> Self {
        let total = sum(classes.count(), |c| classes.sizes[c] * classes.row_sums[c]);
        let everyone = (0..classes.count() as u32).collect();
        let mut grouping = Self { classes, t, traits, groups: Vec::new(), totals: vec![vec![total]] };
        grouping.groups.push(grouping.group(everyone));
        grouping
    }

    pub fn count(&self) -> usize {
        self.groups.len()
    }

    /// Whether averaging loses nothing.
    pub fn is_exact(&self) -> bool {
        self.groups.iter().all(|group| group.cut.scatter <= ALIKE * group.sites)
    }

    /// The variance of the traits that the groups leave unexplained.
    pub fn scatter(&self) -> f64 {
        sum(self.count(), |a| self.groups[a].cut.scatter) / self.classes.n as f64
    }

    /// Rough nanoseconds for each further group.
    pub fn cost(&self) -> usize {
        self.classes.cost + 5 * self.classes.count()
    }

    pub fn group_of(&self, class: usize) -> usize {
        self.groups.iter().position(|group| group.members.contains(&(class as u32))).unwrap_or(0)
    }

    /// Cuts until there are `count` groups, or nothing is left to tell apart.
    pub async fn refine(&mut self, count: usize) {
        while self.count() < count && !self.is_exact() {
            let worth = |a: usize| {
                let Group { sites, cut, .. } = &self.groups[a];
                if cut.scatter > ALIKE * sites { cut.scatter } else { 0.0 }
            };
            let widest = (0..self.count()).fold(0, |widest, a| if worth(a) > worth(widest) { a } else { widest });
            self.cut(widest);
            yield_if_due(self.cost()).await;
        }
    }

    pub fn averaged(&self, h: f64) -> Groups {
        let entry = |b: usize, a: usize| self.t * self.totals[a][b].max(0.0) / self.groups[a].sites;
        Groups {
            shares: self.groups.iter().map(|group| group.sites / self.classes.n as f64).collect(),
            coupling: table(self.count(), self.count(), &entry),
            h,
        }
    }

    fn group(&self, members: Vec<u32>) -> Group {
        // Measured from one member, so that equal traits give exactly no scatter.
        let origin = self.traits[members[0] as usize].map(f64::from);
        let mut sites = 0.0;
        let mut sums = [0.0; TRAITS];
        let mut squares = [0.0; TRAITS];
        for &class in &members {
            let size = self.classes.sizes[class as usize];
            sites += size;
            for i in 0..TRAITS {
                let deviation = f64::from(self.traits[class as usize][i]) - origin[i];
                sums[i] += size * deviation;
                squares[i] += size * deviation * deviation;
            }
        }
        let scatter = |i: usize| squares[i] - sums[i] * sums[i] / sites;
        let along = (0..TRAITS).fold(0, |along, i| if scatter(i) > scatter(along) { i } else { along });
        Group {
            members,
            sites,
            cut: Cut { along, at: origin[along] + sums[along] / sites, scatter: (0..TRAITS).map(scatter).sum() },
        }
    }

    fn cut(&mut self, parent: usize) {
        let Cut { along, at, .. } = self.groups[parent].cut;
        let members = std::mem::take(&mut self.groups[parent].members);
        let (low, high) = members.into_iter().partition(|&class| f64::from(self.traits[class as usize][along]) < at);
        let [mut kept, mut leaving] = [self.group(low), self.group(high)];
        // The totals of the part that stays are differences, which keep their digits if it is the larger.
        if kept.sites < leaving.sites {
            std::mem::swap(&mut kept, &mut leaving);
        }
        self.groups[parent] = kept;
        self.groups.push(leaving);

        let new = self.count() - 1;
        let row = self.totals_with(new);
        for (a, &total) in row[..new].iter().enumerate() {
            self.totals[parent][a] -= total;
            self.totals[a][parent] -= total;
            self.totals[a].push(total);
        }
        self.totals[parent][parent] -= row[new];
        self.totals.push(row);
    }

    /// The sum of s_ij between one group and each group.
    fn totals_with(&mut self, group: usize) -> Vec<f64> {
        let mut indicator = vec![0.0; self.classes.count()];
        self.groups[group].members.iter().for_each(|&class| indicator[class as usize] = 1.0);
        let mut image = vec![0.0; indicator.len()];
        (self.classes.product)(&indicator, &mut image);
        let of_class = |class: u32| self.classes.sizes[class as usize] * image[class as usize];
        self.groups.iter().map(|group| sum(group.members.len(), |i| of_class(group.members[i]))).collect()
    }
}
