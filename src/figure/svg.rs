//! A scene as an SVG file: real text, and one embedded image for a heatmap.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::Figure;
use super::scene::{Frame, ITALIC_FONT, Paint, Point, Primitive, UPRIGHT_FONT};
use super::text::{Span, plain};

impl Figure {
    /// `link`, if there is one, reproduces the figure.
    pub fn svg(&self, link: Option<&str>) -> String {
        let scene = self.printed();
        let (width, height) = (scene.width, scene.height);
        let mut out = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="{UPRIGHT_FONT}" stroke-linecap="round" stroke-linejoin="round" xml:space="preserve">"#
        );
        out += &format!(
            "\n<title>{}</title>\n<desc>{}</desc>\n",
            escaped(&plain(&self.title)),
            escaped(&self.description())
        );
        out.extend(link.map(|link| format!("<metadata>{}</metadata>\n", escaped(link))));
        out += r##"<rect width="100%" height="100%" fill="#fff"/>"##;
        for shape in &scene.shapes {
            out += "\n";
            out += &element(shape);
        }
        out + "\n</svg>\n"
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ")
}

fn painted(property: &str, paint: &Paint) -> String {
    let opacity =
        if paint.opacity < 1.0 { format!(r#" {property}-opacity="{:.2}""#, paint.opacity) } else { String::new() };
    format!(r#"{property}="{}"{opacity}"#, paint.hex())
}

fn listed(points: &[Point]) -> String {
    points.iter().map(|(x, y)| format!("{x:.2},{y:.2}")).collect::<Vec<_>>().join(" ")
}

fn element(shape: &Primitive) -> String {
    match shape {
        Primitive::Line { points, paint, width, dash } => {
            let dash = dash.map(|[on, off]| format!(r#" stroke-dasharray="{on} {off}""#)).unwrap_or_default();
            let (points, stroke) = (listed(points), painted("stroke", paint));
            format!(r#"<polyline points="{points}" fill="none" {stroke} stroke-width="{width:.2}"{dash}/>"#)
        }
        Primitive::Polygon { points, paint } => {
            format!(r#"<polygon points="{}" {}/>"#, listed(points), painted("fill", paint))
        }
        Primitive::Disc { centre: (x, y), radius, paint } => {
            format!(r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius:.2}" {}/>"#, painted("fill", paint))
        }
        Primitive::Text { spans, at: (x, y), size, paint, align, drop, upward } => {
            let anchor = ["start", "middle", "end"][(2.0 * align) as usize];
            let turn = if *upward { " rotate(-90)" } else { "" };
            let fill = painted("fill", paint);
            let spans = typeset(spans, *size);
            format!(
                r#"<text transform="translate({x:.2} {y:.2}){turn}" y="{drop:.2}" font-size="{size:.2}" text-anchor="{anchor}" {fill}>{spans}</text>"#
            )
        }
        Primitive::Image { frame: Frame { left, top, width, height }, image } => format!(
            r#"<image x="{left:.2}" y="{top:.2}" width="{width:.2}" height="{height:.2}" preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated" xlink:href="data:image/png;base64,{}"/>"#,
            STANDARD.encode(super::png::encode(image, None, None))
        ),
    }
}

fn typeset(spans: &[Span], size: f64) -> String {
    let mut rise = 0.0;
    let one = |span: &Span| {
        if !span.italic && span.level == 0 && rise == 0.0 {
            return escaped(&span.text);
        }
        let shift = (std::mem::replace(&mut rise, span.rise()) - span.rise()) * size;
        let face =
            if span.italic { format!(r#" font-family="{ITALIC_FONT}" font-style="italic""#) } else { String::new() };
        format!(r#"<tspan dy="{shift:.2}" font-size="{:.2}"{face}>{}</tspan>"#, span.size() * size, escaped(&span.text))
    };
    spans.iter().map(one).collect()
}
