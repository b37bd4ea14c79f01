//! Drawing results, in memory or into their folder.

use std::io;
use std::path::{Path, PathBuf};

use super::open;
use super::question::profiles;
use super::report::{REPORT, report};
use super::store::directory::Directory;
use super::store::folder::Folder;
use super::store::keeper::Keeper;
use super::store::manifest::Manifest;
use crate::chart::{self, DrawRequest, Drawable, Drawing, Picture, PlotOptions};
use crate::error::{Cancel, Error, Message, Result, option};
use crate::results::Results;

const LARGEST_CHART: u64 = 64 << 20;

/// What was drawn, and what there is to say about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plotted {
    /// The charts in each format, and the report if there is one.
    pub pictures: Vec<Picture>,
    /// The folder that the pictures were written to, if any.
    pub folder: Option<PathBuf>,
    /// The names of the earlier pictures that were removed from that folder.
    pub removed: Vec<String>,
    /// Warnings, such as of a name that the font cannot draw.
    pub warnings: Vec<Message>,
}

impl Plotted {
    fn of(drawing: Drawing, report: Option<Picture>) -> Plotted {
        Plotted {
            pictures: drawing.pictures.into_iter().chain(report).collect(),
            folder: None,
            removed: Vec::new(),
            warnings: drawing.warnings.into_iter().map(Message::new).collect(),
        }
    }
}

impl PlotOptions {
    /// Redraws the charts and the report of a finished result folder. With `out`, it only reads that folder.
    pub fn plot(&self, folder: impl AsRef<Path>) -> Result<Plotted, Error> {
        let (request, cancel) = (DrawRequest::new(self)?, Cancel::default());
        match request.out() {
            Some(_) => draw_apart(&open::open(folder)?, &request, &cancel),
            None => {
                let mut folder = Folder::open(folder.as_ref()).map_err(advised)?;
                let mut plotted = draw_in_place(&mut folder, &request, &cancel)?;
                plotted.removed = folder.keeper.take_removed();
                plotted.warnings.extend(folder.take_warnings().into_iter().map(Message::new));
                Ok(plotted)
            }
        }
    }

    /// Draws the charts of any results, and writes them only if there is an `out`. There is a report unless charts
    /// are named, or figures described.
    pub fn draw(&self, results: &Results) -> Result<Plotted, Error> {
        draw_apart(results, &DrawRequest::new(self)?, &Cancel::default())
    }
}

/// Names the remedy for a folder that is read-only.
fn advised(error: Error) -> Error {
    let cause = std::error::Error::source(&error).and_then(|cause| cause.downcast_ref::<io::Error>());
    match cause.map(io::Error::kind) {
        Some(io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem) => {
            error.reworded(|text| format!("{text}; {} draws in another folder", option("out")))
        }
        _ => error,
    }
}

/// Adds to some `results` what their question says about drawing them.
fn drawable(results: Results) -> Drawable {
    let question = results.question();
    let takers =
        |option: &str| profiles().filter(|own| own.charts.takes(option)).map(|own| own.name).collect();
    Drawable {
        charts: &question.profile().charts,
        extent: question.extent(&results),
        takers,
        open: |folder| open::open(folder),
        results,
    }
}

fn draw(results: &Results, request: &DrawRequest, cancel: &Cancel) -> Result<Drawing> {
    let mut drawing =
        request.draw(&drawable(results.clone()), &|folder| open::open(folder).map(drawable), cancel)?;
    drawing.warnings.extend(results.question().outdated_warning(results).map(String::from));
    Ok(drawing)
}

fn draw_apart(results: &Results, request: &DrawRequest, cancel: &Cancel) -> Result<Plotted> {
    request.out().map_or(Ok(()), refuse_result_folder)?;
    let drawing = draw(results, request, cancel)?;
    let report = (!drawing.is_selection)
        .then(|| report(results, &drawing.pictures, &drawing.relabelling))
        .transpose()?;
    let plotted = Plotted { folder: request.out().map(Into::into), ..Plotted::of(drawing, report) };
    let files: Vec<_> = plotted.pictures.iter().map(|own| (&*own.name, &*own.bytes)).collect();
    request.out().map_or(Ok(()), |out| Picture::save_all(&files, out))?;
    Ok(plotted)
}

pub(super) fn draw_into(folder: &mut Folder, options: &PlotOptions, cancel: &Cancel) -> Result<Plotted> {
    let request = DrawRequest::new(options)?;
    match request.out() {
        Some(_) => draw_apart(&open::results(folder.directory(), &folder.manifest)?, &request, cancel),
        None => draw_in_place(folder, &request, cancel),
    }
}

/// The new charts replace the earlier ones of the same subject: the whole folder, or one point of a sweep.
fn draw_in_place(folder: &mut Folder, request: &DrawRequest, cancel: &Cancel) -> Result<Plotted> {
    let (directory, results) =
        (folder.directory().clone(), open::results(folder.directory(), &folder.manifest)?);
    let drawing = draw(&results, request, cancel)?;
    let is_kept = |name: &&String| {
        name.ends_with(".png")
            && !drawing.replaces(name)
            && Directory::is_plain_name(name)
            && directory.has(name)
    };
    let read =
        |name: &String| Ok(Picture { name: name.clone(), bytes: directory.read(name, LARGEST_CHART)? });
    let kept = folder.manifest.files.iter().filter(is_kept).map(read).collect::<Result<Vec<_>>>()?;
    let report = report(&results, drawing.pictures.iter().chain(&kept), &drawing.relabelling)?;

    let files = || drawing.pictures.iter().chain([&report]);
    let names: Vec<String> = files().map(|picture| picture.name.clone()).collect();
    folder.claim(&names)?;
    // An edited picture still shows these tables, so it stays until they change.
    let is_stale =
        |name: &&String| drawing.replaces(name) && !names.contains(name) && !folder.keeper.is_edited(name);
    let stale: Vec<String> = folder.manifest.files.iter().filter(is_stale).cloned().collect();
    folder.remove_where(|name| stale.iter().any(|own| own == name))?;
    files().try_for_each(|picture| folder.keeper.write(&picture.name, &picture.bytes))?;
    Ok(Plotted { folder: Some(directory.path().into()), ..Plotted::of(drawing, Some(report)) })
}

/// Removes the charts and the report, whose tables are about to change.
pub(super) fn remove_charts(folder: &mut Folder) -> Result<()> {
    folder.remove_where(|name| name == REPORT || chart::is_picture(name))
}

/// Whether charts were drawn here, and none has gone since.
pub(super) fn has_charts(folder: &Folder) -> bool {
    let files = &folder.manifest.files;
    files.iter().any(|name| name == REPORT) && files.iter().all(|name| folder.directory().has(name))
}

/// Refuses a result folder as `out`: its manifest would not list the pictures, and its own charts would be overwritten.
fn refuse_result_folder(out: &Path) -> Result<()> {
    if Manifest::open(out).is_err() {
        return Ok(());
    }
    let cause =
        format!("{} is a result folder; choose another, or leave this out to draw in place", out.display());
    Err(Error::in_option("out", cause))
}

impl Picture {
    /// Writes `pictures`, each a file's name and its bytes, into `folder`, which it makes if need be.
    ///
    /// It replaces only bytes that rockbluff wrote there, and writes nothing if any other file is in the way.
    pub fn save_all(pictures: &[(&str, &[u8])], folder: &Path) -> Result<(), Error> {
        let directory = Directory::create(if folder == Path::new("") { Path::new(".") } else { folder })?;
        let mut keeper = Keeper::new(&directory, None)?;
        for (name, bytes) in pictures {
            let is_there = || directory.hash(name) == Some(blake3::hash(bytes).to_string());
            if keeper.is_edited(name) && !is_there() {
                let (path, advice) = (folder.join(name), "move or delete it, or write elsewhere");
                let cause = format!(
                    "{} is in the way, and differs from what rockbluff drew; {advice}",
                    path.display()
                );
                return Err(Error::input(cause).at_file(path));
            }
        }
        pictures.iter().try_for_each(|(name, bytes)| keeper.write(name, bytes))
    }
}
