//! How the classes respond to a source: the solution of (I - S B) x = source, for a diagonal B that is not negative.

use crate::model::classes::Classes;
use crate::model::line::RoughInverse;
use crate::numeric::pace::yield_if_due;
use crate::numeric::sums::dot;

/// By conjugate gradients: the matrix is symmetric once each class is weighted by its size and by B. They stop when
/// `is_small` holds at every class for B times what is left of the source.
pub async fn respond(
    classes: &mut Classes<'_>,
    b: &[f64],
    source: &[f64],
    is_small: impl Fn(usize, f64) -> bool,
) -> Vec<f64> {
    let count = classes.count();
    // Far from the transition, rounding in a product is not amplified, and the caller's next residual mends it.
    let is_tame = classes.is_tame(b);
    let inverse = RoughInverse::new(classes, b);
    let product = classes.rough_product.as_mut().filter(|_| is_tame).unwrap_or(&mut classes.product);
    // The iterate plus what is left of the source, which is a little better than the iterate.
    let mut x = source.to_vec();
    let mut rest = source.to_vec();
    let mut direction = vec![0.0; count];
    // B times the direction, and the whole matrix times the direction.
    let mut weighted = vec![0.0; count];
    let mut image = vec![0.0; count];
    let mut norm = f64::INFINITY;
    for _ in 0..4 * count + 20 {
        if (0..count).all(|a| is_small(a, b[a] * rest[a].abs())) {
            break;
        }
        inverse.iter().for_each(|inverse| inverse.apply(&rest, &mut image));
        let guess = if inverse.is_some() { &image } else { &rest };
        let last_norm = std::mem::replace(&mut norm, dot([&classes.sizes, b, &rest, guess]));
        turn(norm / last_norm, guess, b, &mut direction, &mut weighted);
        product(&weighted, &mut image);
        image.iter_mut().zip(&direction).for_each(|(image, direction)| *image = direction - *image);
        let curvature = dot([&classes.sizes, &weighted, &image]);
        if curvature <= 0.0 {
            break;
        }
        advance(norm / curvature, &direction, &image, &mut x, &mut rest);
        yield_if_due(classes.cost + 8 * count).await;
    }
    x
}

#[inline(never)]
fn turn(kept: f64, guess: &[f64], b: &[f64], direction: &mut [f64], weighted: &mut [f64]) {
    for ((direction, weighted), (guess, b)) in direction.iter_mut().zip(weighted).zip(guess.iter().zip(b)) {
        *direction = guess + kept * *direction;
        *weighted = *direction * b;
    }
}

#[inline(never)]
fn advance(length: f64, direction: &[f64], image: &[f64], x: &mut [f64], rest: &mut [f64]) {
    for ((x, rest), (direction, image)) in x.iter_mut().zip(rest).zip(direction.iter().zip(image)) {
        *x += length * (direction - image);
        *rest -= length * image;
    }
}
