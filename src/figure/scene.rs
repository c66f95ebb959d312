//! A figure after layout: a flat list of shapes in CSS pixels, and the plotters backend that records it.

use std::cell::{Cell, RefCell};
use std::convert::Infallible;

use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontTransform,
};

use super::axis::Scale;
use super::text::{self, Span};

/// plotters works in whole units. At this many to the pixel, curves are smooth.
pub const UNITS: f64 = 16.0;
pub const UPRIGHT_FONT: &str = "Helvetica, Arial, 'Liberation Sans', sans-serif";
pub const ITALIC_FONT: &str = "'Times New Roman', Times, 'Liberation Serif', serif";

pub type Point = (f64, f64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Frame {
    /// The inverse of [`Self::at`], for a pixel inside the frame.
    pub fn fractions(&self, (x, y): Point) -> Option<[f64; 2]> {
        let fractions = [(x - self.left) / self.width, 1.0 - (y - self.top) / self.height];
        fractions.iter().all(|fraction| (-0.01..=1.01).contains(fraction)).then_some(fractions)
    }

    /// The pixel at fractions of the way across from the left and up from the bottom.
    pub fn at(&self, across: f64, up: f64) -> Point {
        (self.left + across * self.width, self.top + (1.0 - up) * self.height)
    }
}

pub struct Image {
    pub width: usize,
    /// RGBA, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
}

#[derive(Clone, Copy)]
pub struct Paint {
    pub rgb: (u8, u8, u8),
    pub opacity: f64,
}

impl Paint {
    pub fn hex(&self) -> String {
        format!("#{:02x}{:02x}{:02x}", self.rgb.0, self.rgb.1, self.rgb.2)
    }
}

impl From<BackendColor> for Paint {
    fn from(colour: BackendColor) -> Self {
        Self { rgb: colour.rgb, opacity: colour.alpha }
    }
}

pub enum Primitive {
    /// `dash` holds the lengths of a stroke and a gap.
    Line {
        points: Vec<Point>,
        paint: Paint,
        width: f64,
        dash: Option<[f64; 2]>,
    },
    Polygon {
        points: Vec<Point>,
        paint: Paint,
    },
    Disc {
        centre: Point,
        radius: f64,
        paint: Paint,
    },
    /// The text's baseline lies `drop` below `at`, and `align` of its width before it. An `upward`
    /// text is then turned a quarter about `at`.
    Text {
        spans: Vec<Span>,
        at: Point,
        size: f64,
        paint: Paint,
        align: f64,
        drop: f64,
        upward: bool,
    },
    Image {
        frame: Frame,
        image: Image,
    },
}

pub struct Scene {
    pub width: f64,
    pub height: f64,
    pub shapes: Vec<Primitive>,
    /// The plot inside its axes.
    pub frame: Frame,
    pub x: Scale,
    pub y: Scale,
}

/// What has been drawn so far, and the dash pattern, which plotters' styles lack.
#[derive(Default)]
pub struct Recording {
    pub shapes: RefCell<Vec<Primitive>>,
    pub dash: Cell<Option<[f64; 2]>>,
}

pub struct Recorder<'a> {
    pub recording: &'a Recording,
    pub size: (u32, u32),
}

type Drawn<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

pub fn units(pixels: f64) -> i32 {
    (pixels * UNITS).round() as i32
}

fn pixels((x, y): BackendCoord) -> Point {
    (f64::from(x) / UNITS, f64::from(y) / UNITS)
}

impl Recorder<'_> {
    fn record(&self, shape: Primitive) -> Drawn {
        self.recording.shapes.borrow_mut().push(shape);
        Ok(())
    }
}

impl DrawingBackend for Recorder<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, point: BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_circle(point, 1, &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        let (points, width) = (path.into_iter().map(pixels).collect(), f64::from(style.stroke_width()) / UNITS);
        self.record(Primitive::Line { points, paint: style.color().into(), width, dash: self.recording.dash.get() })
    }

    fn draw_rect<S: BackendStyle>(&mut self, a: BackendCoord, b: BackendCoord, style: &S, fill: bool) -> Drawn {
        let corners = [a, (b.0, a.1), b, (a.0, b.1), a];
        if fill { self.fill_polygon(corners, style) } else { self.draw_path(corners, style) }
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, corners: I, style: &S) -> Drawn {
        self.record(Primitive::Polygon {
            points: corners.into_iter().map(pixels).collect(),
            paint: style.color().into(),
        })
    }

    fn draw_circle<S: BackendStyle>(&mut self, centre: BackendCoord, radius: u32, style: &S, _fill: bool) -> Drawn {
        self.record(Primitive::Disc {
            centre: pixels(centre),
            radius: f64::from(radius) / UNITS,
            paint: style.color().into(),
        })
    }

    fn draw_text<S: BackendTextStyle>(&mut self, markup: &str, style: &S, at: BackendCoord) -> Drawn {
        let size = style.size() / UNITS;
        let align = match style.anchor().h_pos {
            HPos::Left => 0.0,
            HPos::Center => 0.5,
            HPos::Right => 1.0,
        };
        let upward = matches!(style.transform(), FontTransform::Rotate270);
        let drop = match style.anchor().v_pos {
            VPos::Top if upward => 1.15,
            VPos::Top => 0.85,
            VPos::Center => 0.35,
            VPos::Bottom => -0.35,
        };
        let spans = text::spans(markup);
        let mut at = pixels(at);
        if upward {
            // Under a tall legend, the plot's middle lies too low for a long label.
            at.1 = at.1.min(f64::from(self.size.1) / UNITS - align * text::width(markup) * size);
        }
        self.record(Primitive::Text { spans, at, size, paint: style.color().into(), align, drop: drop * size, upward })
    }

    // plotters' own measure asks for a window, which Node and workers lack.
    fn estimate_text_size<S: BackendTextStyle>(&self, markup: &str, style: &S) -> Drawn<(u32, u32)> {
        Ok(((text::width(markup) * style.size()) as u32, style.size() as u32))
    }
}
