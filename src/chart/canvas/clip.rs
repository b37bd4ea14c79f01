//! Cutting shapes off at the edge of a panel, so that no file holds what lies outside it.

use super::geometry::{Rect, Spot};
use super::shape::DrawnShape;

/// Positions are rounded, so a mark on the very edge may lie this far outside.
const SLACK: f64 = 0.05;

/// For each edge of `rect`, how far a spot lies inside it.
fn edges(rect: Rect) -> [impl Fn(Spot) -> f64; 4] {
    let lines = [
        (1.0, 0.0, rect.left),
        (-1.0, 0.0, -rect.right()),
        (0.0, 1.0, rect.top),
        (0.0, -1.0, -rect.bottom()),
    ];
    lines.map(|(across, down, at)| move |(x, y): Spot| across * x + down * y - at + SLACK)
}

/// The spot where the segment between two spots crosses an edge, if it does.
fn crossing(from: Spot, to: Spot, depth: &impl Fn(Spot) -> f64) -> Option<Spot> {
    let part = depth(from) / (depth(from) - depth(to));
    ((depth(from) < 0.0) != (depth(to) < 0.0))
        .then_some((from.0 + part * (to.0 - from.0), from.1 + part * (to.1 - from.1)))
}

/// The stretches of a path that lie inside an edge.
fn stretches(path: &[Spot], depth: &impl Fn(Spot) -> f64) -> Vec<Vec<Spot>> {
    let (mut stretches, mut open) = (Vec::new(), Vec::new());
    for (place, &spot) in path.iter().enumerate() {
        open.extend(crossing(path[place.saturating_sub(1)], spot, depth));
        match depth(spot) >= 0.0 {
            true => open.push(spot),
            false => stretches.push(std::mem::take(&mut open)),
        }
    }
    stretches.into_iter().chain([open]).filter(|stretch| !stretch.is_empty()).collect()
}

impl DrawnShape {
    /// The parts of the shape that lie within `frame`. Dots and texts are kept whole or dropped.
    pub(super) fn within(self, frame: Rect) -> Vec<DrawnShape> {
        let edges = edges(frame);
        let holds = |spot: Spot| edges.iter().all(|depth| depth(spot) >= 0.0);
        let kept = match self {
            DrawnShape::Line { path, width, colour, dashes } => {
                let paths = edges.iter().fold(vec![path], |paths, depth| {
                    paths.iter().flat_map(|path| stretches(path, depth)).collect()
                });
                return paths
                    .into_iter()
                    .map(|path| DrawnShape::Line { path, width, colour, dashes })
                    .collect();
            }
            DrawnShape::Polygon { path, colour } => {
                let path = edges.iter().fold(path, |mut path, depth| {
                    path.extend(path.first().copied());
                    stretches(&path, depth).concat()
                });
                (path.len() > 2).then_some(DrawnShape::Polygon { path, colour })
            }
            DrawnShape::Block { rect, colour } => {
                rect.overlap(frame).map(|rect| DrawnShape::Block { rect, colour })
            }
            DrawnShape::Dot { centre, .. } => holds(centre).then_some(self),
            DrawnShape::Text { ref text, at, style } => {
                style.bounds(text, at).corners().into_iter().all(holds).then_some(self)
            }
            DrawnShape::Image { rect, .. } => rect.corners().into_iter().all(holds).then_some(self),
        };
        kept.into_iter().collect()
    }
}
