//! GraphML. It is read as a stream, since a tree would take many times the file's size.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use rustc_hash::FxHashMap;

use super::entries::{Entries, Mirror};
use super::lines::{LineCounter, Lines, cut_short};
use super::network::Network;
use super::{Format, Options, refused};
use crate::error::{Error, Result};

pub fn is_xml(lines: &Lines) -> bool {
    ["<?xml", "<graphml", "<gexf", "<!--"].iter().any(|start| lines.text.trim_ascii_start().starts_with(start))
}

/// What the text of the element in hand is.
#[derive(Clone, Copy)]
enum Content {
    Ignored,
    Label { node: usize },
    Value { attribute: usize },
    Default { attribute: usize },
}

/// The last element that can own a `data` or a `default`.
#[derive(Clone, Copy)]
enum Owner {
    Other,
    Key { attribute: usize },
    Node(usize),
    Edge,
}

struct Graphml<'a> {
    reader: Reader<&'a [u8]>,
    counter: LineCounter<'a>,
    network: Network<'a>,
    /// The attribute of edges that each key stands for.
    edge_keys: FxHashMap<String, usize>,
    label_keys: Vec<String>,
    owner: Owner,
    content: Content,
    text: String,
    depth: usize,
    has_graph: bool,
}

pub async fn read(lines: Lines<'_>, options: &Options) -> Result<Entries> {
    let mut reader = Reader::from_str(lines.text);
    reader.config_mut().expand_empty_elements = true;
    let mut graphml = Graphml {
        reader,
        counter: LineCounter::of(lines.text),
        network: Network::new(Entries::new(Format::Graphml, "a GraphML graph", Mirror::Added), lines.text),
        edge_keys: FxHashMap::default(),
        label_keys: Vec::new(),
        owner: Owner::Other,
        content: Content::Ignored,
        text: String::new(),
        depth: 0,
        has_graph: false,
    };
    while graphml.read_some()? {
        lines.pause(graphml.reader.buffer_position() as usize).await;
    }
    graphml.network.finish_declared(options)
}

impl Graphml<'_> {
    fn line(&mut self) -> usize {
        self.counter.at((self.reader.buffer_position() as usize).saturating_sub(1))
    }

    fn damaged(&mut self) -> Error {
        Error::on_line(self.line(), "is not well-formed XML; the file may be damaged or cut short")
    }

    /// Reads a few thousand events, and says whether the root is still open.
    fn read_some(&mut self) -> Result<bool> {
        for _ in 0..4000 {
            let is_wanted = !matches!(self.content, Content::Ignored);
            match self.reader.read_event().map_err(|_| self.damaged())? {
                Event::Start(tag) => {
                    self.depth += 1;
                    self.open(&tag)?;
                }
                Event::End(tag) => {
                    self.depth -= 1;
                    self.close(tag.local_name().as_ref());
                    if self.depth == 0 {
                        return Ok(false);
                    }
                }
                Event::Text(text) if is_wanted => self.text += &text,
                Event::CData(text) if is_wanted => self.text += &text,
                Event::GeneralRef(name) if is_wanted => {
                    let entity = format!("&{};", &*name);
                    self.text += &quick_xml::escape::unescape(&entity).unwrap_or(entity.as_str().into());
                }
                Event::Eof => return Err(cut_short(self.line(), "the GraphML is not closed".into())),
                _ => {}
            }
        }
        Ok(true)
    }

    /// The values of up to four attributes, in the order of `names`.
    fn values(&mut self, tag: &BytesStart, names: &[&str]) -> Result<[Option<String>; 4]> {
        let mut values = [const { None }; 4];
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|_| self.damaged())?;
            if let Some(k) = names.iter().position(|&name| name == attribute.key.as_ref()) {
                let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|_| self.damaged())?;
                values[k] = Some(value.into_owned());
            }
        }
        Ok(values)
    }

    fn open(&mut self, tag: &BytesStart) -> Result<()> {
        let line = self.line();
        let name = tag.local_name();
        let name: &str = name.as_ref();
        let required = |value: Option<String>, key: &str| {
            value.ok_or_else(|| Error::on_line(line, format!("has no {key} for its {name}")))
        };
        match name {
            _ if self.depth == 1 && name != "graphml" => return Err(refused::xml(name)),
            "key" => {
                let [id, domain, title, ..] = self.values(tag, &["id", "for", "attr.name"])?;
                self.declare(required(id, "id")?, domain.as_deref().unwrap_or("all"), title)?;
            }
            "graph" => {
                if self.depth == 2 && std::mem::replace(&mut self.has_graph, true) {
                    return Err(Error::on_line(line, "starts a second graph; save each in a file of its own"));
                }
                let [direction, ..] = self.values(tag, &["edgedefault"])?;
                self.direct_if(direction.as_deref() == Some("directed"));
                self.owner = Owner::Other;
            }
            "node" => {
                let [id, ..] = self.values(tag, &["id"])?;
                self.owner = Owner::Node(self.network.node(line, required(id, "id")?.into())?);
            }
            "edge" => {
                let [source, target, directed, weight] =
                    self.values(tag, &["source", "target", "directed", "weight"])?;
                self.network.edge(line, required(source, "source")?.into(), required(target, "target")?.into())?;
                self.direct_if(directed.as_deref() == Some("true"));
                self.owner = Owner::Edge;
                // Some programs write the weight into the tag itself.
                if let Some(weight) = weight {
                    let attribute = self.network.attribute("weight".into())?;
                    self.network.set(line, attribute, &weight);
                }
            }
            "hyperedge" => return Err(Error::on_line(line, "has a hyperedge, but a coupling joins only two sites")),
            "data" => {
                let [key, ..] = self.values(tag, &["key"])?;
                self.content = self.content_of(&required(key, "key")?)?;
            }
            "default" => {
                if let Owner::Key { attribute } = self.owner {
                    self.content = Content::Default { attribute };
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn direct_if(&mut self, is_directed: bool) {
        if is_directed {
            self.network.entries.mirror = Mirror::ImpliedIfNoneIsGiven;
        }
    }

    fn declare(&mut self, id: String, domain: &str, title: Option<String>) -> Result<()> {
        let title = title.unwrap_or_else(|| id.clone());
        if domain != "edge" && ["label", "name"].iter().any(|word| word.eq_ignore_ascii_case(&title)) {
            self.label_keys.push(id.clone());
        }
        if domain == "edge" || domain == "all" {
            let attribute = self.network.attribute(title.into())?;
            self.edge_keys.insert(id, attribute);
            self.owner = Owner::Key { attribute };
        }
        Ok(())
    }

    fn content_of(&mut self, key: &str) -> Result<Content> {
        Ok(match self.owner {
            Owner::Node(node) if self.label_keys.iter().take(8).any(|known| known == key) => Content::Label { node },
            Owner::Edge => match self.edge_keys.get(key) {
                Some(&attribute) => Content::Value { attribute },
                // Gephi leaves some keys undeclared, and those are their own names.
                None => Content::Value { attribute: self.network.attribute(key.to_owned().into())? },
            },
            _ => Content::Ignored,
        })
    }

    fn close(&mut self, name: &str) {
        match name {
            "key" | "node" | "edge" => self.owner = Owner::Other,
            "data" | "default" => {
                let line = self.line();
                let text = self.text.trim_ascii();
                match std::mem::replace(&mut self.content, Content::Ignored) {
                    Content::Label { node } if !text.is_empty() => self.network.label(node, text),
                    Content::Value { attribute } => self.network.set(line, attribute, text),
                    Content::Default { attribute } => self.network.set_default(attribute, text),
                    _ => {}
                }
                self.text.clear();
            }
            _ => {}
        }
    }
}
