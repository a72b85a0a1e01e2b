//! A weights file.

use std::sync::Arc;

use tempi_champion::model::Model;

/// The numbers that shape a bot's play: those of `tempi`, or those of `tempi1` and the scripted bots.
/// The default is the set that `tempi` ships with.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights(pub(crate) Kind);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Champion(Arc<Model>),
    Tempi1(Box<tempi_baselines::Weights>),
}

/// Why a weights file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WeightsError(String);

impl Weights {
    /// The size of the largest weights file that is read.
    pub const MAX_BYTES: usize = tempi_baselines::Weights::MAX_BYTES;

    /// Reads a weights file. In one for `tempi1`, a weight that is left out keeps the scripted bot's value.
    ///
    /// # Errors
    /// Names the line or the weight that is wrong, or says that the file is cut short.
    pub fn parse(bytes: &[u8]) -> Result<Self, WeightsError> {
        let text = (bytes.len() <= Self::MAX_BYTES).then(|| tempi_files::text::decode(bytes).ok());
        let kind = match text.flatten().filter(|text| Model::is_meant(text)) {
            Some(text) => Model::parse(&text).map(|model| Kind::Champion(Arc::new(model))),
            None => tempi_baselines::Weights::parse(bytes)
                .map(|weights| Kind::Tempi1(Box::new(weights)))
                .map_err(|error| error.to_string()),
        };
        kind.map(Self).map_err(WeightsError)
    }

    /// Whether they are of version 1 or 2. With those, `tempi` plays as `tempi1`.
    pub fn is_for_tempi1(&self) -> bool {
        matches!(self.0, Kind::Tempi1(_))
    }

    /// The contents of a weights file.
    pub fn to_toml(&self) -> String {
        match &self.0 {
            Kind::Champion(model) => model.to_toml(),
            Kind::Tempi1(weights) => weights.to_toml(),
        }
    }
}

impl Default for Weights {
    fn default() -> Self {
        Self(Kind::Champion(Model::shipped().clone()))
    }
}
