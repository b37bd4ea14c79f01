//! GraphML and GEXF, which both list `<node id>` and `<edge source target>`.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::flaw::{Flaw, Parsed};
use super::listing::{Listing, NodeNames, check_depth};
use crate::text::excerpt;

/// The elements that may hold nodes and edges. Any other, such as yEd's `<data>`, is ignored with its children.
const STRUCTURE: [&str; 5] = ["graph", "nodes", "edges", "node", "edge"];

pub(super) fn read(text: &str) -> Parsed<Listing> {
    let (mut reader, mut document) = (Reader::from_str(text), Document::default());
    reader.config_mut().expand_empty_elements = true;
    // For each open element, whether it is part of the structure.
    let mut open: Vec<bool> = Vec::new();
    loop {
        let offset = reader.buffer_position() as usize;
        match reader.read_event().map_err(|cause| malformed(reader.error_position() as usize, cause))? {
            Event::Start(element) => {
                let is_structure =
                    open.last() != Some(&false) && document.visit(&element, open.len(), offset)?;
                open.push(is_structure);
                check_depth(open.len(), offset)?;
            }
            Event::End(_) => drop(open.pop()),
            Event::Eof if !open.is_empty() => {
                return Err(Flaw::whole("ends inside an element; it is cut short"));
            }
            Event::Eof if !document.has_graph => {
                return Err(Flaw::whole("has no <graph> of GraphML or GEXF"));
            }
            Event::Eof => break,
            _ => {}
        }
    }
    document.names.check_declared()?;
    Ok(document.listing.of_named(document.names))
}

#[derive(Default)]
struct Document {
    names: NodeNames,
    listing: Listing,
    has_graph: bool,
}

impl Document {
    /// Records a node or an edge. Returns whether the element's children matter.
    fn visit(&mut self, element: &BytesStart, depth: usize, offset: usize) -> Parsed<bool> {
        let name = element.local_name().into_inner();
        let attribute = |key: &str| {
            let found = element.try_get_attribute(key).map_err(|cause| malformed(offset, cause))?;
            let found = found.ok_or_else(|| Flaw::at(offset, format!("<{name}> needs `{key}`")))?;
            found.normalized_value(XmlVersion::Implicit1_0).map_err(|cause| malformed(offset, cause))
        };
        match (name, depth) {
            ("graphml" | "gexf", 0) => return Ok(true),
            (_, 0) => {
                return Err(Flaw::at(offset, format!("<{}> is neither GraphML nor GEXF", excerpt(name))));
            }
            ("graph", 1) if self.has_graph => {
                return Err(Flaw::at(offset, "starts a second graph; give each a file of its own"));
            }
            ("graph", 1) => self.has_graph = true,
            ("node", _) => drop(self.names.declare(&attribute("id")?, offset)?),
            ("edge", _) => {
                let [a, b] = ["source", "target"].map(|key| self.names.number(&attribute(key)?, offset));
                self.listing.join([a?, b?], offset)?;
            }
            ("hyperedge", _) => return Err(Flaw::at(offset, "has a hyperedge, but an edge joins two nodes")),
            _ => {}
        }
        Ok(STRUCTURE.contains(&name))
    }
}

fn malformed(offset: usize, cause: impl ToString) -> Flaw {
    Flaw::at(offset, format!("not valid XML: {}", excerpt(&cause.to_string())))
}
