//! Properties of whole games played at random.

use std::sync::Arc;

use proptest::prelude::*;
use rand::SeedableRng;
use rand_pcg::Pcg32;
use tempi_rules::*;

use crate::scene::*;

/// Every action that names hexes of the board, sensible or not.
fn every_action(game: &Game) -> Vec<Action> {
    let hexes = game.board().hexes();
    let mut all = vec![Action::EndTurn];
    for &from in hexes {
        all.push(Action::Repair { at: from });
        all.extend(UnitKind::ALL.map(|unit| Action::Build { at: from, unit }));
        for &to in hexes {
            all.extend([Action::Move { from, to }, Action::Capture { from, to }]);
            all.extend(hexes.iter().map(|&target| Action::Attack { from, to, target }));
        }
    }
    all
}

fn audit(game: &Game, settings: &Settings) {
    // Setting a position up checks each piece, and counts holdings afresh.
    let position = game.position();
    let afresh = Game::at(game.map().clone(), settings, &position).unwrap();
    assert_eq!(afresh.position(), position);
    assert!(game.units().iter().all(|unit| game.unit(unit.hex) == Some(unit)));
    assert_eq!(
        game.board().hexes().iter().filter_map(|&hex| game.unit(hex)).count(),
        game.units().len()
    );
    for &seat in &settings.seats {
        assert_eq!(game.income(seat), afresh.income(seat));
        let pieces = game.units_of(seat).count() + game.buildings_of(seat).count();
        assert_eq!(game.side(seat).status == Status::Defeated, pieces == 0);
    }
    assert_eq!(
        matches!(game.ending(), None | Some(Ending::RoundLimit)),
        game.players().count() > 1
    );
}

fn play_at_random(map: Arc<Map>, actions: usize) -> usize {
    let (id, settings) = (map.info().id.into(), Settings::new(&map));
    let (mut rng, mut dice) = (Pcg32::seed_from_u64(id), SeededDice::new(id));
    let mut game = Game::new(map, &settings).unwrap();
    let mut before = game.clone();
    let mut battles = 0;
    for _ in 0..actions {
        if game.ending().is_some() {
            break;
        }
        before.clone_from(&game);
        let (seat, action) = (game.current(), random_action(&game, &mut rng));
        let battle = game.play(action, &mut dice).unwrap();
        audit(&game, &settings);
        battles += usize::from(battle.is_some());
        if game.current() == seat && game.round() == before.round() {
            let strength =
                |game: &Game| game.units().iter().map(|unit| i32::from(unit.quantity)).sum::<i32>();
            let (gain, price) = match (action, battle) {
                (_, Some(Battle { dealt, taken })) => (-i32::from(dealt + taken), Credits(0)),
                (Action::Build { unit, .. }, _) => (10, unit.cost()),
                (Action::Repair { at }, _) => {
                    (before.repair_gain(before.unit(at).unwrap(), at).into(), Credits(0))
                }
                _ => (0, Credits(0)),
            };
            assert_eq!(
                (strength(&game) - strength(&before), game.credits(seat) + price),
                (gain, before.credits(seat))
            );
        }
        before.apply(Event::Act { action: action.coords(game.board()), battle }).unwrap();
        assert_eq!(before.units(), game.units());
    }
    battles
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn generated_actions_are_exactly_the_accepted_ones(seed: u64) {
        let mut game = Scene::random(seed, 7).game();
        let candidates = every_action(&game);
        let (mut rng, mut dice) = (Pcg32::seed_from_u64(seed), SeededDice::new(seed));
        for _ in 0..25 {
            let accepted = candidates.iter().copied().filter(|&action| game.check(action).is_ok());
            prop_assert_eq!(sorted(game.actions()), sorted(accepted));
            if game.ending().is_some() {
                break;
            }
            game.play(random_action(&game, &mut rng), &mut dice).unwrap();
        }
    }
}

#[test]
fn random_games_on_the_bundled_maps_break_no_invariant() {
    assert!(bundled_maps().map(|map| play_at_random(map, 2000)).all(|battles| battles > 0));
}

#[test]
#[ignore = "needs ../shared"]
fn random_games_on_the_archived_maps_break_no_invariant() {
    let playable: Vec<_> =
        shared_maps().into_iter().filter(|map| map.check_playable().is_ok()).collect();
    assert_eq!(playable.len(), 394);
    assert!(playable.into_iter().map(|map| play_at_random(map, 600)).sum::<usize>() > 10_000);
}
