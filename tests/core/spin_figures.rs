//! Spins drawn on a graph: where the sites go, and what can be read off the figure.

use glasslab::figure::theme::Theme;
use glasslab::figure::{Placement, Spins};
use glasslab::{Matrix, Profile, Shape, finish};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::figures::assert_fits;
use crate::support::*;

fn bonds(profile: glasslab::Result<Profile>) -> Matrix {
    finish(profile.unwrap().variances()).unwrap()
}

fn distance(placement: &Placement, i: usize, j: usize) -> f64 {
    let [a, b] = [i, j].map(|site| placement.places[site]);
    (a.0 - b.0).hypot(a.1 - b.1)
}

#[wasm_bindgen_test(unsupported = test)]
fn lattices_are_known_by_their_bonds() {
    for (side, radius) in [(3, 1.0), (8, 1.0), (12, 2.3)] {
        let placement = finish(Placement::of(&bonds(Profile::lattice(side, radius))));
        assert_eq!(placement.period, Some((side as f64, side as f64)));
    }
    for half_width in 1..12 {
        assert_eq!(finish(Placement::of(&bonds(Profile::band(120, half_width, Shape::Flat, true)))).period, None);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_shuffled_grid_is_unfolded() {
    let site = |row: usize, column: usize| (10 * row + column) * 37 % 100;
    let pairs = (0..10).flat_map(|a| (1..10).flat_map(move |b| [[(a, b - 1), (a, b)], [(b - 1, a), (b, a)]]));
    let grid = Matrix::from_entries(100, pairs.map(|[a, b]| (site(a.0, a.1), site(b.0, b.1), 1.0)));
    let placement = finish(Placement::of(&grid));
    assert!(grid.entries().all(|(i, j, _)| (0.9..1.5).contains(&distance(&placement, i, j))));
    assert!((0..100).all(|i| (0..i).all(|j| distance(&placement, i, j) > 0.9)));
}

#[wasm_bindgen_test(unsupported = test)]
fn any_graph_fits_its_figure() {
    let profiles = [
        Profile::sk(1),
        Profile::sk(2),
        Profile::sk(140),
        Profile::lattice(3, 1.0),
        Profile::lattice(9, 3.0),
        Profile::band(50, 1, Shape::Flat, false),
        finish(Profile::random(300, 1.2, 1)),
    ];
    for bonds in profiles.map(bonds).into_iter().chain([Matrix::empty(30)]) {
        let values = (0..bonds.n).map(|site| [1.0, -1.0, 0.0, 0.4][site % 4]).collect();
        let figure = Spins::new(finish(Placement::of(&bonds)), values, bonds).figure("spins");
        assert_fits(&figure);
        assert!(!figure.svg(None).contains("NaN"));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_frustrated_triangle_is_read_and_exported() {
    let bonds = Matrix::from_entries(3, [(0, 1, 1.0), (1, 2, 2.0), (0, 2, -0.5)]);
    let placement = Placement::at(vec![(0.0, 0.0), (2.0, 0.0), (1.0, 1.5)]);
    let names = ["=a", "b", "$c$"].map(String::from).to_vec();
    let figure = Spins::new(placement, vec![1.0; 3], bonds).named(names).figure("A triangle");
    assert_eq!(figure.description(), "A triangle. Spins on a graph: 3 up and 0 down. Unsatisfied bonds: 1 of 3.");
    assert_eq!(
        figure.csv(None),
        "series,site,other,x,y,value,satisfied\nspin,'=a,,0,0,1,\nspin,b,,2,0,1,\nspin,$c$,,1,1.5,1,\n\
         bond,'=a,b,,,1,true\nbond,b,$c$,,,2,true\nbond,'=a,$c$,,,-0.5,false\n"
    );

    let scene = figure.scene(400.0, 300.0, Theme::Light);
    let units_per_pixel = (scene.x.high - scene.x.low) / scene.frame.width;
    assert_close((scene.y.high - scene.y.low) / scene.frame.height, units_per_pixel, 1e-12);
    let top = figure.read(&scene, scene.frame.at(0.5, 0.9)).unwrap();
    assert_eq!(top.lines, ["site ＄c＄", "spin: up (+1)", "unsatisfied bonds: 1 of 2", "pull of its neighbours: 1.50"]);
    let right_of = |at| figure.read(&scene, figure.step(&scene, Some(at), (1.0, 0.0))).unwrap();
    let bond = right_of(top.at);
    assert_eq!(bond.lines, ["bond from b to ＄c＄: 2.00", "satisfied"]);
    assert_eq!(right_of(bond.at).lines[0], "site b");
}
