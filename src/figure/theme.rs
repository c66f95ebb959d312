//! Colours. The hues follow Okabe and Ito's set, which readers with any common colour blindness can tell apart.

use plotters::style::RGBColor;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Theme {
    Light,
    Dark,
}

/// A colour by name; its shade depends on the theme.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    Text,
    Muted,
    Grid,
    Paper,
    Blue,
    Orange,
    /// A pale orange for areas, which differs from blue in lightness too.
    Amber,
    Green,
    Red,
    Purple,
}

impl Theme {
    pub fn colour(self, ink: Ink) -> RGBColor {
        let (light, dark): (u32, u32) = match ink {
            Ink::Text => (0x1c2128, 0xe6e9ee),
            Ink::Muted => (0x5b6470, 0xa3acb9),
            Ink::Grid => (0xe8eaee, 0x2b313a),
            Ink::Paper => (0xffffff, 0x181c22),
            Ink::Blue => (0x0072b2, 0x56b4e9),
            Ink::Orange => (0xc77c00, 0xf0b03c),
            Ink::Amber => (0xf6c667, 0x8a5a10),
            Ink::Green => (0x008560, 0x35c79a),
            Ink::Red => (0xc94a00, 0xff8552),
            Ink::Purple => (0xb0568a, 0xdd94c0),
        };
        let [_, red, green, blue] = if self == Self::Light { light } else { dark }.to_be_bytes();
        RGBColor(red, green, blue)
    }

    /// From 0 to 1, growing more distinct from the paper.
    pub fn sequential(self, fraction: f64) -> [u8; 3] {
        match self {
            Self::Light => colorous::YELLOW_GREEN_BLUE.eval_continuous(0.06 + 0.94 * fraction),
            Self::Dark => colorous::VIRIDIS.eval_continuous(0.08 + 0.92 * fraction),
        }
        .as_array()
    }

    /// From blue at 0, through nearly the paper at 1/2, to red at 1.
    pub fn diverging(self, fraction: f64) -> [u8; 3] {
        if self == Self::Light {
            return colorous::RED_BLUE.eval_continuous(1.0 - fraction).as_array();
        }
        let (paper, end) = (self.colour(Ink::Grid), self.colour(if fraction < 0.5 { Ink::Blue } else { Ink::Red }));
        let strength = (2.0 * fraction - 1.0).abs();
        let mix = |a: u8, b: u8| (f64::from(a) + (f64::from(b) - f64::from(a)) * strength * (2.0 - strength)) as u8;
        [mix(paper.0, end.0), mix(paper.1, end.1), mix(paper.2, end.2)]
    }
}
