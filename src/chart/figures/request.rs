//! Drawing what the options ask for, together with their figure file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::compose::{PanelSlot, compose};
use super::file::{FigureFile, FigureLayout, PanelLayout};
use super::settings::PlotSettings;
use super::style::Uses;
use crate::chart::canvas::sheet::Sheet;
use crate::chart::drawing::{Drawable, draw, fill};
use crate::chart::gallery::Purpose;
use crate::chart::options::PlotOptions;
use crate::chart::pictures::{Drawing, stem};
use crate::chart::size::{self, DEFAULT_FONT_SIZE};
use crate::chart::theme::Figure;
use crate::error::{Cancel, Error, Result, option};
use crate::text::{advice, excerpt, fold};

/// The width of the text on a journal's page.
const DEFAULT_SIZE: &str = "178mm";

pub(crate) struct DrawRequest<'a> {
    options: &'a PlotOptions,
    file: Option<FigureFile>,
}

/// Opens the results that a panel names.
type Open<'a> = &'a dyn Fn(&Path) -> Result<Drawable>;

impl<'a> DrawRequest<'a> {
    pub fn new(options: &'a PlotOptions) -> Result<DrawRequest<'a>> {
        Ok(DrawRequest { options, file: options.figure.as_deref().map(FigureFile::read).transpose()? })
    }

    /// The folder to draw in, or `None` for the result folder.
    pub fn out(&self) -> Option<&Path> {
        self.options.out.as_deref().or(self.file.as_ref().and_then(|file| file.out.as_deref()))
    }

    pub fn draw(&self, results: &Drawable, open: Open, cancel: &Cancel) -> Result<Drawing> {
        let Some(file) = &self.file else { return draw(results, self.options, cancel) };
        let mut uses = Uses::default();
        let mut drawing = if file.figures.is_empty() {
            let given = PlotSettings::of(self.options);
            uses.apply(file.settings.under(&given), &given, None, |options| draw(results, options, cancel))?.1
        } else {
            self.draw_figures(file, Sources::open(results, &self.chosen(file)?, open)?, &mut uses, cancel)?
        };
        drawing.warnings.extend(uses.warnings());
        Ok(drawing)
    }

    /// The figures that `charts` names, or else all.
    fn chosen<'f>(&self, file: &'f FigureFile) -> Result<Vec<&'f FigureLayout>> {
        let names = &self.options.charts;
        let is_called = |own: &FigureLayout, typed: &str| fold(&own.name) == stem(&fold(typed));
        let is_known = |typed: &str| file.figures.iter().any(|own| is_called(own, typed));
        if let Some(typed) = names.iter().find(|typed| !is_known(typed)) {
            let advice = advice(typed, file.figures.iter().map(|own| &own.name));
            let cause = format!("the file has no figure `{}`; {advice}", excerpt(typed));
            return Err(Error::in_option("charts", cause));
        }
        let is_chosen =
            |own: &&FigureLayout| names.is_empty() || names.iter().any(|typed| is_called(own, typed));
        Ok(file.figures.iter().filter(is_chosen).collect())
    }

    fn draw_figures(
        &self,
        file: &FigureFile,
        sources: Sources,
        uses: &mut Uses,
        cancel: &Cancel,
    ) -> Result<Drawing> {
        let given = PlotSettings::of(&PlotOptions { charts: Vec::new(), ..self.options.clone() });
        let defaults = PlotSettings::of(&PlotOptions {
            size: Some(DEFAULT_SIZE.into()),
            font_size: Some(DEFAULT_FONT_SIZE.to_string()),
            bare: true,
            ..PlotOptions::default()
        });
        let mut drawing = Drawing::of_selection(true);
        for layout in self.chosen(file)? {
            let shared = defaults.under(&file.settings).under(&layout.settings);
            let whole = shared.under(&given);
            let (options, format) = (whole.options(), size::format(&whole.options())?);
            if options.gif {
                let error = Error::in_option("gif", "a figure of panels cannot be animated");
                return Err(whole.locate(error, None));
            }
            let (mut cells, mut charts) = (Vec::new(), Vec::new());
            for part in &layout.panels {
                let settings = shared.under(&part.settings).under(&given);
                let find_chart = |options: &PlotOptions| survey(sources.of(part), options, cancel);
                let (settings, (name, figure)) =
                    uses.apply(settings, &part.settings, Some(&part.node), find_chart)?;
                cells.push(PanelSlot { letter: &part.letter, title: &part.title, span: part.span, figure });
                charts.push((settings, name));
            }
            let (canvas, places) = compose(&cells, layout.columns, &format).map_err(|(panel, need)| {
                let with = panel.map_or(String::new(), |panel| format!(", with {} in it,", charts[panel].1));
                let error = Error::input(format!("the figure `{}`{with} {need}", excerpt(&layout.name)));
                panel.map_or(&layout.node, |panel| &layout.panels[panel].node).blame(error)
            })?;
            for ((part, (settings, name)), place) in layout.panels.iter().zip(charts).zip(places) {
                let own = PlotOptions { charts: vec![name], ..settings.options() };
                let purpose =
                    Purpose::Panel(Sheet { size: (place.width, place.height), ..canvas.sheet }, None);
                let gallery = fill(sources.of(part), &own, purpose, cancel);
                let gallery = gallery.map_err(|error| settings.locate(error, Some(&part.node)))?;
                let Purpose::Panel(_, Some(chart)) = gallery.purpose else {
                    return Err(Error::failed("the results changed while they were drawn"));
                };
                canvas.paste(chart, (place.left, place.top));
            }
            drawing.add(&layout.name, &layout.name, &canvas, &options)?;
        }
        Ok(drawing.finished())
    }
}

/// The results that were given, and those of the folders that panels name.
struct Sources<'a> {
    given: &'a Drawable,
    others: BTreeMap<PathBuf, Drawable>,
}

impl<'a> Sources<'a> {
    fn open(given: &'a Drawable, figures: &[&FigureLayout], open: Open) -> Result<Sources<'a>> {
        let mut others = BTreeMap::new();
        let panels = figures.iter().flat_map(|figure| &figure.panels);
        for (folder, node) in panels.filter_map(|panel| panel.folder.as_ref()) {
            if !others.contains_key(folder) {
                others.insert(folder.clone(), open(folder).map_err(|error| node.blame(error))?);
            }
        }
        Ok(Sources { given, others })
    }

    fn of(&self, part: &PanelLayout) -> &Drawable {
        part.folder.as_ref().map_or(self.given, |(folder, _)| &self.others[folder])
    }
}

/// Finds the name and the frame of the one chart that a panel's options select, without drawing its data.
fn survey(results: &Drawable, options: &PlotOptions, cancel: &Cancel) -> Result<(String, Figure)> {
    let gallery = fill(results, options, Purpose::Survey(Vec::new()), cancel)?;
    gallery.check_names()?;
    let Purpose::Survey(mut found) = gallery.purpose else { unreachable!("it was made so") };
    if options.charts.is_empty() && !options.measures.is_empty() {
        found.retain(|(name, _)| name.starts_with("measure"));
    }
    let names = found.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
    let charts = option("charts");
    match found.pop() {
        Some(only) if found.is_empty() => Ok(only),
        Some(_) => {
            Err(Error::input(format!("a panel holds one chart; choose it with {charts} from {names}")))
        }
        None => Err(Error::input("these results have no chart")),
    }
}
