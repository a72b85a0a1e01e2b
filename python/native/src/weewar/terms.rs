//! What a user chooses for a game, before it is known on which map.

use std::collections::BTreeSet;

use pyo3::prelude::*;
use tempi_rules::{Credits, Map, Settings, SetupError, UnitKind};

use crate::convert::Named;

/// Kinds of unit: any collection of names, or one text with commas.
#[derive(Clone, Default)]
pub struct Kinds(pub BTreeSet<UnitKind>);

impl FromPyObject<'_, '_> for Kinds {
    type Error = PyErr;

    fn extract(kinds: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let is_text = kinds.is_instance_of::<pyo3::types::PyString>();
        let names = if is_text { kinds.call_method1("split", (",",))? } else { kinds.to_owned() };
        let kinds = names.try_iter()?.map(|name| Ok(name?.extract::<Named<_>>()?.0));
        kinds.collect::<PyResult<_>>().map(Self)
    }
}

#[pyclass(module = "tempi._native", frozen, from_py_object)]
#[derive(Clone)]
pub struct Terms {
    pub players: Option<usize>,
    pub rounds: Option<u32>,
    pub disable: Kinds,
    pub credits: Option<Vec<u32>>,
}

#[pymethods]
impl Terms {
    #[new]
    pub fn new(
        players: Option<usize>,
        rounds: Option<u32>,
        disable: Option<Kinds>,
        credits: Option<Vec<u32>>,
    ) -> Self {
        Self { players, rounds, disable: disable.unwrap_or_default(), credits }
    }
}

impl Terms {
    pub fn credits(&self) -> Option<Vec<Credits>> {
        Some(self.credits.as_ref()?.iter().copied().map(Credits).collect())
    }

    pub fn settings(&self, map: &Map) -> Result<Settings, SetupError> {
        let mut settings = Settings::for_players(map, self.players.unwrap_or(map.seats().len()))?;
        settings.round_limit = self.rounds;
        settings.disabled = self.disable.0.clone();
        if let Some(credits) = self.credits() {
            settings.set_credits(&credits)?;
        }
        Ok(settings)
    }
}
