//! One way to set panels in rows and columns, with the room that their texts take.

use super::HEADING;
use super::axis::{AxisLabel, PITCH, XAxis, YAxis};
use super::scale::Scale;
use crate::chart::canvas::{Canvas, Rect};

const COLUMN_GAP: f64 = 17.0;
const ROW_GAP: f64 = 14.0;
const TITLE_GAP: f64 = 8.0;
const WIDEST_ROW_NAME: f64 = 230.0;

/// The least width of a panel's data, and the least width where there is a choice.
const NARROWEST: f64 = 60.0;
const NARROWEST_BY_CHOICE: f64 = 120.0;

/// The least height of the data in one row of panels, and in all rows together.
const LOWEST: f64 = 40.0;
const LOWEST_IN_ALL: f64 = 90.0;

#[derive(Clone)]
pub(crate) struct Panel {
    pub title: String,
    pub x: Scale,
    pub y: Scale,
}

impl Panel {
    pub fn new(title: impl Into<String>, x: &Scale, y: &Scale) -> Panel {
        Panel { title: title.into(), x: x.clone(), y: y.clone() }
    }
}

#[derive(Default)]
pub(super) struct Arrangement<'a> {
    panels: &'a [Panel],
    pub columns: usize,
    /// Room kept free to the right of each panel.
    pub gutter: f64,
    /// The width of one panel's data.
    pub width: f64,
    body_width: f64,
    /// The height for which the ticks and labels up the side were chosen.
    height: f64,
    shares_x: bool,
    shares_y: bool,
    left: f64,
    /// The part of `left` that the label takes.
    left_label: f64,
    between_columns: f64,
    above: f64,
    below: f64,
}

impl<'a> Arrangement<'a> {
    pub fn new(panels: &'a [Panel], columns: usize, gutter: f64, body_width: f64, height: f64) -> Self {
        let shares_x = panels.windows(2).all(|pair| pair[0].x == pair[1].x);
        let shares_y = panels.windows(2).all(|pair| pair[0].y == pair[1].y);
        let most = |is_shared: bool, size: &dyn Fn(&Panel) -> f64| {
            panels.iter().take(if is_shared { 1 } else { panels.len() }).map(size).fold(0.0, f64::max)
        };
        let blank = Arrangement::default();
        let mut own =
            Arrangement { panels, columns, gutter, body_width, height, shares_x, shares_y, ..blank };
        own.left_label = most(shares_y, &|panel| own.y_label(panel).thickness());
        let left = own.left_label + most(shares_y, &|panel| own.y_axis(panel).width());
        // The ticks depend on the width, and the width on how far the last tick's text reaches.
        let mut overhang = most(shares_x, &|panel| if panel.x.is_numeric() { COLUMN_GAP } else { 0.0 });
        loop {
            own.left = left.max(overhang);
            let shared_gap = (1.6 * overhang).max(2.0 * overhang - 12.0);
            own.between_columns = gutter + COLUMN_GAP + if shares_y { shared_gap } else { own.left };
            let margins = own.left + gutter.max(overhang) + (columns - 1) as f64 * own.between_columns;
            own.width = ((body_width - margins) / columns as f64).max(1.0);
            let reach = most(shares_x, &|panel| XAxis::new(&panel.x, own.width).overhang());
            if reach <= overhang + 2.0 {
                break;
            }
            overhang = reach;
        }
        own.above = TITLE_GAP + most(false, &|panel| own.title(panel).len() as f64) * HEADING.line_height();
        own.below = most(shares_x, &|panel| {
            XAxis::new(&panel.x, own.width).height() + own.x_label(panel).thickness()
        });
        own
    }

    /// The same arrangement for panels of another height.
    pub fn at_height(&self, height: f64) -> Arrangement<'a> {
        Arrangement::new(self.panels, self.columns, self.gutter, self.body_width, height)
    }

    pub fn rows(&self) -> f64 {
        self.panels.len().div_ceil(self.columns).max(1) as f64
    }

    fn between_rows(&self) -> f64 {
        self.above + if self.shares_x { ROW_GAP / 2.0 } else { self.below + ROW_GAP / 2.0 } + self.row_slack()
    }

    /// Extra room between rows. Narrow figures get less, since they are short of height too.
    fn row_slack(&self) -> f64 {
        if self.body_width > 600.0 { ROW_GAP / 2.0 } else { 1.0 }
    }

    /// The height of all rows and margins, if a panel's data has this height.
    pub fn total_height(&self, height: f64) -> f64 {
        self.above + (self.rows() - 1.0) * self.between_rows() + self.below + self.rows() * height
    }

    /// The height that a body of this height leaves for a panel's data.
    pub fn height_within(&self, body_height: f64) -> f64 {
        ((body_height - self.total_height(0.0)) / self.rows()).max(1.0)
    }

    fn most(&self, size: impl Fn(&Panel) -> f64) -> f64 {
        self.panels.iter().map(size).fold(0.0, f64::max)
    }

    pub fn is_legible(&self) -> bool {
        self.width >= NARROWEST.max(self.most(|panel| panel.x.words() as f64 * PITCH))
    }

    pub fn is_ample(&self) -> bool {
        let is_cut = |panel: &Panel| self.title(panel).concat().contains('…') && !panel.title.contains('…');
        let narrowest = if self.left > 0.0 { NARROWEST_BY_CHOICE } else { 0.8 * NARROWEST_BY_CHOICE };
        self.is_legible() && self.width >= narrowest && !self.panels.iter().any(is_cut)
    }

    /// The least height of a panel's data.
    pub fn least_height(&self) -> f64 {
        match self.most(|panel| panel.y.words() as f64) {
            0.0 => LOWEST.max(LOWEST_IN_ALL / self.rows()),
            names => names * PITCH,
        }
    }

    pub fn ample_height(&self) -> f64 {
        self.least_height().max(self.most(|panel| YAxis::ample_height(&panel.y, self.name_room())))
    }

    fn name_room(&self) -> f64 {
        WIDEST_ROW_NAME.min(0.42 * self.body_width)
    }

    fn y_axis(&self, panel: &'a Panel) -> YAxis<'a> {
        YAxis::new(&panel.y, self.height, self.name_room())
    }

    fn title(&self, panel: &Panel) -> Vec<String> {
        HEADING.wrap(&panel.title, self.width + self.gutter, 3)
    }

    fn x_label(&self, panel: &Panel) -> AxisLabel {
        let own = self.width + self.gutter + COLUMN_GAP / 2.0;
        let is_alone = self.shares_x || self.columns == 1;
        AxisLabel::new(&panel.x, if is_alone { self.body_width - self.left_label } else { own })
    }

    /// The label of the vertical axis. It may reach as far into the margins as any arrangement has them.
    fn y_label(&self, panel: &Panel) -> AxisLabel {
        let rows = if self.shares_y { self.rows() } else { 1.0 };
        let below = if self.shares_y && !panel.x.label.is_empty() { 35.0 } else { 0.0 };
        AxisLabel::new(&panel.y, rows * (self.height + 2.0 * TITLE_GAP) + below - 2.0)
    }

    /// Draws the titles and axes of panels whose data has this size, in the middle of `body`. Returns their places.
    pub fn draw(&self, canvas: &Canvas, body: Rect, (width, height): (f64, f64)) -> Vec<Rect> {
        let top = body.top + self.above + (body.height - self.total_height(height)).max(0.0) / 2.0;
        let left = body.left + self.left + (self.width - width) * self.columns as f64 / 2.0;
        // Panels that keep their shape may be narrower than their titles.
        let spare = self.most(|panel| HEADING.widest(self.title(panel)) - width - self.gutter);
        let left = left - spare * self.columns as f64 / 2.0;
        let place = |index: usize| Rect {
            left: left + (index % self.columns) as f64 * (width + spare + self.between_columns),
            top: top + (index / self.columns) as f64 * (height + self.between_rows()),
            width,
            height,
        };
        let places: Vec<Rect> = (0..self.panels.len()).map(|index| canvas.snapped(place(index))).collect();
        let across = [body.left + self.left_label, body.right()];
        for (index, (panel, &rect)) in self.panels.iter().zip(&places).enumerate() {
            let title = self.title(panel);
            let title_middle = rect.top - TITLE_GAP - title.len() as f64 * HEADING.line_height() / 2.0;
            canvas.lines(&title, (rect.left, title_middle), HEADING);
            self.y_axis(panel).draw(canvas, rect, !self.shares_y || index % self.columns == 0);
            let is_lowest = index + self.columns >= self.panels.len();
            let with_text = !self.shares_x || is_lowest;
            XAxis::new(&panel.x, self.width).draw(canvas, rect, with_text, !panel.y.is_numeric());
            if !self.shares_x {
                let own = [rect.left - COLUMN_GAP / 2.0, rect.right() + self.gutter];
                let ends = if self.columns == 1 { across } else { own };
                self.x_label(panel).draw_under(canvas, rect, ends, rect.bottom() + self.below);
            }
            if !self.shares_y {
                let ends = [rect.top - TITLE_GAP, rect.bottom() + TITLE_GAP];
                self.y_label(panel).draw_beside(canvas, rect, ends, rect.left - self.left);
            }
        }
        let corner = (place(self.columns - 1).right(), place(self.panels.len() - 1).bottom());
        let all = Rect::between((left, top), corner);
        if self.shares_x {
            self.x_label(&self.panels[0]).draw_under(canvas, all, across, all.bottom() + self.below);
        }
        if self.shares_y {
            let ends = [all.top - self.above, all.bottom() + self.below];
            self.y_label(&self.panels[0]).draw_beside(canvas, all, ends, all.left - self.left);
        }
        places
    }
}
