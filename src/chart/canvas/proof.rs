//! Checking a finished canvas for text that is not legible.

use super::shape::DrawnShape;
use super::{Canvas, Rect};

impl Canvas {
    fn texts(&self) -> Vec<(String, Rect)> {
        let placed = |shape: &DrawnShape| match shape {
            DrawnShape::Text { text, at, style } => Some((text.clone(), style.bounds(text, *at))),
            _ => None,
        };
        self.shapes.borrow().iter().filter_map(placed).filter(|(text, _)| !text.trim().is_empty()).collect()
    }

    /// Describes the first text that leaves the sheet, overlaps another or is shortened, for a warning.
    pub fn flaw(&self) -> Option<String> {
        let (texts, (width, height)) = (self.texts(), self.size());
        let misplaced = texts.iter().enumerate().find_map(|(place, (text, own))| {
            if own.left < 0.0 || own.top < 0.0 || own.right() > width || own.bottom() > height {
                return Some(format!("`{text}` runs off the page"));
            }
            let (other, _) = texts[..place].iter().find(|(_, other)| own.overlap(*other).is_some())?;
            Some(format!("`{text}` overlaps `{other}`"))
        });
        let is_shortened = |text: &str| text.trim_end_matches('…').contains('…');
        let shortened = texts.iter().find(|(text, _)| is_shortened(text));
        misplaced.or(shortened.map(|(text, _)| format!("`{text}` is shortened")))
    }

    /// The runs of characters that the font lacks.
    pub fn undrawable(&self) -> Vec<String> {
        let runs = |shape: &DrawnShape| match shape {
            DrawnShape::Text { text, style, .. } => {
                let runs = text.split(|character| !style.face().lacks(character));
                runs.filter(|run| !run.is_empty()).map(String::from).collect()
            }
            _ => Vec::new(),
        };
        self.shapes.borrow().iter().flat_map(runs).collect()
    }
}
