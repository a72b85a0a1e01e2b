use tempi_rules::{Action, Coord, Refusal};

use super::{Attempt, Lesson, Verdict, all, named};

fn after<'a>(lesson: &'a Lesson, orders: &[Action<Coord>]) -> Attempt<'a> {
    Attempt::after(lesson, orders).unwrap_or_else(|refusal| panic!("{}: {refusal}", lesson.name))
}

fn give_up(mut attempt: Attempt) -> Attempt {
    while attempt.verdict().is_none() {
        attempt.order(Action::EndTurn).unwrap();
    }
    attempt
}

/// Whether any orders at all solve it from here. Unlike the search for hints, this skips none.
fn can_be_solved(attempt: &Attempt) -> bool {
    let solves = |action: Action| {
        let mut next = attempt.clone();
        next.order(action.coords(attempt.game().board())).unwrap();
        can_be_solved(&next)
    };
    match attempt.verdict() {
        Some(verdict) => verdict == Verdict::Solved,
        None => attempt.game().actions().into_iter().any(solves),
    }
}

#[test]
fn each_lesson_is_solved_by_its_solution_and_failed_by_doing_nothing() {
    assert_eq!(all().iter().map(|it| it.number).collect::<Vec<_>>(), [1, 2, 3, 4, 5, 6]);
    for lesson in all() {
        let mut solved = after(lesson, &lesson.file.solution);
        assert_eq!(solved.verdict(), Some(Verdict::Solved), "{}", lesson.name);
        assert_eq!(solved.comment(), Some(&*lesson.file.learned));
        assert_eq!(solved.order(Action::EndTurn), Err(Refusal::GameOver));

        let idle = give_up(after(lesson, &[]));
        assert_eq!(idle.verdict(), Some(Verdict::Failed), "{}", lesson.name);
        assert_eq!(idle.comment(), Some(&*lesson.file.advice));
    }
}

#[test]
fn a_tempting_mistake_fails_whatever_follows_and_is_explained() {
    for lesson in all() {
        assert!(!lesson.file.mistakes.is_empty(), "{}", lesson.name);
        for mistake in &lesson.file.mistakes {
            let attempt = after(lesson, &mistake.orders);
            assert!(!can_be_solved(&attempt), "{}: {:?}", lesson.name, mistake.orders);
            assert_eq!(attempt.hint(), None);
            assert_eq!(give_up(attempt).comment(), Some(&*mistake.why));
        }
    }
}

#[test]
fn hints_lead_to_the_goal_after_any_first_order_that_allows_it() {
    for lesson in all() {
        for first in lesson.start.actions() {
            let mut attempt = after(lesson, &[first.coords(lesson.start.board())]);
            let case = format!("{}: {:?}", lesson.name, attempt.orders());
            assert!(attempt.search(super::attempt::HINT_POSITIONS).is_some(), "{case}");
            let had_hint = attempt.hint().is_some();
            while let Some(order) = attempt.hint() {
                attempt.order(order).unwrap();
            }
            assert_eq!(attempt.verdict() == Some(Verdict::Solved), had_hint, "{case}");
        }
    }
}

#[test]
fn the_team_needs_the_artillery_to_lift_the_zone_of_control() {
    let lesson = named("teamwork").unwrap();
    let &[shell, front, back] = &lesson.file.solution[..] else { panic!("it takes three attacks") };
    assert!(matches!(Attempt::after(lesson, &[front, back]), Err(Refusal::OutOfReach { .. })));
    for orders in [[front, shell, back], [shell, back, front]] {
        assert_eq!(after(lesson, &orders).verdict(), Some(Verdict::Solved));
    }
}

#[test]
fn every_tip_is_shown_on_the_way_to_the_solution() {
    for lesson in all() {
        let solution = &lesson.file.solution;
        let mut shown: Vec<_> = (0..solution.len())
            .filter_map(|given| after(lesson, &solution[..given]).tip())
            .collect();
        shown.dedup();
        assert_eq!(shown, Vec::from_iter(0..lesson.file.tips.len()), "{}", lesson.name);
    }
}
