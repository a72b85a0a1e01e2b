//! What a turn led to, with its choices told apart from its dice.
//!
//! A quick bot answers the turn for each of the others, and the position is judged when it is the
//! player's turn again.
//!
//! A turn cannot simply be played again with average dice, because its later orders rest on which
//! units were destroyed. So each battle gets the result nearest to the average that destroys the
//! same units. The luck that is left in that is measured on the spot: the worth of the position,
//! less the mean over all that the battle might have left. It is taken off in log-odds.

use std::ops::Range;

use serde::Serialize;
use tempi_bots::{Bot, BotSpec, Level, win_chance};
use tempi_rules::{Action, Battle, Ending, Event, Fight, Game, MAX_QUANTITY, Seat, Unit};

/// Rarer results of a battle are left out of its mean.
const RARE: f64 = 0.002;
/// Log-odds are taken of chances no nearer than this to 0 and 1.
const SURE: f32 = 0.001;

#[derive(Clone, Default, Serialize)]
pub(crate) struct Outcome {
    /// The chance to win that the turn left, without the luck of its battles.
    pub by_choices: f32,
    /// What its attacks deal and take on average, in credits' worth of units.
    pub dealt: f32,
    pub taken: f32,
    /// The same for the player's units in the others' answer, less what those lose by attacking.
    pub exposed: f32,
    /// The captures that it began.
    pub captures: u32,
    pub spent: u32,
}

impl Outcome {
    /// `events` are a whole turn from `start`. It is answered once for each seed.
    pub(super) fn of(start: &Game, events: &[Event], seeds: Range<u64>) -> Self {
        let (seat, mut game, mut outcome) = (start.current(), start.clone(), Self::default());
        let mut luck = 0.0;
        // The game as it really went tells which units each battle destroyed.
        let mut real = start.clone();
        for &event in events {
            let Event::Act { action, battle: rolled } = event else { continue };
            let rolled = rolled.unwrap_or_default();
            let action = action.hexes(game.board()).expect("the turn has passed the rules");
            let mut battle = Battle::default();
            match action {
                Action::Capture { .. } => outcome.captures += 1,
                Action::Build { unit, .. } => outcome.spent += unit.cost().0,
                Action::Attack { from, to, target } => {
                    let [attacker, defender] =
                        [from, target].map(|hex| game.unit(hex).expect("the same units are left"));
                    let fight = game.fight(attacker, to, defender).expect("health bars no attack");
                    let nearest = |typical: u8, rolled, unit: &Unit| {
                        let survived = real.unit(unit.hex).is_some_and(|it| it.quantity > rolled);
                        if survived { typical.min(unit.quantity - 1) } else { unit.quantity }
                    };
                    battle.dealt = nearest(fight.typical().dealt, rolled.dealt, defender);
                    battle.taken = nearest(fight.typical().taken, rolled.taken, attacker);
                    outcome.dealt += worth(defender, fight.dealt.mean());
                    outcome.taken += worth(attacker, fight.taken.mean());
                    luck += battle_luck(&game, action, fight, battle);
                }
                _ => {}
            }
            game.play_unchecked(action, battle);
            real.play_unchecked(action, rolled);
        }
        let chance;
        (chance, outcome.exposed) = mean_answer(&game, seat, seeds);
        outcome.by_choices = 1.0 / (1.0 + (luck - log_odds(chance)).exp());
        outcome
    }
}

/// The chance to win that a turn left with its dice as they fell. None if it rolled none.
pub(super) fn chance_as_rolled(start: &Game, events: &[Event], seeds: Range<u64>) -> Option<f32> {
    events.iter().find(|event| matches!(event, Event::Act { battle: Some(_), .. }))?;
    let mut game = start.clone();
    events.iter().try_for_each(|&event| game.apply(event)).expect("the turn has passed the rules");
    Some(mean_answer(&game, start.current(), seeds).0)
}

fn mean_answer(game: &Game, seat: Seat, seeds: Range<u64>) -> (f32, f32) {
    let share = 1.0 / (seeds.end - seeds.start) as f32;
    let answers = seeds.map(|seed| answer(game.clone(), seat, seed));
    answers.fold((0.0, 0.0), |sum, it| (sum.0 + share * it.0, sum.1 + share * it.1))
}

/// Has the others play. Gives the seat's chance to win after that, and what their attacks cost it.
fn answer(mut game: Game, seat: Seat, seed: u64) -> (f32, f32) {
    let mut exposed = 0.0;
    while game.ending().is_none() && game.is_playing(seat) && game.current() != seat {
        let (mover, mut bot) = (game.current(), bot(Level::Quick, seed));
        play_turn(&mut game, |game| {
            let action = bot.act(&game.seen_by(mover));
            let damage = Damage::of(game, typical(game, action)?);
            exposed += damage
                .filter(|it| it.defender == seat)
                .map_or(0.0, |it| it.mean.dealt - it.mean.taken);
            Some(action)
        });
    }
    (chance(&game, seat), exposed)
}

/// The chance to win of a seat that is to move, or is out, or whose game is over.
pub(super) fn chance(game: &Game, seat: Seat) -> f32 {
    match game.ending() {
        _ if !game.is_playing(seat) => 0.0,
        Some(Ending::Victory(_)) => 1.0,
        Some(_) => 0.5,
        None => win_chance(game),
    }
}

pub(super) fn log_odds(chance: f32) -> f32 {
    let chance = chance.clamp(SURE, 1.0 - SURE);
    (chance / (1.0 - chance)).ln()
}

/// How much better than on average a result of a battle is for its attacker, in log-odds.
fn battle_luck(game: &Game, action: Action, fight: Fight, result: Battle) -> f32 {
    let mut after = game.clone();
    let mut judge = |battle| {
        after.clone_from(game);
        after.play_unchecked(action, battle);
        log_odds(chance(&after, game.current()))
    };
    let (mut sum, mut weight) = (0.0, 0.0);
    for (dealt, chance_dealt) in (0..).zip(fight.dealt.chances()) {
        for (taken, chance_taken) in (0..).zip(fight.taken.chances()) {
            let both = chance_dealt * chance_taken;
            if both >= RARE {
                sum += both as f32 * judge(Battle { dealt, taken });
                weight += both as f32;
            }
        }
    }
    judge(result) - sum / weight
}

/// What so much of a unit's health costs to build.
fn worth(unit: &Unit, health: f64) -> f32 {
    (f64::from(unit.kind.cost().0) * health / f64::from(MAX_QUANTITY)) as f32
}

/// What an attacker dealt and took, in credits' worth of units.
pub(super) struct Losses {
    pub dealt: f32,
    pub taken: f32,
}

pub(super) struct Damage {
    pub defender: Seat,
    pub mean: Losses,
    pub rolled: Losses,
}

impl Damage {
    /// None unless the event is an attack.
    pub fn of(game: &Game, event: Event) -> Option<Self> {
        let Event::Act { action, battle: Some(rolled) } = event else { return None };
        let action @ Action::Attack { from, target, .. } = action.hexes(game.board()).ok()? else {
            return None;
        };
        let fight = game.check(action).ok()??;
        let (attacker, defender) = (game.unit(from)?, game.unit(target)?);
        let losses =
            |dealt, taken| Losses { dealt: worth(defender, dealt), taken: worth(attacker, taken) };
        Some(Self {
            defender: defender.owner,
            mean: losses(fight.dealt.mean(), fight.taken.mean()),
            rolled: losses(rolled.dealt.into(), rolled.taken.into()),
        })
    }
}

pub(super) fn bot(level: Level, seed: u64) -> Box<dyn Bot> {
    let spec: BotSpec = format!("tempi:{level}").parse().expect("it is a built-in bot");
    spec.build(seed)
}

/// An action with the typical result of its battle. None if the rules refuse it.
fn typical(game: &Game, action: Action) -> Option<Event> {
    let battle = game.check(action).ok()?.map(Fight::typical);
    Some(Event::Act { action: action.coords(game.board()), battle })
}

/// Plays a turn with typical dice. It ends when `next` has no action that the rules accept.
pub(super) fn play_turn(
    game: &mut Game,
    mut next: impl FnMut(&Game) -> Option<Action>,
) -> Vec<Event> {
    let (turn, mut events) = ((game.round(), game.current()), Vec::new());
    while game.ending().is_none() && (game.round(), game.current()) == turn {
        let event = next(game).and_then(|action| typical(game, action));
        let event = event.unwrap_or(Event::Act { action: Action::EndTurn, battle: None });
        game.apply(event).expect("the rules have accepted it");
        events.push(event);
    }
    events
}
