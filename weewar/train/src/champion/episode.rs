//! One game of training.

use rand::RngExt;
use rand_pcg::Pcg32;
use tempi_baselines::Scripted;
use tempi_champion::features::{Decision, Position};
use tempi_champion::model::Model;
use tempi_champion::model::policy::{draw, softmax};
use tempi_champion::position::{Actor, Choice, Survey, Turn};
use tempi_rules::{Action, Game, Seat, SeededDice, Unit};

use super::lesson::Lesson;
use super::returns::{Moment, standing};
use super::setup::Setup;

/// A game is decided once the lead and the lead to be expected are both beyond these.
const DECIDED: (f32, f32) = (0.2, 0.5);

/// A game is cut short when it has so many units, since it then teaches little for its time.
/// The second limit is for games that are played out, or have more than two players.
const MOST_UNITS: [usize; 2] = [40, 80];

/// No game is cut short before this round is over.
const LEAST_ROUNDS: u32 = 6;

/// Who plays a seat.
pub(super) enum Player<'a> {
    /// The model in training, which draws its choices by their chances.
    Learner,
    /// An earlier model.
    Past(&'a Model),
    /// A bot whose choices the model learns to make.
    Teacher(Scripted),
    /// A bot that is only played against.
    Sparring(Scripted),
}

struct Episode<'a, 'b> {
    game: Game,
    lesson: &'b mut Lesson<'a>,
    rng: &'b mut Pcg32,
    /// By seat, as in [`Moment::luck`].
    luck: [f32; Seat::ALL.len()],
    chances: Vec<f32>,
}

/// Plays a game, with a player for each seat that is in it.
pub(super) fn play(
    setup: Setup,
    players: &mut [(Seat, Player)],
    lesson: &mut Lesson,
    rng: &mut Pcg32,
) {
    let Setup { game, distances, rounds, played_out, .. } = setup;
    let mut episode = Episode { game, lesson, rng, luck: Default::default(), chances: Vec::new() };
    let (is_duel, mut last) = (players.len() == 2, None);
    while episode.game.ending().is_none() {
        let seat = episode.game.current();
        if let Some(last) = last.filter(|&last| !is_duel && episode.game.is_playing(last)) {
            episode.observe(&Survey::new(&episode.game, last, &distances), None);
        }
        let survey = Survey::new(&episode.game, seat, &distances);
        let now = episode.observe(&survey, last.filter(|_| is_duel));
        let (round, units) = (episode.game.round(), episode.game.units().len());
        let decided = now.lead.abs() > DECIDED.0 && now.expected[0].abs() > DECIDED.1;
        let crowded = units > MOST_UNITS[usize::from(played_out || !is_duel)];
        if round > rounds
            || (round > LEAST_ROUNDS && (crowded || (decided && is_duel && !played_out)))
        {
            return;
        }
        let player =
            players.iter_mut().find(|player| player.0 == seat).expect("each seat has a player");
        episode.play_turn(&survey, &mut player.1);
        last = Some(seat);
        if episode.game.ending().is_none() && !is_duel {
            episode.note_results(players.iter().map(|player| player.0));
        }
    }
    episode.note_results(players.iter().map(|player| player.0));
}

impl Episode<'_, '_> {
    /// Notes the position for the player whose survey it is, and in a duel for the `rival` too.
    fn observe(&mut self, survey: &Survey, rival: Option<Seat>) -> Moment {
        let position = Position::new(&self.game, survey);
        let value = self.lesson.model.evaluation.judge(&position);
        let expected = [value.score, 0.5 * value.log_odds].map(libm::tanhf);
        let (lead, strength) = standing(&self.game, survey.me);
        let now = Moment { expected, lead, strength, luck: self.luck[survey.me.index()] };
        self.lesson.note(survey.me, now, Some(position));
        if let Some(rival) = rival {
            let (expected, luck) = (expected.map(|it| -it), self.luck[rival.index()]);
            self.lesson.note(rival, Moment { expected, lead: -lead, strength, luck }, None);
        }
        now
    }

    /// Notes the result of each seat for which the game is over.
    fn note_results(&mut self, seats: impl Iterator<Item = Seat>) {
        for seat in seats {
            let result = match self.game.ending().map(|ending| ending.winner()) {
                Some(None) => 0.0,
                Some(Some(winner)) if winner == seat => 1.0,
                _ if self.game.is_playing(seat) => continue,
                _ => -1.0,
            };
            self.lesson.note(seat, Moment::last(result, self.luck[seat.index()]), None);
        }
    }

    fn play_turn(&mut self, survey: &Survey, player: &mut Player) {
        match player {
            Player::Learner => self.draw_turn(survey, None),
            Player::Past(model) => self.draw_turn(survey, Some(model)),
            Player::Teacher(bot) => self.follow_turn(survey, bot),
            Player::Sparring(bot) => {
                while self.is_turn_of(survey.me) {
                    let action = bot.act(&self.game.seen_by(survey.me));
                    self.act(action);
                }
            }
        }
        if self.is_turn_of(survey.me) {
            self.act(Action::EndTurn);
        }
    }

    fn is_turn_of(&self, seat: Seat) -> bool {
        self.game.ending().is_none() && self.game.current() == seat
    }

    /// Plays an action that the rules allow, and keeps count of each side's luck.
    fn act(&mut self, action: Action) {
        let (game, mut battle) = (&self.game, Default::default());
        if let Action::Attack { from, to, target } = action
            && let Some((unit, enemy)) = game.unit(from).zip(game.unit(target))
            && let Some(fight) = game.fight(unit, to, enemy)
        {
            battle = fight.roll(&mut SeededDice::new(self.rng.random()));
            let credits = |unit: &Unit, lost: u8, mean: f64| {
                0.1 * unit.kind.cost().0 as f32 * (f32::from(lost) - mean as f32)
            };
            let luck = credits(enemy, battle.dealt, fight.dealt.mean())
                - credits(unit, battle.taken, fight.taken.mean());
            self.luck[unit.owner.index()] += luck;
            self.luck[enemy.owner.index()] -= luck;
        }
        self.game.play_unchecked(action, battle);
    }

    fn choose(&mut self, survey: &Survey, turn: &mut Turn, actor: Actor, choice: Choice) {
        if let Choice::Act(action) = choice {
            self.act(action);
        }
        turn.record(&self.game, survey, actor, choice);
    }

    fn weigh(
        &mut self,
        model: &Model,
        (survey, turn): (&Survey, &Turn),
        actor: Actor,
        decision: &mut Decision,
    ) {
        decision.describe(&self.game, survey, turn, actor);
        model.score(decision, &mut self.chances);
        softmax(&mut self.chances);
    }

    /// Plays a turn by the policy, but for its end.
    fn draw_turn(&mut self, survey: &Survey, past: Option<&Model>) {
        let (mut turn, mut decision) =
            (Turn::new(&self.game, survey), Decision::new(&self.game, survey));
        while self.is_turn_of(survey.me)
            && let Some(actor) = turn.next_actor(&self.game)
        {
            self.weigh(past.unwrap_or(self.lesson.model), (survey, &turn), actor, &mut decision);
            let taken = draw(&self.chances, self.rng.random());
            if past.is_none() {
                self.lesson.drew(survey.me, &decision, &self.chances, taken);
            }
            self.choose(survey, &mut turn, actor, decision.choices[taken]);
        }
    }

    /// Plays a turn as a bot does that builds last, but for its end.
    fn follow_turn(&mut self, survey: &Survey, teacher: &mut Scripted) {
        let (mut turn, mut decision) =
            (Turn::new(&self.game, survey), Decision::new(&self.game, survey));
        let mut action = teacher.act(&self.game.seen_by(survey.me));
        while let Action::Move { from, .. }
        | Action::Attack { from, .. }
        | Action::Capture { from, .. }
        | Action::Repair { at: from } = action
        {
            let actor = turn.unit_on(from).expect("the teacher keeps to the rules");
            self.weigh(self.lesson.model, (survey, &turn), actor, &mut decision);
            self.lesson.imitate(&decision, &self.chances, |index| {
                decision.choices[index] == Choice::Act(action)
            });
            self.choose(survey, &mut turn, actor, Choice::Act(action));
            if !self.is_turn_of(survey.me) {
                return;
            }
            action = teacher.act(&self.game.seen_by(survey.me));
        }
        let (mut ahead, mut builds) = (self.game.seen_by(survey.me), Vec::new());
        while let Action::Build { .. } = action {
            builds.push(Choice::Act(action));
            ahead.play_unchecked(action, Default::default());
            action = teacher.act(&ahead);
        }
        while let Some(actor) = turn.next_actor(&self.game) {
            self.weigh(self.lesson.model, (survey, &turn), actor, &mut decision);
            let built = builds.iter().position(|build| decision.choices.contains(build));
            let choice = built.map_or(Choice::Pass, |place| builds.swap_remove(place));
            // A teacher that builds no more may be saving for anything.
            let saves = choice == Choice::Pass && builds.is_empty();
            let right = |index: usize| {
                decision.choices[index] == choice
                    || (saves && matches!(decision.choices[index], Choice::SaveFor(_)))
            };
            self.lesson.imitate(&decision, &self.chances, right);
            self.choose(survey, &mut turn, actor, choice);
        }
    }
}
