//! Draws the Mandelbrot set. Rows through its middle cost far more than those at the edge, and the
//! loop balances them with no tuning.

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fj_iter::prelude::*;

const WIDTH: usize = 1200;
const HEIGHT: usize = 960;
/// The picture spans -2.25 to 0.75 on the real axis.
const PIXELS_PER_UNIT: f64 = WIDTH as f64 / 3.0;

fn main() -> Result<()> {
    let path = PathBuf::from(env::args_os().nth(1).context("usage: mandelbrot FILE.png")?);
    let mut pixels = vec![0; WIDTH * HEIGHT];
    pixels.fj_par_chunks_mut(WIDTH).enumerate().for_each(|(y, row)| {
        let imaginary = (y as f64 - HEIGHT as f64 / 2.0) / PIXELS_PER_UNIT;
        for (x, pixel) in row.iter_mut().enumerate() {
            *pixel = shade(x as f64 / PIXELS_PER_UNIT - 2.25, imaginary);
        }
    });
    save(&pixels, &path).with_context(|| format!("cannot write {}", path.display()))
}

/// Black inside the set; outside, the brighter the later the point escapes.
fn shade(real: f64, imaginary: f64) -> u8 {
    let (mut x, mut y) = (0.0, 0.0);
    let escape = (1..=u8::MAX).find(|_| {
        (x, y) = (x * x - y * y + real, 2.0 * x * y + imaginary);
        x * x + y * y > 4.0
    });
    escape.map_or(0, |steps| (u16::from(steps) * 255).isqrt() as u8)
}

fn save(grey_pixels: &[u8], path: &Path) -> Result<()> {
    let encoder = png::Encoder::new(File::create(path)?, WIDTH as u32, HEIGHT as u32);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(grey_pixels)?;
    Ok(writer.finish()?)
}
