//! How `tempi` plays whole games.

use tempi_arena::{Shard, Tournament};
use tempi_rules::{Class, Map, UnitKind};

use crate::baselines::fingerprint;
use crate::bot;

/// A change that moves these needs an arena result, and a new revision in the bot's key.
#[test]
fn its_play_is_pinned() {
    let played =
        [("tempi:easy", 12), ("tempi:hard", 20), ("tempi:quick", 10), ("gunner:normal", 3)]
            .map(|(name, rounds)| fingerprint(bot(name), rounds));
    assert_eq!(played, ["ed98d82f", "57ebc4e0", "0addf2ab", "cec204f8"]);
}

#[test]
fn with_a_class_of_the_map_disabled_it_wins_most_games_against_scripted() {
    for class in [Class::Soft, Class::Hard, Class::Amphibic, Class::Air] {
        let map = Map::bundled("ridge").unwrap();
        let mut tournament =
            Tournament::new([bot("tempi:hard"), bot("scripted")], [("map".into(), map)]);
        tournament.games = 10;
        tournament.disabled.extend(UnitKind::ALL.into_iter().filter(|kind| kind.class() == class));
        let mut results = tournament.results().unwrap();
        tournament.play(&mut results, Shard::default(), |_, _| {}).unwrap();
        let tally = results.report().pairings[0].tally;
        assert!(tally.wins >= 7, "without {class}: {tally:?}");
    }
}
