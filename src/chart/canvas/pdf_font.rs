//! The part of a font that a PDF file uses, and the text that each glyph stands for.

use std::collections::BTreeMap;

use ab_glyph::GlyphId;
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Name, Pdf, Rect, Ref, Str};
use subsetter::GlyphRemapper;

use super::shaping::{FONT_UNITS_PER_EM, Face};
use crate::error::{Error, Result};
use crate::order::Order;

/// PDF measures glyphs in thousandths of an em.
pub(super) const THOUSANDTHS: f64 = 1000.0 / FONT_UNITS_PER_EM;

const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

pub(super) fn deflated(bytes: &[u8]) -> Vec<u8> {
    use std::io::Write;
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory cannot fail")
}

/// A glyph has a code for each text that it stands for, as a bracket does in text that runs either way.
#[derive(Default)]
pub(super) struct Subset(BTreeMap<(u16, String), u16>);

impl Subset {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn code(&mut self, glyph: GlyphId, text: String) -> u16 {
        let next = self.0.len() as u16 + 1;
        *self.0.entry((glyph.0, text)).or_insert(next)
    }

    /// Writes the font with object numbers from `next`, and returns the font's reference.
    pub fn embed(&self, face: &Face, pdf: &mut Pdf, next: &mut Ref) -> Result<Ref> {
        let [font, descendant, descriptor, file, glyph_map, text_map] = [(); 6].map(|()| next.bump());
        let mut used: Vec<_> = self.0.iter().map(|((glyph, text), code)| (*code, *glyph, text)).collect();
        used.order();
        let (mut glyphs, mut texts) = (GlyphRemapper::new(), UnicodeCmap::new(Name(b"Text"), IDENTITY));
        let mut numbers = vec![0; 2];
        for (code, glyph, text) in &used {
            numbers.extend(glyphs.remap(*glyph).to_be_bytes());
            texts.pair_with_multiple(*code, text.chars());
        }
        let subset = subsetter::subset(face.bytes, 0, &glyphs)
            .map_err(|cause| Error::failed(format!("cannot embed the font: {cause}")))?;
        // Subsets that differ need names that differ, for when several figures go into one paper.
        let tag: String =
            blake3::hash(&subset).as_bytes()[..6].iter().map(|byte| char::from(b'A' + byte % 26)).collect();
        let name = format!("{tag}+{}", face.name);
        let name = Name(name.as_bytes());

        pdf.type0_font(font)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(text_map);
        let widths = used.iter().map(|(_, glyph, _)| (face.advance(GlyphId(*glyph)) * THOUSANDTHS) as f32);
        pdf.cid_font(descendant)
            .subtype(CidFontType::Type2)
            .base_font(name)
            .system_info(IDENTITY)
            .font_descriptor(descriptor)
            .cid_to_gid_map_stream(glyph_map)
            .widths()
            .consecutive(1, widths);
        pdf.font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(-1000.0, -500.0, 1800.0, 1250.0))
            .italic_angle(0.0)
            .ascent(760.0)
            .descent(-240.0)
            .cap_height(729.0)
            .stem_v(90.0)
            .font_file2(file);
        pdf.stream(file, &deflated(&subset))
            .filter(Filter::FlateDecode)
            .pair(Name(b"Length1"), subset.len() as i32);
        pdf.stream(glyph_map, &numbers);
        pdf.cmap(text_map, &texts.finish());
        Ok(font)
    }
}
