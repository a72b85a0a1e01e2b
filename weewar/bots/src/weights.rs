//! A weights file.

/// The numbers that shape the search bot's play. The default is the set that ships.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Weights(pub(crate) tempi_baselines::Weights);

/// Why a weights file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WeightsError(String);

impl Weights {
    /// The size of the largest weights file that is read.
    pub const MAX_BYTES: usize = tempi_baselines::Weights::MAX_BYTES;

    /// Reads a weights file. A weight that it leaves out keeps the scripted bot's value.
    ///
    /// # Errors
    /// Names the line or the weight that is wrong, or says that the file is cut short.
    pub fn parse(bytes: &[u8]) -> Result<Self, WeightsError> {
        let weights = tempi_baselines::Weights::parse(bytes);
        weights.map(Self).map_err(|error| WeightsError(error.to_string()))
    }

    /// The contents of a weights file.
    pub fn to_toml(&self) -> String {
        self.0.to_toml()
    }
}
