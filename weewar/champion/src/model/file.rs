//! The weights file: TOML with a table for each layer, and in it a row for each named input.

use std::fmt::Write;
use std::sync::{Arc, LazyLock};

use tempi_files::text;

use super::evaluation::ENTITY;
use super::{Layer, Model};
use crate::features::{
    BuildingSituation, BuildingState, Features, GameState, Order, Purchase, UnitSituation,
    UnitState,
};

/// Versions 1 and 2 are the weights of `tempi1`.
pub const VERSION: i64 = 3;

/// An empty table that ends the file. Without it a cut file would be sound TOML.
const END_MARK: &str = "[end]";

/// Weights are written as whole multiples of one over this.
const SCALE: f32 = 2048.0;
const LARGEST: i32 = 1_000_000;

/// How a layer is written.
struct Layout {
    /// The name of each row that is written, and its index.
    rows: Vec<(String, usize)>,
    /// Whether a row is an output. So it is where the outputs, and not the inputs, are features.
    by_output: bool,
}

impl Layout {
    fn of(name: &str, layer: &Layer) -> Self {
        let numbered =
            |word: &'static str, count| (1..=count).map(move |number| format!("{word}.{number}"));
        let summary = || {
            let sums = ["movers", "waiters", "buildings"]
                .into_iter()
                .flat_map(|word| numbered(word, ENTITY));
            sums.chain(GameState::names()).collect()
        };
        let names: Vec<_> = match name {
            "orders_context" => UnitSituation::names(),
            "builds_context" => BuildingSituation::names(),
            "orders_choice" | "orders_direct" => Order::names(),
            "builds_choice" | "builds_direct" => Purchase::names(),
            "evaluation_mover" | "evaluation_waiter" => UnitState::names(),
            "evaluation_building" => BuildingState::names(),
            "evaluation_head" | "evaluation_direct" => summary(),
            _ => numbered("hidden", layer.rows() - 1).collect(),
        };
        let by_output = matches!(name, "orders_direct" | "builds_direct");
        let bias = (!by_output).then(|| ("bias".into(), layer.rows() - 1));
        Self { rows: names.into_iter().zip(0..).chain(bias).collect(), by_output }
    }

    /// The places in the layer's weights of one written row.
    fn places(&self, layer: &Layer, row: usize) -> impl ExactSizeIterator<Item = usize> + use<> {
        let (first, step, count) = match self.by_output {
            true => (row, layer.outputs, layer.rows()),
            false => (row * layer.outputs, 1, layer.outputs),
        };
        (0..count).map(move |index| first + index * step)
    }
}

impl Model {
    /// The weights that ship.
    pub fn shipped() -> &'static Arc<Self> {
        static SHIPPED: LazyLock<Arc<Model>> = LazyLock::new(|| {
            Arc::new(
                Model::parse(include_str!("../../weights.toml"))
                    .expect("the shipped file is sound"),
            )
        });
        &SHIPPED
    }

    /// The contents of a weights file.
    pub fn to_toml(&self) -> String {
        let mut text = format!("version = {VERSION}\n# Each number is a weight times {SCALE}.\n");
        let mut line =
            |line: std::fmt::Arguments| writeln!(text, "{line}").expect("a string takes any text");
        for (name, layer) in Self::LAYERS.iter().zip(self.layers()) {
            let layout = Layout::of(name, layer);
            line(format_args!(
                "\n[{name}]\nsize = [{}, {}]",
                layout.rows.len(),
                layout.places(layer, 0).len()
            ));
            for (name, row) in &layout.rows {
                let number = |place: usize| {
                    ((layer.weights[place] * SCALE).round() as i32).clamp(-LARGEST, LARGEST)
                };
                let numbers: Vec<_> =
                    layout.places(layer, *row).map(|place| number(place).to_string()).collect();
                line(format_args!("{name:?} = \"{}\"", numbers.join(" ")));
            }
        }
        text + "\n" + END_MARK + "\n"
    }

    /// Whether a text says that it is a weights file of this version or a later one.
    pub fn is_meant(text: &str) -> bool {
        let mut lines =
            text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let first = lines.next().and_then(|line| line.parse::<toml::Table>().ok());
        first
            .and_then(|table| table.get("version")?.as_integer())
            .is_some_and(|version| version >= VERSION)
    }

    /// Reads a weights file.
    ///
    /// # Errors
    /// Names the line, the layer or the row that is wrong, or says that the file is cut short.
    pub fn parse(text: &str) -> Result<Self, String> {
        let cut_short = || format!("the file is cut short: {END_MARK} is missing");
        let mut file: toml::Table = text.parse().map_err(|error: toml::de::Error| {
            let line = text::line_at(text.as_bytes(), error.span().map_or(0, |span| span.start));
            if text.contains(END_MARK) {
                format!("line {line}: {}", text::quotable(error.message()))
            } else {
                cut_short()
            }
        })?;
        if file.remove("version") != Some(VERSION.into()) {
            return Err(format!("this Tempi reads weights files up to `version = {VERSION}`"));
        }
        if file.remove("end").ok_or_else(cut_short)? != toml::Table::new().into() {
            return Err(format!("{END_MARK} must be the last line; move the rest above it"));
        }
        let mut model = Self::zeros();
        for (name, layer) in Self::LAYERS.iter().zip(model.layers_mut()) {
            let Some(toml::Value::Table(table)) = file.remove(*name) else {
                return Err(format!("the layer [{name}] is missing"));
            };
            read_layer(&Layout::of(name, layer), table, layer)
                .map_err(|problem| format!("[{name}]: {problem}"))?;
        }
        file.keys().next().map_or(Ok(model), |name| {
            Err(text::quotable(format!("there is no layer named {name:?}")))
        })
    }
}

fn read_layer(layout: &Layout, mut table: toml::Table, layer: &mut Layer) -> Result<(), String> {
    let (rows, columns) = (layout.rows.len(), layout.places(layer, 0).len());
    if table.remove("size") != Some(vec![rows as i64, columns as i64].into()) {
        return Err(format!("size must be [{rows}, {columns}]"));
    }
    for (name, row) in &layout.rows {
        let written = table.remove(name).ok_or_else(|| format!("the row {name:?} is missing"))?;
        let number = |word: &str| {
            word.parse::<i32>().ok().filter(|number| (-LARGEST..=LARGEST).contains(number))
        };
        let numbers: Option<Vec<_>> =
            written.as_str().and_then(|text| text.split_whitespace().map(number).collect());
        let numbers = numbers.filter(|numbers| numbers.len() == columns).ok_or_else(|| {
            format!(
                "{name:?} must be a text of {columns} whole numbers, each within {LARGEST} of 0"
            )
        })?;
        for (place, number) in layout.places(layer, *row).zip(numbers) {
            layer.weights[place] = number as f32 / SCALE;
        }
    }
    table
        .keys()
        .next()
        .map_or(Ok(()), |name| Err(text::quotable(format!("there is no feature named {name:?}"))))
}
