//! A game drawn in the terminal.

use anstream::{AutoStream, ColorChoice};
use tempi_rules::Game;

/// The board, in colour where standard output shows it.
pub fn draw(game: &Game) -> String {
    tempi_draw::text(game, AutoStream::choice(&std::io::stdout()) != ColorChoice::Never)
}
