//! An image as a PNG file.

use super::scene::Image;

/// `dots_per_inch` sets its size in print, and `link` says how to reproduce it.
pub fn encode(image: &Image, dots_per_inch: Option<f64>, link: Option<&str>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width as u32, (image.pixels.len() / image.width) as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let per_metre = dots_per_inch.map(|dots| (dots / 0.0254).round() as u32);
    encoder.set_pixel_dims(per_metre.map(|dots| png::PixelDimensions {
        xppu: dots,
        yppu: dots,
        unit: png::Unit::Meter,
    }));
    let written = link
        .map_or(Ok(()), |link| encoder.add_text_chunk("Source".into(), link.into()))
        .and_then(|()| encoder.write_header()?.write_image_data(image.pixels.as_flattened()));
    assert!(written.is_ok(), "an image of the stated size can be written to memory");
    bytes
}
