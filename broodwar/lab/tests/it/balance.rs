//! What the survey of a map finds, and what it suggests.

use tempi_lab::{Balance, ResourceKind, Survey};
use tempi_sim::{Base, Point, Race};

use crate::python;

/// Python's start beside a copy of it that `change` has made worse.
fn survey(change: impl FnOnce(&mut Base)) -> Balance {
    let mut worse = python();
    worse.name = "worse".into();
    change(&mut worse);
    let mut survey = Survey::new(vec![worse, python()]);
    (survey.seeds, survey.setup.frames) = (1..=1, 1800);
    survey.run(|| ()).unwrap()
}

#[test]
fn a_patch_that_was_moved_away_is_named() {
    let far = Point::new(2528, 432);
    let balance = survey(|base| base.patches[0].position = far);
    for race in Race::ALL {
        let gap = balance.gap(race).unwrap();
        assert_eq!((gap.worst.base.as_str(), gap.best.gain_over_best), ("worse", Some(0.0)));
        assert!(gap.minerals() >= 8.0);
        assert!(gap.worst.patches.iter().any(|patch| patch.position == far && patch.slow));
        assert!(gap.worst.patches.iter().filter(|patch| !patch.slow).count() > 4);
        let slowest = gap.worst.slowest_patch.as_ref().unwrap();
        assert!(gap.worst.patches.iter().all(|patch| patch.trip_frames <= slowest.trip_frames));
    }
}

#[test]
fn a_geyser_that_was_moved_away_is_named_and_a_shift_closes_the_gap() {
    let far = python().geysers[0].position + Point::new(-160, 0);
    let mut balance = survey(|base| base.geysers[0].position = far);
    let gap = balance.gas_gap(Race::Terran).unwrap();
    let geyser = gap.worst.slowest_geyser.as_ref().unwrap();
    assert_eq!((gap.worst.base.as_str(), geyser.position, geyser.slow), ("worse", far, true));
    assert!(!gap.best.geysers[0].slow && gap.share() > 0.03);

    balance.try_shifts(1).unwrap();
    let shift = balance.shifts().iter().find(|it| it.resource == ResourceKind::Geyser).unwrap();
    assert!(shift.gap_after < shift.gap_before / 2.0, "{shift}");
    assert!(balance.report().contains(&shift.to_string()));

    // What it promises is what a map maker measures after making the move.
    let mut again = balance.survey().clone();
    let moved = again.bases.iter_mut().find(|base| base.name == shift.base).unwrap();
    moved.geysers[0].position = shift.to;
    let again = again.run(|| ()).unwrap();
    let gaps = Race::ALL.map(|race| again.gas_gap(race).unwrap().share());
    assert!((gaps.iter().sum::<f64>() / 3.0 - shift.gap_after).abs() < 1e-9);
}

#[test]
fn even_starts_and_starts_of_different_maps_get_no_shifts() {
    let elsewhere = |base: &mut Base| {
        base.patches.truncate(7);
        base.map = "another".into();
    };
    for mut balance in [survey(|_| ()), survey(elsewhere)] {
        balance.try_shifts(3).unwrap();
        assert_eq!(balance.shifts(), []);
    }
}

#[test]
fn a_start_without_a_geyser_has_no_gas() {
    let balance = survey(|base| base.geysers.clear());
    let gap = balance.gas_gap(Race::Zerg).unwrap();
    assert_eq!((gap.worst.gas, gap.share(), &gap.worst.slowest_geyser), (0.0, 1.0, &None));
    assert!(!balance.report().contains("NaN"));
}
