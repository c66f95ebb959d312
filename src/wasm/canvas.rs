//! Paints a scene on a canvas.

use std::f64::consts::{FRAC_PI_2, TAU};

use js_sys::Array;
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d as Context, ImageData, OffscreenCanvas, OffscreenCanvasRenderingContext2d};

use crate::figure::scene::{Frame, ITALIC_FONT, Image, Paint, Point, Primitive, Scene, UPRIGHT_FONT};
use crate::figure::text::Span;

type Painted = Result<(), JsValue>;

pub fn paint(scene: &Scene, context: &Context, density: f64) -> Painted {
    context.set_transform(density, 0.0, 0.0, density, 0.0, 0.0)?;
    context.clear_rect(0.0, 0.0, scene.width, scene.height);
    context.set_line_cap("round");
    context.set_line_join("round");
    for shape in &scene.shapes {
        match shape {
            Primitive::Line { points, paint, width, dash } => {
                trace(context, points);
                context.set_global_alpha(paint.opacity);
                context.set_stroke_style_str(&paint.hex());
                context.set_line_width(*width);
                context
                    .set_line_dash(&dash.iter().flatten().map(|&length| JsValue::from(length)).collect::<Array>())?;
                context.stroke();
            }
            Primitive::Polygon { points, paint } => {
                trace(context, points);
                fill_with(context, paint).fill();
            }
            Primitive::Disc { centre, radius, paint } => {
                context.begin_path();
                context.arc(centre.0, centre.1, *radius, 0.0, TAU)?;
                fill_with(context, paint).fill();
            }
            Primitive::Text { spans, at, size, paint, align, drop, upward } => {
                context.translate(at.0, at.1)?;
                context.rotate(if *upward { -FRAC_PI_2 } else { 0.0 })?;
                write(fill_with(context, paint), spans, *size, *align, *drop)?;
                // Restoring a saved state would forget the font, which is slow to set again.
                context.set_transform(density, 0.0, 0.0, density, 0.0, 0.0)?;
            }
            Primitive::Image { frame, image } => stretch(context, image, frame, density)?,
        }
    }
    Ok(())
}

/// The scene's pixels on white. It resizes the context's canvas.
pub fn photograph(scene: &Scene, context: &Context, density: f64) -> Result<Image, JsValue> {
    let (canvas, [width, height]) =
        (context.canvas().ok_or(JsValue::NULL)?, [scene.width, scene.height].map(|side| (side * density).round()));
    canvas.set_width(width as u32);
    canvas.set_height(height as u32);
    paint(scene, context, density)?;
    context.set_global_composite_operation("destination-over")?;
    fill_with(context, &Paint { rgb: (255, 255, 255), opacity: 1.0 }).fill_rect(0.0, 0.0, scene.width, scene.height);
    let bytes = context.get_image_data(0.0, 0.0, width, height)?.data();
    Ok(Image { width: width as usize, pixels: bytes.as_chunks().0.to_vec() })
}

fn trace(context: &Context, points: &[Point]) {
    context.begin_path();
    points.iter().for_each(|&(x, y)| context.line_to(x, y));
}

fn fill_with<'a>(context: &'a Context, paint: &Paint) -> &'a Context {
    context.set_global_alpha(paint.opacity);
    context.set_fill_style_str(&paint.hex());
    context
}

fn write(context: &Context, spans: &[Span], size: f64, align: f64, drop: f64) -> Painted {
    let choose_font = |span: &Span| {
        let (style, family) = if span.italic { ("italic", ITALIC_FONT) } else { ("normal", UPRIGHT_FONT) };
        context.set_font(&format!("{style} {:.1}px {family}", size * span.size()));
    };
    let measure = |span: &Span| {
        choose_font(span);
        // An italic letter leans into whatever is raised after it.
        context.measure_text(&span.text).map(|metrics| metrics.width() + if span.italic { 0.05 * size } else { 0.0 })
    };
    let widths = spans.iter().map(measure).collect::<Result<Vec<f64>, _>>()?;
    let mut x = -align * widths.iter().sum::<f64>();
    for (span, width) in spans.iter().zip(widths) {
        // Setting a font is slow, and a lone span's is set already.
        if spans.len() > 1 {
            choose_font(span);
        }
        context.fill_text(&span.text, x, drop - span.rise() * size)?;
        x += width;
    }
    Ok(())
}

fn stretch(context: &Context, image: &Image, frame: &Frame, density: f64) -> Painted {
    let data = ImageData::new_with_u8_clamped_array(Clamped(image.pixels.as_flattened()), image.width as u32)?;
    let source = OffscreenCanvas::new(data.width(), data.height())?;
    let inner: OffscreenCanvasRenderingContext2d = source.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    inner.put_image_data(&data, 0.0, 0.0)?;
    // Sharp cells, unless they are so small that uneven ones would make a pattern of their own.
    context.set_image_smoothing_enabled(frame.height * density < 2.5 * f64::from(data.height()));
    context.set_global_alpha(1.0);
    context.draw_image_with_offscreen_canvas_and_dw_and_dh(&source, frame.left, frame.top, frame.width, frame.height)
}
