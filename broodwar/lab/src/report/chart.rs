//! Line charts in SVG. Colours come from the style sheet, so they follow the reader's theme.

use maud::{Markup, html};

const WIDTH: f64 = 500.0;
const HEIGHT: f64 = 320.0;
const LEFT: f64 = 48.0;
const RIGHT: f64 = WIDTH - 14.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = HEIGHT - 42.0;

pub(super) struct Line {
    /// Its name, which is also the class that colours it.
    pub name: &'static str,
    pub points: Vec<(f64, f64)>,
}

pub(super) struct Chart<'a> {
    pub title: &'a str,
    pub x_label: &'a str,
    pub y_label: &'a str,
    pub lines: Vec<Line>,
    /// Mark each point, and give its value on hovering.
    pub dots: bool,
    /// A dashed level that no line can pass.
    pub ceiling: Option<f64>,
}

/// An axis that includes 0, with marks at round numbers.
struct Axis {
    low: f64,
    high: f64,
    step: f64,
}

impl Axis {
    fn over(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) =
            values.fold((0.0_f64, 0.0_f64), |(low, high), v| (low.min(v), high.max(v)));
        let high = if high > low { high } else { 1.0 };
        let rough = (high - low) / 7.0;
        let power = 10_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|n| n * power).into_iter().find(|&step| step >= rough);
        Self { low, high, step: step.unwrap_or(10.0 * power) }
    }

    /// With some air at each end that is not 0.
    fn padded(self) -> Self {
        let air = 0.05 * (self.high - self.low);
        Self {
            low: if self.low < 0.0 { self.low - air } else { 0.0 },
            high: self.high + air,
            ..self
        }
    }

    fn place(&self, value: f64, from: f64, to: f64) -> String {
        format!("{:.1}", from + (to - from) * (value - self.low) / (self.high - self.low))
    }

    fn marks(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10()).ceil().max(0.0) as usize;
        let numbers = (self.low / self.step).ceil() as i32..=(self.high / self.step).floor() as i32;
        numbers
            .map(|n| f64::from(n) * self.step)
            .map(move |at| (at, format!("{at:.decimals$}").replace('-', "−")))
    }
}

impl Chart<'_> {
    pub fn render(&self) -> Markup {
        let points = || self.lines.iter().flat_map(|line| &line.points);
        let across = Axis::over(points().map(|point| point.0));
        let up = Axis::over(points().map(|point| point.1).chain(self.ceiling)).padded();
        let x = |value| across.place(value, LEFT, RIGHT);
        let y = |value| up.place(value, BOTTOM, TOP);
        let path = |line: &Line| -> String {
            line.points.iter().map(|point| format!("{},{} ", x(point.0), y(point.1))).collect()
        };
        html! {
            figure {
                figcaption { (self.title) }
                svg.chart viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(self.title) {
                    @for (at, label) in up.marks() {
                        line.grid.zero[at == 0.0] x1=(LEFT) x2=(RIGHT) y1=(y(at)) y2=(y(at)) {}
                        text x=(LEFT - 8.0) y=(y(at)) dy="4" text-anchor="end" { (label) }
                    }
                    @for (at, label) in across.marks() {
                        text x=(x(at)) y=(BOTTOM + 18.0) text-anchor="middle" { (label) }
                    }
                    text x="0" y="12" { (self.y_label) }
                    text x=(RIGHT) y=(HEIGHT - 4.0) text-anchor="end" { (self.x_label) }
                    @if let Some(ceiling) = self.ceiling {
                        line.ceiling x1=(LEFT) x2=(RIGHT) y1=(y(ceiling)) y2=(y(ceiling)) {}
                        text.strong x=(LEFT + 4.0) y=(y(ceiling)) dy="15" { "ceiling " (format!("{ceiling:.0}")) }
                    }
                    @for line in &self.lines {
                        g class={ "line " (line.name) } {
                            polyline points=(path(line)) { title { (line.name) } }
                            @for point in line.points.iter().filter(|_| self.dots) {
                                circle cx=(x(point.0)) cy=(y(point.1)) r="3" {
                                    title { (format!("{} at {}: {:.1}", line.name, point.0, point.1)) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Axis;

    #[test]
    fn axes_are_marked_at_round_numbers() {
        let marks = |values: &[f64]| {
            Axis::over(values.iter().copied())
                .marks()
                .map(|mark| mark.1)
                .collect::<Vec<_>>()
                .join(" ")
        };
        assert_eq!(marks(&[1300.0, 6456.0]), "0 1000 2000 3000 4000 5000 6000");
        assert_eq!(marks(&[-7.0, 12.5]), "−5 0 5 10");
        assert_eq!(marks(&[0.0]), "0.0 0.2 0.4 0.6 0.8 1.0");
    }
}
