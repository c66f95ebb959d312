//! A figure's numbers as CSV, one row for each point or cell.

use super::Figure;
use super::text::plain;
use crate::formats::guarded;

fn label(markup: &str) -> String {
    guarded(&plain(markup))
}

pub(super) fn number(value: f64) -> String {
    if value.is_finite() { crate::error::typed(value) } else { String::new() }
}

impl Figure {
    /// A `link` fills the first row of a last column, since a comment would need an option in every reader.
    pub fn csv(&self, link: Option<&str>) -> String {
        let mut links = link.map(|link| ["link".into(), guarded(link)].into_iter());
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut write = |mut cells: Vec<String>| {
            cells.extend(links.as_mut().map(|links| links.next().unwrap_or_default()));
            assert!(writer.write_record(cells).is_ok(), "rows of equal length can be written to memory");
        };
        match (&self.spins, &self.raster) {
            (Some(spins), _) => spins.rows().for_each(write),
            (_, Some(raster)) => raster.rows().for_each(write),
            _ => self.write_rows(&mut write),
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    /// The columns are the series, x and y; then `low` and `high` if any series has ranges; then
    /// `value` if there is a heatmap, whose rows give the centres of its cells; then `verdict` if points have their own.
    fn write_rows(&self, write: &mut dyn FnMut(Vec<String>)) {
        let has_ranges = self.series.iter().any(|series| !series.ranges.is_empty());
        let has_verdicts = self.series.iter().any(|series| !series.verdicts.is_empty());
        let mut write = |[name, x, y, low, high, value, verdict]: [String; 7]| {
            let ranges = [low, high].into_iter().filter(|_| has_ranges);
            let extras = self.heatmap.as_ref().map(|_| value).into_iter().chain(has_verdicts.then_some(verdict));
            write([name, x, y].into_iter().chain(ranges).chain(extras).collect());
        };
        write(["series", &self.x.label, &self.y.label, "low", "high", "value", "verdict"].map(label));
        let mut row = |name: &String, numbers: [f64; 5], verdict: Option<&String>| {
            let [x, y, low, high, value] = numbers.map(number);
            write([name.clone(), x, y, low, high, value, verdict.cloned().unwrap_or_default()]);
        };
        if let Some(heatmap) = &self.heatmap {
            let name = label(&heatmap.label);
            let centre = |side: usize, k: usize| heatmap.cells[side].0 + (k as f64 + 0.5) * heatmap.cells[side].1;
            for (k, &value) in heatmap.values.iter().enumerate() {
                row(
                    &name,
                    [centre(0, k % heatmap.columns), centre(1, k / heatmap.columns), f64::NAN, f64::NAN, value],
                    None,
                );
            }
        }
        for series in &self.series {
            let name = label(&series.label);
            for (k, &(x, y)) in series.points.iter().enumerate() {
                let (low, high) = series.ranges.get(k).copied().unwrap_or((f64::NAN, f64::NAN));
                row(&name, [x, y, low, high, f64::NAN], series.verdicts.get(k));
            }
        }
    }
}
