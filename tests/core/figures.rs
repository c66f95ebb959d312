//! Figures survive any data, keep their marks inside the frame, and keep text as text.

use glasslab::figure::scene::Primitive;
use glasslab::figure::text::{number, plain, spans, width};
use glasslab::figure::theme::Theme;
use glasslab::figure::{Axis, Figure, Ink, Series, Style};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::support::*;

/// Nothing, text included, leaves the picture at any width.
#[track_caller]
pub fn assert_fits(figure: &Figure) {
    for (across, down) in [(250.0, 200.0), (340.0, 270.0), (900.0, 460.0)] {
        let scene = figure.scene(across, down, Theme::Dark);
        let is_inside =
            |(x, y): (f64, f64)| (-1.0..=scene.width + 1.0).contains(&x) && (-1.0..=scene.height + 1.0).contains(&y);
        assert!(!scene.x.ticks.is_empty() && !scene.y.ticks.is_empty(), "{} has an axis without ticks", figure.title);
        for shape in &scene.shapes {
            match shape {
                Primitive::Line { points, .. } | Primitive::Polygon { points, .. } => {
                    assert!(points.iter().copied().all(is_inside))
                }
                Primitive::Disc { centre, .. } => assert!(is_inside(*centre)),
                Primitive::Text { spans, at, size, align, upward, .. } => {
                    let length: f64 = spans.iter().map(|span| width(&span.text) * span.size() * size).sum();
                    let end = |along: f64| {
                        if *upward { (at.0, at.1 - along * length) } else { (at.0 + along * length, at.1) }
                    };
                    assert!(
                        is_inside(end(-align)) && is_inside(end(1.0 - align)),
                        "{spans:?} is clipped in {} at {}",
                        figure.title,
                        scene.width
                    );
                }
                Primitive::Image { .. } => {}
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn awkward_data_still_gives_a_figure() {
    let values = [0.0, 1.0, 1.0 + 1e-15, -3.0, 1e-300, 5e-324, 1e30, 16.0, 512.0, f64::NAN, f64::INFINITY];
    let mut dice = dice(1);
    for round in 0..300 {
        let mut pick = || values[dice.below(values.len())];
        let points: Vec<(f64, f64)> = (0..round % 4).map(|_| (pick(), pick())).collect();
        let axis = |kind: usize| {
            [Axis::linear("x"), Axis::log("x"), Axis::whole("x"), Axis::linear("x").from(0.0)][kind % 4].clone()
        };
        let figure = Figure::new("awkward", axis(round / 4), axis(round / 16)).with(Series::new(
            "a",
            Style::Joined,
            Ink::Blue,
            points,
        ));
        assert_fits(&figure);
        assert!(!figure.svg(None).contains("NaN") && !figure.csv(None).contains("NaN"));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_curve_is_cut_at_the_frame_and_broken_at_a_gap() {
    let unit = |label| Axis::linear(label).from(0.0).to(1.0);
    let points = [(0.0, 0.5), (0.5, 1.5), (0.6, f64::NAN), (0.7, 0.1), (0.8, 0.2)];
    let scene = Figure::new("", unit("x"), unit("y"))
        .with(Series::new("", Style::Line, Ink::Blue, points).listed(false))
        .scene(400.0, 300.0, Theme::Light);
    let curves = scene
        .shapes
        .iter()
        .filter_map(|shape| if let Primitive::Line { points, width: 2.0, .. } = shape { Some(points) } else { None });
    let expected = [(0.0, 0.5), (0.25, 1.0), (0.7, 0.1), (0.8, 0.2)].map(|(x, y)| scene.frame.at(x, y));
    assert_eq!(curves.clone().count(), 2);
    assert_all_close(
        &curves.flatten().flat_map(|&(x, y)| [x, y]).collect::<Vec<_>>(),
        expected.map(<[f64; 2]>::from).as_flattened(),
        0.05,
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn labels_stay_text() {
    let label = "=1+1,\"<script>&";
    let figure = Figure::new(label, Axis::linear(label), Axis::linear("y")).with(Series::new(
        label,
        Style::Dots,
        Ink::Blue,
        [(1.0, -2.5)],
    ));
    assert!(!figure.svg(None).contains("<script") && figure.svg(None).contains("&lt;script&gt;&amp;"));
    assert_eq!(figure.csv(None), "series,\"'=1+1,\"\"<script>&\",y\n\"'=1+1,\"\"<script>&\",1,-2.5\n");
}

#[wasm_bindgen_test(unsupported = test)]
fn numbers_and_formulas_are_typeset() {
    let shown = [0.15668, -1234.5, 0.000_099_99, 9.996, 3e7].map(|value| plain(&number(value, 3)));
    assert_eq!(shown, ["0.157", "-1234", "1.00×10^(-4)", "10.0", "3.00×10^(7)"]);
    let parts: Vec<_> =
        spans("mean $x_i^{l+1}$ log").into_iter().map(|span| (span.text, span.italic, span.level)).collect();
    let expected =
        [("mean ", false, 0), ("x", true, 0), ("i", true, -1), ("l", true, 1), ("+1", false, 1), (" log", false, 0)];
    assert_eq!(parts, expected.map(|(text, italic, level)| (text.to_owned(), italic, level)));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_pdf_is_plain_text_whose_table_finds_each_object() {
    let hostile = Series::new("a) Tj (\\ λ 漢", Style::Dots, Ink::Blue, [(0.0, 1.0), (1.0, 2.0)]);
    let figures = [
        Figure::new("é (", Axis::linear("$x$"), Axis::log("$y$")).with(hostile),
        report("profile", serde_json::json!({})).figures.remove(0),
    ];
    for figure in figures {
        let pdf = figure.pdf(Some("index.html#a=)"));
        assert!(pdf.is_ascii() && !pdf.contains("Tj") && !pdf.contains("NaN"));
        let table: usize = pdf.lines().rev().nth(1).unwrap().parse().unwrap();
        assert!(pdf[table..].starts_with("xref\n"));
        let starts: Vec<&str> = pdf[table..].lines().filter_map(|line| line.strip_suffix(" 00000 n ")).collect();
        assert_eq!(starts.len(), pdf.matches("endobj").count());
        for (number, start) in (1..).zip(starts) {
            assert!(pdf[start.parse().unwrap()..].starts_with(&format!("{number} 0 obj")));
        }
    }
}
