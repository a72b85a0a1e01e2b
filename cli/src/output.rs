//! How every command speaks: results on standard output, progress on standard error.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

/// Options that parse one by one but make no sense together. Exits with 2.
#[derive(Debug)]
pub struct WrongCall(pub String);

impl Display for WrongCall {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongCall {}

/// Standard output, in the form that the user asked for.
pub struct Output {
    pub json: bool,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json }
    }

    /// Prints `value` as one line of JSON under `--json`, and `text` otherwise.
    pub fn result<T: Display>(
        &self,
        value: &impl Serialize,
        text: impl FnOnce() -> T,
    ) -> Result<()> {
        if self.json { line(serde_json::to_string(value)?) } else { line(text()) }
    }
}

/// Prints a line. Colour is dropped in a pipe, and a closed pipe is an error, not a panic.
pub fn line(text: impl Display) -> Result<()> {
    Ok(writeln!(anstream::stdout().lock(), "{text}")?)
}

/// Prints a line on standard error. One that cannot be shown is no reason to stop.
pub fn note(text: impl Display) {
    _ = writeln!(anstream::stderr().lock(), "{text}");
}

/// Text from a file or another program, with nothing in it that a terminal would obey.
#[cfg(feature = "weewar")]
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Writes a file that the user asked for, whole or not at all.
pub fn save(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    tempi_files::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

/// A table whose first `text_columns` are set left, and the rest, its numbers, right.
pub fn table<R: IntoIterator<Item = String>>(
    header: &[&str],
    text_columns: usize,
    rows: impl IntoIterator<Item = R>,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    for row in rows {
        table.add_row(row.into_iter().collect::<Vec<_>>());
    }
    for column in table.column_iter_mut().skip(text_columns) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table.trim_fmt()
}

/// A progress bar over `total` things, drawn only on a terminal.
pub fn progress(total: u64, things: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{pos}}/{{len}} {things}, {{eta}} left {{msg}}");
    let style = ProgressStyle::with_template(&template).expect("the template is well formed");
    ProgressBar::new(total).with_style(style)
}
