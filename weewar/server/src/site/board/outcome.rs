//! Why a game ended, in words.

use tempi_rules::{Departure, Ending, Game, Seat, Status};

/// How a seat went out, to follow its player's name.
fn exit(status: Status) -> Option<&'static str> {
    Some(match status {
        Status::Defeated => "lost every unit and building",
        Status::Left(Departure::Surrendered) => "surrendered",
        Status::Left(Departure::VotedOut) => "ran out of time",
        Status::Left(_) => "left the game",
        _ => return None,
    })
}

/// None while the game goes on.
pub(in crate::site) fn why_it_ended(game: &Game, players: &[(Seat, &str)]) -> Option<String> {
    let round = game.round();
    let result = match game.ending()? {
        Ending::Victory(winner) => {
            let name = players.iter().find(|(seat, _)| *seat == winner)?.1;
            format!("{name} won in round {round}.")
        }
        Ending::Peace => format!("The players made peace in round {round}."),
        Ending::RoundLimit => format!("It is a draw, because round {round} was the last."),
        _ => format!("It is a draw, because nobody was left in round {round}."),
    };
    let exits = players
        .iter()
        .filter_map(|&(seat, name)| Some(format!(" {name} {}.", exit(game.side(seat).status)?)));
    Some(result + &exits.collect::<String>())
}
