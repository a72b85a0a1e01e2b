//! Training samples, and their file of JSON lines.

use serde::{Deserialize, Serialize};
use tempi_baselines::unstable::Features;
use tempi_files::{json, text};

const FORMAT: &str = "tempi-samples";

/// Version 1 is the same without the end mark.
const VERSION: u32 = 2;

/// The largest samples file: about a million games.
pub const MAX_SAMPLES_BYTES: usize = 4_000_000_000;

/// A position from self-play, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sample {
    /// For the player about to move: 1 for a win, 0 for a loss, between them for an unfinished game.
    pub result: f32,
    /// [`Features::values`].
    pub features: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    #[serde(default)]
    features: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct EndMark {
    end: bool,
}

fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("samples are strings and numbers") + "\n"
}

/// The text of a samples file, as it is put together.
pub struct SamplesFile(String);

impl Default for SamplesFile {
    fn default() -> Self {
        Self(line(&Header { format: FORMAT.into(), version: VERSION, features: Features::names() }))
    }
}

impl SamplesFile {
    /// Adds a sample.
    pub fn push(&mut self, sample: &Sample) {
        self.0 += &line(sample);
    }

    /// The whole file.
    pub fn finish(self) -> String {
        self.0 + &line(&EndMark { end: true })
    }
}

/// Reads a samples file.
///
/// # Errors
/// Names the line that is wrong, or says that the file is cut short.
pub fn parse_samples(bytes: &[u8]) -> Result<Vec<Sample>, String> {
    let text = text::decode(bytes).map_err(|error| error.to_string())?;
    let mut lines: Vec<_> = text::filled_lines(&text).collect();
    let header = lines.first().and_then(|(_, line)| json::parse::<Header>(line).ok());
    let Header { version, features, .. } = header
        .filter(|header| header.format == FORMAT)
        .ok_or("this is not a file from `train data`, or its first line is cut short")?;
    if !(1..=VERSION).contains(&version) {
        return Err(format!(
            "these are samples of version {version}, and this Tempi reads 1 and {VERSION}"
        ));
    }
    if features != Features::names() {
        return Err(
            "these samples have other features than this Tempi; run `train data` again".into()
        );
    }
    let end = lines.pop_if(|(_, line)| json::parse(line).is_ok_and(|EndMark { end }| end));
    if version == VERSION && end.is_none() {
        return Err("the file is cut short: its end mark is missing; run `train data` again".into());
    }
    let read = |&(number, line): &(usize, &str)| {
        json::parse_line(line).map_err(|problem| format!("line {number}: {problem}"))
    };
    lines[1..].iter().map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file() -> (String, Vec<Sample>) {
        let sample = |result| Sample { result, features: vec![0.25, -1.0] };
        let (mut file, samples) = (SamplesFile::default(), [0.0, 1.0, 0.5].map(sample));
        samples.iter().for_each(|sample| file.push(sample));
        (file.finish(), samples.into())
    }

    #[test]
    fn a_file_cut_anywhere_is_refused() {
        let (text, samples) = file();
        assert_eq!(parse_samples(text.replace('\n', "\r").as_bytes()).unwrap(), samples);
        for length in 0..text.len() - 1 {
            let problem = parse_samples(&text.as_bytes()[..length]).unwrap_err();
            assert!(problem.contains("cut short"), "{length}: {problem}");
        }
    }

    #[test]
    fn damaged_samples_never_panic() {
        let text = file().0;
        let long = text.replace("{\"end", &(line(&file().1[0]).repeat(60) + "{\"end"));
        tempi_fuzz::parser(2000, &[&long], |input| parse_samples(input).map(drop));
    }
}
