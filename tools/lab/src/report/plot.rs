use std::error::Error;
use std::ops::Range;

use plotters::prelude::*;

use crate::statistics::Estimate;

const WIDTH: u32 = 760;
const GROUND: RGBColor = RGBColor(0x1c, 0x18, 0x26);
const GRID: RGBColor = RGBColor(0x3a, 0x32, 0x49);
const TEXT: RGBColor = RGBColor(0xcf, 0xc7, 0xdd);
const INKS: [RGBColor; 8] = [
    RGBColor(0xff, 0xa2, 0x3a),
    RGBColor(0x6c, 0xc7, 0xff),
    RGBColor(0x6f, 0xdc, 0x9a),
    RGBColor(0xc9, 0xa0, 0xff),
    RGBColor(0xff, 0x7a, 0x78),
    RGBColor(0xef, 0xe9, 0xf5),
    RGBColor(0xf5, 0xe6, 0x4b),
    RGBColor(0x2e, 0xd3, 0xc6),
];

type Drawn = Result<(), Box<dyn Error>>;
type Area<'a> = DrawingArea<SVGBackend<'a>, plotters::coord::Shift>;
/// A name, and a figure at each of some positions.
pub type Curve = (String, Vec<(f64, Estimate)>);

pub struct Plot {
    pub title: String,
    marks: Marks,
}

enum Marks {
    Bars(Vec<(String, Estimate)>),
    /// With the name of the horizontal axis.
    Curves(String, Vec<Curve>),
}

fn extent(numbers: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let finite = numbers.filter(|number| number.is_finite());
    let (low, high) =
        (finite.clone().reduce(f64::min).unwrap_or(0.0), finite.reduce(f64::max).unwrap_or(0.0));
    let margin = if high > low { (high - low) * 0.04 } else { 1.0 };
    low - margin..high + margin
}

/// Its bounds, which are the value itself where they are not known.
fn bounds(estimate: Estimate) -> [f64; 2] {
    [estimate.low.min(estimate.value), estimate.high.max(estimate.value)]
}

fn short(number: &f64) -> String {
    ((number * 1000.0).round() / 1000.0 + 0.0).to_string()
}

impl Plot {
    pub fn bars(title: &str, bars: Vec<(String, Estimate)>) -> Plot {
        Plot { title: title.to_owned(), marks: Marks::Bars(bars) }
    }

    /// Points that have no figure are left out.
    pub fn curves(title: &str, along: &str, mut curves: Vec<Curve>) -> Plot {
        curves.iter_mut().for_each(|curve| curve.1.retain(|point| point.1.value.is_finite()));
        Plot { title: title.to_owned(), marks: Marks::Curves(along.to_owned(), curves) }
    }

    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        let names: Vec<&mut String> = match &mut self.marks {
            Marks::Bars(bars) => bars.iter_mut().map(|bar| &mut bar.0).collect(),
            Marks::Curves(_, curves) => curves.iter_mut().map(|curve| &mut curve.0).collect(),
        };
        names.into_iter().chain([&mut self.title]).collect()
    }

    pub fn svg(&self) -> String {
        let height = match &self.marks {
            Marks::Bars(bars) => 60 + 30 * bars.len(),
            Marks::Curves(_, curves) => 320 + 20 * curves.len(),
        };
        let mut svg = String::new();
        let mut draw = || -> Drawn {
            let area = SVGBackend::with_string(&mut svg, (WIDTH, height as u32)).into_drawing_area();
            area.fill(&GROUND)?;
            match &self.marks {
                Marks::Bars(bars) => draw_bars(&area, bars)?,
                Marks::Curves(along, curves) => draw_curves(&area, along, curves)?,
            }
            Ok(area.present()?)
        };
        draw().expect("drawing into a string cannot fail");
        svg
    }
}

fn lettering() -> TextStyle<'static> {
    ("sans-serif", 15).into_font().color(&TEXT)
}

fn draw_bars(area: &Area<'_>, bars: &[(String, Estimate)]) -> Drawn {
    let names = bars.iter().map(|bar| bar.0.chars().count() as u32).max().unwrap_or(0);
    let mut chart = (ChartBuilder::on(area)
        .margin(14)
        .x_label_area_size(28)
        .y_label_area_size((16 + 7 * names).min(WIDTH / 2)))
    .build_cartesian_2d(extent(bars.iter().flat_map(|bar| bounds(bar.1))), bars.len() as f64 - 0.5..-0.5)?;
    let mut mesh = chart.configure_mesh();
    mesh.disable_y_mesh().y_labels(0).max_light_lines(0).bold_line_style(GRID).axis_style(GRID);
    mesh.label_style(lettering()).x_label_formatter(&short).draw()?;
    for (row, (name, estimate)) in bars.iter().enumerate() {
        let row = row as f64;
        area.draw_text(name, &lettering(), (14, chart.backend_coord(&(0.0, row)).1 - 6))?;
        if estimate.value.is_nan() {
            continue;
        }
        chart.draw_series(LineSeries::new(
            bounds(*estimate).map(|bound| (bound, row)),
            INKS[1].stroke_width(3),
        ))?;
        chart.draw_series([Circle::new((estimate.value, row), 5, INKS[0].filled())])?;
    }
    Ok(())
}

fn draw_curves(area: &Area<'_>, along: &str, curves: &[Curve]) -> Drawn {
    let points = curves.iter().flat_map(|curve| &curve.1);
    let (plot, legend) = area.split_vertically(314);
    let mut chart = (ChartBuilder::on(&plot).margin(14).x_label_area_size(42).y_label_area_size(44))
        .build_cartesian_2d(
            extent(points.clone().map(|point| point.0)),
            extent(points.flat_map(|point| bounds(point.1))),
        )?;
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0).bold_line_style(GRID).axis_style(GRID).label_style(lettering());
    mesh.x_desc(along).x_label_formatter(&short).y_label_formatter(&short).draw()?;
    for (index, (name, points)) in curves.iter().enumerate() {
        let ink = INKS[index % INKS.len()];
        let edge = |side: usize| points.iter().map(move |point| (point.0, bounds(point.1)[side]));
        let shade = ink.mix(0.3 / curves.len().max(2) as f64);
        chart.draw_series([Polygon::new(edge(0).chain(edge(1).rev()).collect::<Vec<_>>(), shade)])?;
        chart.draw_series(LineSeries::new(
            points.iter().map(|point| (point.0, point.1.value)),
            ink.stroke_width(2),
        ))?;
        // Each line is numbered at its end, so that colour is not the only key.
        let (number, style) = ((index + 1).to_string(), lettering().color(&ink));
        chart.draw_series(points.last().map(|last| {
            EmptyElement::at((last.0, last.1.value)) + Text::new(number.clone(), (5, -6), style.clone())
        }))?;
        legend.draw_text(&format!("{number}  {name}"), &style, (58, 20 * index as i32))?;
    }
    Ok(())
}
