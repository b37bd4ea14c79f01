//! The frame of a page that needs no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::canvas::SIGNATURE;
use super::pictures::Picture;

pub(crate) fn document(file: &str, title: &str, body: &Markup) -> Picture {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="generator" content=(SIGNATURE);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · rockbluff" }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body { (body) }
        }
    };
    Picture { name: file.into(), bytes: page.into_string().into_bytes() }
}
