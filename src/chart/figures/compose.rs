//! Setting panels in rows on one sheet, each under its letter.

use crate::chart::canvas::font::Type;
use crate::chart::canvas::sheet::SheetFormat;
use crate::chart::canvas::{Canvas, Rect};
use crate::chart::fit::{least_width, too_low, too_narrow};
use crate::chart::theme::{Figure, HEADING, Need};

const GAP: f64 = 14.0;
const MARGIN: f64 = 4.0;
const LETTER: Type = Type { size: HEADING.size * 9.0 / 7.0, ..HEADING };

/// The default column width. Unless the file says otherwise, as many columns as fit are used: two on a page.
const COLUMN: f64 = 400.0;

pub(super) struct PanelSlot<'a> {
    pub letter: &'a str,
    pub title: &'a str,
    pub span: usize,
    pub figure: Figure,
}

impl PanelSlot<'_> {
    fn indent(&self) -> f64 {
        if self.letter.is_empty() { MARGIN } else { MARGIN + LETTER.width(self.letter) + 8.0 }
    }

    fn title_lines(&self, width: f64) -> Vec<String> {
        HEADING.wrap(self.title, width - self.indent() - MARGIN, 4)
    }

    fn heading_height(&self, width: f64) -> f64 {
        match self.title_lines(width).len().max(usize::from(!self.letter.is_empty())) {
            0 => 0.0,
            lines => MARGIN + 2.0 + lines as f64 * HEADING.line_height(),
        }
    }

    fn draw_heading(&self, canvas: &Canvas, place: Rect) {
        let baseline = place.top + MARGIN + 0.8 * LETTER.size;
        let middle = |style: Type| baseline - 0.35 * style.size;
        if !self.letter.is_empty() {
            canvas.text(self.letter, (place.left + MARGIN, middle(LETTER)), LETTER);
        }
        for (number, line) in self.title_lines(place.width).iter().enumerate() {
            let y = middle(HEADING) + number as f64 * HEADING.line_height();
            canvas.text(line, (place.left + self.indent(), y), HEADING);
        }
    }
}

struct PanelRow {
    /// The row's cells by number, with their horizontal places.
    places: Vec<(usize, Rect)>,
    heading: f64,
    /// The height that the row needs under its headings.
    need: Need,
}

/// Why a size cannot hold a figure, and the panel at fault if there is one.
pub(super) type Misfit = (Option<usize>, String);

/// A sheet with the cells' headings on it, and the place of each one's chart.
pub(super) fn compose(
    cells: &[PanelSlot],
    columns: Option<usize>,
    format: &SheetFormat,
) -> Result<(Canvas, Vec<Rect>), Misfit> {
    let scale = format.pixels_per_unit.expect("a figure has a font size");
    let (width, spans) = (format.width / scale, || cells.iter().map(|cell| cell.span));
    let fitting = ((width / COLUMN) as usize).min(spans().sum()).max(spans().max().unwrap_or(1));
    let columns = columns.unwrap_or(fitting);
    let pitch = (width + GAP) / columns as f64;

    let mut rows: Vec<PanelRow> = Vec::new();
    let mut column = columns;
    for (number, cell) in cells.iter().enumerate() {
        if column + cell.span > columns {
            rows.push(PanelRow { places: Vec::new(), heading: 0.0, need: Need { least: 0.0, wanted: 0.0 } });
            column = 0;
        }
        let (left, width) = (column as f64 * pitch, cell.span as f64 * pitch - GAP);
        let place = Rect { left, top: 0.0, width, height: 0.0 };
        let need = cell.figure.need(place.width, true);
        if need.least.is_infinite() {
            let pitch = (least_width(&cell.figure, place.width) + GAP) / cell.span as f64;
            let cause = too_narrow(format, (pitch * columns as f64 - GAP) * scale);
            return Err((Some(number), cause + if columns > 1 { ", or use fewer columns" } else { "" }));
        }
        let PanelRow { places, heading, need: most } = rows.last_mut().expect("the first cell began a row");
        places.push((number, place));
        *heading = heading.max(cell.heading_height(place.width));
        *most = Need { least: most.least.max(need.least), wanted: most.wanted.max(need.wanted) };
        column += cell.span;
    }

    let fixed = rows.iter().map(|row| row.heading + GAP).sum::<f64>() - GAP;
    let total = |part: fn(&Need) -> f64| rows.iter().map(|row| part(&row.need)).sum::<f64>();
    let (least, wanted) = (total(|need| need.least), total(|need| need.wanted));
    let height = format.height.unwrap_or(((fixed + wanted) * scale).ceil());
    let room = height / scale - fixed;
    if room < least - 1e-6 {
        return Err((None, too_low(format, (fixed + least) * scale)));
    }
    let share = |need: Need| match room >= wanted - 1e-6 {
        true => need.wanted * room / wanted,
        false => need.least + (need.wanted - need.least) * (room - least) / (wanted - least),
    };

    let (canvas, mut charts, mut top) = (Canvas::new(format.sheet(height, scale)), Vec::new(), 0.0);
    for PanelRow { places, heading, need } in rows {
        for (number, place) in places {
            cells[number].draw_heading(&canvas, Rect { top, ..place });
            charts.push(Rect { top: top + heading, height: share(need), ..place });
        }
        top += heading + share(need) + GAP;
    }
    Ok((canvas, charts))
}
