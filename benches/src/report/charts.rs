//! SVG charts.

use super::units::{ratio, time};
use crate::harness::{Outcome, Side};
use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::ops::Range;

const FONT: &str = "sans-serif";
const WIDTH: u32 = 1100;
const GRID: RGBColor = RGBColor(225, 225, 225);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// From Okabe and Ito's palette, which colour-blind readers can tell apart.
fn colour(side: Side) -> RGBColor {
    match side {
        Side::Serial => RGBColor(120, 120, 120),
        Side::Rayon => RGBColor(213, 94, 0),
        Side::Fj => RGBColor(0, 114, 178),
        Side::DropIn => RGBColor(86, 180, 233),
        Side::Peer(_) => RGBColor(0, 158, 115),
    }
}

fn svg(title: &str, height: u32, draw: impl FnOnce(&Area<'_>) -> Result<()>) -> Result<String> {
    let mut source = String::new();
    {
        let page = SVGBackend::with_string(&mut source, (WIDTH, height)).into_drawing_area();
        page.fill(&WHITE)?;
        draw(&page.margin(10, 0, 0, 0).titled(title, (FONT, 24))?)?;
        page.present()?;
    }
    Ok(source)
}

fn extent(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    values.clone().fold(f64::INFINITY, f64::min)..values.fold(0.0, f64::max)
}

/// A pair of bars for each row, which start at a tie, so that a loss points left.
pub fn speedups(outcomes: &[Outcome]) -> Result<String> {
    const ROW_HEIGHT: u32 = 28;
    let ours = [Side::Fj, Side::DropIn];
    let all = outcomes.iter().flat_map(|row| {
        ours.into_iter().filter_map(|side| row.speedup(side)).chain([row.target.ratio(), 1.0])
    });
    let Range { start, end } = extent(all);
    let ticks = (-4..4).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
    let span = start / 1.3..end * 1.8;
    let ticks = ticks.filter(|tick| span.contains(tick)).collect();
    let rows = outcomes.len() as f64;

    let height = 130 + ROW_HEIGHT * outcomes.len() as u32;
    svg("Speed-up over rayon (logarithmic; further right is faster)", height, |area| {
        let mut chart = ChartBuilder::on(area)
            .margin(10)
            .margin_left(430)
            .x_label_area_size(30)
            .build_cartesian_2d(span.log_scale().with_key_points(ticks), 0.0..rows)?;
        (chart.configure_mesh().disable_y_mesh().disable_y_axis())
            .bold_line_style(GRID)
            .label_style((FONT, 16))
            .x_label_formatter(&|tick| format!("{tick}x"))
            .draw()?;
        let text = |size: u32, anchor| {
            TextStyle::from((FONT, size).into_font()).pos(Pos::new(anchor, VPos::Center))
        };
        let placed = || (0..).map(|index| rows - 0.5 - f64::from(index)).zip(outcomes);

        for (side, offset) in ours.into_iter().zip([0.2, -0.2]) {
            let bars = || placed().filter_map(|(y, row)| Some((row.speedup(side)?, y + offset)));
            let fill = colour(side).filled();
            let bar = |(x, y)| Rectangle::new([(1.0, y + 0.2), (x, y - 0.2)], fill);
            (chart.draw_series(bars().map(bar))?.label(side.to_string()))
                .legend(move |(x, y)| Rectangle::new([(x, y - 5), (x + 16, y + 5)], fill));
        }
        let mark = BLACK.stroke_width(2);
        let target = |(y, row): (f64, &Outcome)| {
            PathElement::new([y - 0.45, y + 0.45].map(|y| (row.target.ratio(), y)), mark)
        };
        (chart.draw_series(placed().map(target))?.label("target"))
            .legend(move |(x, y)| PathElement::new([(x + 8, y - 7), (x + 8, y + 7)], mark));

        for (y, row) in placed() {
            let name = match row.target.baseline() {
                Side::Rayon => row.name.clone(),
                baseline => format!("{} (over {baseline})", row.name),
            };
            let speedups = ours.into_iter().filter_map(|side| row.speedup(side));
            let tip = speedups.fold(row.target.ratio().max(1.0), f64::max);
            let figure = row.speedup(Side::Fj).map(ratio).unwrap_or_default();
            let plot = chart.plotting_area();
            plot.draw(&Text::new(figure, (tip * 1.06, y), text(15, HPos::Left)))?;
            let (left, base) = (plot.get_base_pixel().0, area.get_base_pixel().1);
            let at = (left - 8, plot.map_coordinate(&(1.0, y)).1 - base);
            area.draw(&Text::new(name, at, text(16, HPos::Right)))?;
        }
        (chart.configure_series_labels().position(SeriesLabelPosition::LowerRight))
            .label_font((FONT, 16))
            .background_style(WHITE)
            .border_style(GRID)
            .draw()?;
        Ok(())
    })
}

/// A panel for each series of sizes, with a line for each side.
pub fn time_against_size(outcomes: &[Outcome]) -> Result<String> {
    let points: Vec<_> = (outcomes.iter())
        .filter_map(|row| row.point.as_ref().map(|(series, len)| (series, *len as f64, row)))
        .collect();
    let panels: Vec<_> = (points.chunk_by(|a, b| a.0 == b.0))
        .map(|series| {
            let line = |side| {
                let per_item = |&(_, len, row): &(_, f64, &Outcome)| {
                    row.median(side).filter(|_| len > 0.0).map(|time| (len, time.wall / len))
                };
                let points = series.iter().filter_map(per_item).collect();
                Line { name: side.to_string(), colour: colour(side), points }
            };
            Panel { title: series[0].0.clone(), lines: series[0].2.sides().map(line).collect() }
        })
        .collect();
    let axes = Axes { x: "items", y: "time per item", base: 10.0, y_label: time };
    grid("Time per item against input size (lower is faster)", &panels, 2, &axes)
}

/// A predicted speed-up over one thread, for each number of cores.
pub struct Prediction {
    /// What was profiled.
    pub name: String,
    /// Cores, and the speed-up on them.
    pub speedups: Vec<(usize, f64)>,
}

/// A panel for each prediction, beside perfect scaling.
pub fn predicted_scaling(predictions: &[Prediction]) -> Result<String> {
    let panel = |Prediction { name, speedups }: &Prediction| {
        let line = |name: &str, side, y: fn(f64, f64) -> f64| Line {
            name: name.into(),
            colour: colour(side),
            points: speedups.iter().map(|&(x, it)| (x as f64, y(x as f64, it))).collect(),
        };
        let perfect = line("perfect", Side::Serial, |cores, _| cores);
        Panel { title: name.clone(), lines: vec![perfect, line("predicted", Side::Fj, |_, y| y)] }
    };
    let axes = Axes { x: "cores", y: "predicted", base: 4.0, y_label: |y| format!("{y:.0}x") };
    let title = "Predicted speed-up from work and span (not measured; memory bandwidth ignored)";
    grid(title, &predictions.iter().map(panel).collect::<Vec<_>>(), 4, &axes)
}

struct Line {
    name: String,
    colour: RGBColor,
    points: Vec<(f64, f64)>,
}

struct Panel {
    title: String,
    lines: Vec<Line>,
}

/// Two logarithmic axes.
struct Axes {
    x: &'static str,
    y: &'static str,
    base: f64,
    y_label: fn(f64) -> String,
}

fn grid(title: &str, panels: &[Panel], columns: usize, axes: &Axes) -> Result<String> {
    let rows = panels.len().div_ceil(columns);
    svg(title, 80 + rows as u32 * (140 + WIDTH / 3 / columns as u32), |area| {
        let (legend, area) = area.split_vertically(30);
        let fullest = panels.iter().max_by_key(|panel| panel.lines.len());
        draw_legend(&legend, fullest.map_or(&[], |panel| &panel.lines))?;
        let cells = area.split_evenly((rows, columns));
        cells.iter().zip(panels).try_for_each(|(cell, panel)| draw_panel(cell, panel, axes))
    })
}

fn draw_panel(area: &Area<'_>, panel: &Panel, axes: &Axes) -> Result<()> {
    let points = panel.lines.iter().flat_map(|line| &line.points);
    let xs = extent(points.clone().map(|point| point.0));
    let Range { start, end } = extent(points.map(|point| point.1));
    // Whole powers at both ends, so that even a flat line has two labels to be read by.
    let power = |value: f64, round: fn(f64) -> f64| axes.base.powf(round(value.log(axes.base)));
    let ys = power(start, f64::floor)..power(end, f64::ceil) * 1.01;

    let mut chart = ChartBuilder::on(area)
        .caption(&panel.title, (FONT, 17))
        .margin(8)
        .margin_right(32)
        .x_label_area_size(40)
        .y_label_area_size(70)
        .build_cartesian_2d(xs.log_scale().base(axes.base), ys.log_scale().base(axes.base))?;
    (chart.configure_mesh().x_desc(axes.x).y_desc(axes.y))
        .bold_line_style(GRID)
        .light_line_style(TRANSPARENT)
        .label_style((FONT, 14))
        .x_labels(9)
        .x_label_formatter(&|&x| short_count(x))
        .y_label_formatter(&|&y| (axes.y_label)(y))
        .draw()?;
    for Line { colour, points, .. } in &panel.lines {
        let stroke = colour.filled().stroke_width(2);
        chart.draw_series(LineSeries::new(points.clone(), stroke).point_size(2))?;
    }
    Ok(())
}

/// One row above all the panels, where it hides no line.
fn draw_legend(area: &Area<'_>, lines: &[Line]) -> Result<()> {
    const ENTRY_WIDTH: i32 = 120;
    let left = (WIDTH as i32 - ENTRY_WIDTH * lines.len() as i32) / 2;
    for (x, line) in (left..).step_by(ENTRY_WIDTH as usize).zip(lines) {
        area.draw(&PathElement::new([(x, 14), (x + 20, 14)], line.colour.stroke_width(3)))?;
        area.draw(&Text::new(line.name.as_str(), (x + 26, 8), (FONT, 16)))?;
    }
    Ok(())
}

fn short_count(count: f64) -> String {
    match count.round() {
        count @ 1e6.. => format!("{}M", count / 1e6),
        count @ 1e3.. => format!("{}k", count / 1e3),
        count => count.to_string(),
    }
}
