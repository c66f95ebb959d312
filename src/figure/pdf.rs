//! A scene as a one-page vector PDF, for LaTeX. Its text is in the standard fonts that every reader has, so it needs no
//! font data, and all of it is ASCII, so it travels as text as the SVG does.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::io::Write as _;

use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::Figure;
use super::scene::{Frame, Image, Paint, Point, Primitive};
use super::text::{Span, plain};

const POINTS_PER_PIXEL: f64 = 0.75;
/// How far a Bezier curve's handles reach, in radii, to follow a quarter of a circle.
const HANDLE: f64 = 0.5523;

/// Windows' encoding has no minus sign, so that takes a code which it leaves free.
const FONTS: &str = "/Upright <</Type /Font /Subtype /Type1 /BaseFont /Helvetica \
    /Encoding <</BaseEncoding /WinAnsiEncoding /Differences [129 /minus]>>>> \
    /Italic <</Type /Font /Subtype /Type1 /BaseFont /Times-Italic /Encoding /WinAnsiEncoding>> \
    /Symbol <</Type /Font /Subtype /Type1 /BaseFont /Symbol>>";

/// Characters, with their codes in the Symbol font. Greek letters lie where their Latin likenesses do.
const SYMBOLS: (&str, &[u8]) = (
    "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ′″≤≥∞→↑↓√✓∫≈≠∂⟨⟩",
    b"abgdezhqiklmnxprstufcywGDQLXPSFYW\xa2\xb2\xa3\xb3\xa5\xae\xad\xaf\xd6\xd6\xf2\xbb\xb9\xb6\xe1\xf1",
);
/// The same for what Windows' encoding has beyond Latin-1, and for a cross.
const PUNCTUATION: (&str, &[u8]) = ("…‘’“”–—✗", b"\x85\x91\x92\x93\x94\x96\x97\xd7");

impl Figure {
    /// `link`, if there is one, reproduces the figure.
    pub fn pdf(&self, link: Option<&str>) -> String {
        let scene = self.printed();
        let [width, height] = [scene.width, scene.height].map(|pixels| pixels * POINTS_PER_PIXEL);
        let mut page = Page::default();
        // From here on, lengths are in pixels and y runs downward. Lines have round ends and joins.
        let _ = writeln!(page.content, "{POINTS_PER_PIXEL} 0 0 -{POINTS_PER_PIXEL} 0 {height} cm 1 J 1 j");
        scene.shapes.iter().for_each(|shape| page.draw(shape));

        let opacity = |percent: &u8| format!("/Opacity{percent} <</CA {0} /ca {0}>> ", f64::from(*percent) / 100.0);
        let opacities: String = page.opacities.iter().map(opacity).collect();
        // The images are the objects after the five below.
        let images: String = (0..page.images.len()).map(|k| format!("/Image{k} {} 0 R ", 6 + k)).collect();
        let mut objects = vec![
            "<</Type /Catalog /Pages 2 0 R>>".into(),
            "<</Type /Pages /Kids [3 0 R] /Count 1>>".into(),
            format!(
                "<</Type /Page /Parent 2 0 R /MediaBox [0 0 {width} {height}] /Contents 4 0 R\n\
                 /Resources <</Font <<{FONTS}>>\n/ExtGState <<{opacities}>> /XObject <<{images}>>>>>>"
            ),
            stream("", &page.content),
            format!(
                "<</Title {} /Subject {} /Creator (glasslab)>>",
                unicode(&plain(&self.title)),
                unicode(link.unwrap_or(""))
            ),
        ];
        objects.append(&mut page.images);
        file(&objects)
    }
}

/// The objects, counted from 1, and the table of where each starts. The first is the root, and the fifth the description.
fn file(objects: &[String]) -> String {
    let size = objects.len() + 1;
    let mut out = String::from("%PDF-1.4\n");
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        let _ = writeln!(table, "{:010} 00000 n ", out.len());
        let _ = writeln!(out, "{number} 0 obj\n{object}\nendobj");
    }
    format!("{out}{table}trailer\n<</Size {size} /Root 1 0 R /Info 5 0 R>>\nstartxref\n{}\n%%EOF\n", out.len())
}

fn stream(entries: &str, data: &str) -> String {
    format!("<<{entries} /Length {}>>\nstream\n{data}\nendstream", data.len())
}

fn hex(bytes: &[u8]) -> String {
    let digit = |value: u8| char::from(b"0123456789abcdef"[usize::from(value)]);
    bytes.iter().flat_map(|byte| [digit(byte / 16), digit(byte % 16)]).collect()
}

fn unicode(text: &str) -> String {
    format!("<feff{}>", hex(&text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<u8>>()))
}

/// A transparent pixel is white, as the paper is.
fn image_object(Image { width, pixels }: &Image) -> String {
    let colours =
        pixels.iter().flat_map(|&[red, green, blue, alpha]| if alpha == 0 { [255; 3] } else { [red, green, blue] });
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    let packed = encoder.write_all(&colours.collect::<Vec<u8>>()).and_then(|()| encoder.finish());
    let entries = format!(
        "/Type /XObject /Subtype /Image /Width {width} /Height {} /ColorSpace /DeviceRGB /BitsPerComponent 8 \
         /Filter [/ASCIIHexDecode /FlateDecode]",
        pixels.len() / width
    );
    stream(&entries, &(hex(&packed.unwrap_or_else(|_| unreachable!("memory can be written to"))) + ">"))
}

/// A character's font, and what shows it there. One that no standard font has is a question mark.
fn glyph(character: char, is_italic: bool) -> (&'static str, String) {
    let find = |(characters, codes): (&str, &[u8])| Some(codes[characters.chars().position(|own| own == character)?]);
    let own_font = if is_italic { "Italic" } else { "Upright" };
    match (character, find(SYMBOLS)) {
        (_, Some(code)) => ("Symbol", format!("<{}>", hex(&[code]))),
        ('−', _) => ("Upright", "<81>".into()),
        // A number among the strings moves the next one back, in thousandths of the font's size.
        ('‖', _) => ("Upright", "<7c>60<7c>".into()),
        ('\u{202f}', _) => (own_font, " -200 ".into()),
        (' '..='~' | '\u{a0}'..='ÿ', _) => (own_font, format!("<{}>", hex(&[character as u8]))),
        _ => (own_font, format!("<{}>", hex(&[find(PUNCTUATION).unwrap_or(b'?')]))),
    }
}

#[derive(Default)]
struct Page {
    content: String,
    /// In percent.
    opacities: BTreeSet<u8>,
    images: Vec<String>,
}

impl Page {
    fn put(&mut self, numbers: &[f64], operator: &str) {
        numbers.iter().for_each(|number| _ = write!(self.content, "{number:.3} "));
        let _ = writeln!(self.content, "{operator}");
    }

    /// `operator` is `RG` for strokes and `rg` for fills.
    fn paint(&mut self, Paint { rgb: (red, green, blue), opacity }: Paint, operator: &str) {
        let percent = (100.0 * opacity).round() as u8;
        self.opacities.insert(percent);
        self.put(
            &[red, green, blue].map(|level| f64::from(level) / 255.0),
            &format!("{operator} /Opacity{percent} gs"),
        );
    }

    fn path(&mut self, points: &[Point], operator: &str) {
        for (k, &(x, y)) in points.iter().enumerate() {
            self.put(&[x, y], if k == 0 { "m" } else { "l" });
        }
        self.put(&[], if points.is_empty() { "" } else { operator });
    }

    fn draw(&mut self, shape: &Primitive) {
        self.put(&[], "q");
        match *shape {
            Primitive::Line { ref points, paint, width, dash } => {
                self.paint(paint, "RG");
                self.put(&[width], &dash.map_or("w".into(), |[on, off]| format!("w [{on} {off}] 0 d")));
                self.path(points, "S");
            }
            Primitive::Polygon { ref points, paint } => {
                self.paint(paint, "rg");
                self.path(points, "f");
            }
            Primitive::Disc { centre: (x, y), radius, paint } => {
                self.paint(paint, "rg");
                let quarters = format!(
                    "1 {HANDLE} {HANDLE} 1 0 1 c -{HANDLE} 1 -1 {HANDLE} -1 0 c -1 -{HANDLE} -{HANDLE} -1 0 -1 c {HANDLE} -1 1 -{HANDLE} 1 0 c"
                );
                self.put(&[radius, 0.0, 0.0, radius, x, y], &format!("cm 1 0 m {quarters} f"));
            }
            Primitive::Text { ref spans, at: (x, y), size, paint, align, drop, upward } => {
                self.paint(paint, "rg");
                // A font's y runs upward.
                self.put(&if upward { [0.0, -1.0, -1.0, 0.0, x, y] } else { [1.0, 0.0, 0.0, -1.0, x, y] }, "cm BT");
                self.put(&[-align * size * spans.iter().map(Span::width).sum::<f64>(), -drop], "Td");
                spans.iter().for_each(|span| self.write(span, size));
                self.put(&[], "ET");
            }
            Primitive::Image { frame: Frame { left, top, width, height }, ref image } => {
                self.put(
                    &[width, 0.0, 0.0, -height, left, top + height],
                    &format!("cm /Image{} Do", self.images.len()),
                );
                self.images.push(image_object(image));
            }
        }
        self.put(&[], "Q");
    }

    fn write(&mut self, span: &Span, size: f64) {
        self.put(&[span.rise() * size], "Ts");
        let glyphs: Vec<(&str, String)> = span.text.chars().map(|character| glyph(character, span.italic)).collect();
        for run in glyphs.chunk_by(|a, b| a.0 == b.0) {
            let shown: String = run.iter().map(|(_, code)| code.as_str()).collect();
            let _ =
                writeln!(self.content, "/{} {:.2} Tf [{}] TJ", run[0].0, span.size() * size, shown.replace("><", ""));
        }
    }
}
