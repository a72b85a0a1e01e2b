//! The rules of the forecast and of choosing a worker. `tempi-bwapi` measures their accuracy.

use tempi_gather::Technique::*;
use tempi_gather::*;
use tempi_sim::Command as Order;

use crate::two_bases::*;

fn settled(workers: i32) -> Game {
    let mut game = Game::new(Lock, workers);
    game.play(600);
    game
}

#[test]
fn a_purchase_waits_for_its_money_its_frame_its_producer_and_never_delays_an_earlier_one() {
    let game = settled(9);
    let (manager, bank) = (&game.manager, game.snapshot().minerals);
    let paid = |purchases: &[Purchase]| {
        let forecast = manager.forecast(purchases);
        Vec::from_iter((0..purchases.len()).map(|index| forecast.paid_on(index)))
    };
    let (now, trainee) = (Some(599), Purchase::worker(Some(unit(game.main))));
    assert_eq!(paid(&[trainee, trainee]), [now, Some(899)]);

    let (dear, cheap) = (Purchase::new(bank + 200, 0), Purchase::new(40, 0));
    let when = |minerals| manager.forecast(&[]).frame_when(Resources::new(minerals, 0));
    assert_eq!(paid(&[dear, cheap]), [when(bank + 200), when(bank + 240)]);
    assert_eq!(paid(&[dear.not_before(5000), cheap]), [Some(5000), now]);
    let mut in_turn = cheap;
    in_turn.after_previous = true;
    assert_eq!(paid(&[dear.not_before(5000), in_turn]), [Some(5000), Some(5000)]);
    assert_eq!(paid(&[Purchase::new(0, 1), in_turn, cheap]), [None, None, now]);

    let forecast = manager.forecast(&[dear, cheap]);
    assert_eq!(
        forecast.bank_at(4000).minerals + bank + 240,
        manager.forecast(&[]).bank_at(4000).minerals
    );
}

#[test]
fn workers_that_come_and_go_change_the_income() {
    let game = settled(4);
    let income = |change: fn(&mut Purchase)| {
        let mut purchase = Purchase::new(0, 0);
        change(&mut purchase);
        game.manager.forecast(&[purchase]).income_by(2600)
    };
    let same = income(|_| ()).minerals;
    let share = |sum: Resources| (100 * sum.minerals + same / 2) / same;
    assert!((120..=126).contains(&share(income(|it| it.workers = 1))));
    assert!((73..=79).contains(&share(income(|it| it.workers = -1))));
    assert!((85..=90).contains(&share(income(|it| it.builder_away = 1000))));
    let on_gas = income(|it| (it.gas_workers, it.duration) = (2, 1000));
    assert!((73..=79).contains(&share(on_gas)) && (120..=150).contains(&on_gas.gas), "{on_gas:?}");
}

#[test]
fn gas_and_the_present_rate_are_foreseen_through_depletion() {
    for (technique, workers) in [(Lock, 1), (Lock, 3), (Tempi, 2)] {
        let mut game = Game::new(technique, 9);
        let refinery = game.refinery(160, 5000);
        game.manager
            .set_refinery_workers(unit(refinery), Some(GasWorkers::Exactly(workers)))
            .unwrap();
        game.play(1200);
        for left in [5000, 40] {
            game.sim.set_amount(refinery, left);
            game.play(1);
            let (rate, gas) = (game.manager.income_rate(), game.sim.gas());
            let foreseen = game.manager.forecast(&[]).bank_at(game.sim.frame() + 1000).gas;
            let minerals = game.play(1000);
            assert!(foreseen.abs_diff(game.sim.gas()) <= 8, "{foreseen}, {}", game.sim.gas());
            let error = 1000.0 * rate.minerals - f64::from(minerals);
            assert!(error.abs() <= 24.0, "{technique}, {workers}: {error}");
            assert!(
                left == 40 || (1000.0 * rate.gas - f64::from(game.sim.gas() - gas)).abs() <= 12.0
            );
        }
    }
}

#[test]
fn absurd_purchases_get_an_answer() {
    let mut absurd = Purchase::worker(Some(UnitId(-5))).not_before(u32::MAX);
    let game = settled(3);
    for (workers, most) in [(i32::MAX, 0), (i32::MIN, u32::MAX), (7, u32::MAX)] {
        (absurd.workers, absurd.duration, absurd.builder_away) = (workers, most, most);
        (absurd.gas_workers, absurd.earliest, absurd.cost.minerals) = (u32::MAX, 0, most & 7);
        let forecast = game.manager.forecast(&[absurd; 300]);
        assert_eq!((forecast.paid_on(0), forecast.paid_on(299)), (Some(599), None));
        assert!(forecast.income_by(u32::MAX).minerals <= 6 * 1500);
    }
}

#[test]
fn a_worker_is_found_through_a_filter_and_arrives_when_it_is_said_to() {
    let mut game = settled(2);
    let spot = Point::new(1000, 200);
    let first = game.manager.find_worker(spot, |_| true).unwrap();
    let other = game.manager.find_worker(spot, |it| it.worker.id != first.worker).unwrap();
    assert!(other.worker != first.worker && game.manager.find_worker(spot, |_| false).is_none());
    assert_eq!(game.manager.find_worker(ISLAND, |_| true), None);
    game.taken.push(first.worker);
    game.sim.command(worker(first.worker), Order::Move(spot));
    let took = game.play_until(600, |game| game.real(first.worker).position().distance(spot) <= 24);
    assert!(took.abs_diff(first.travel_frames) <= 12, "{took}, {first:?}");

    let (from, to) = (Point::new(400, 900), Point::new(400, 1200));
    let open = game.manager.travel_frames(from, to).unwrap();
    game.wall(Rect::new(200, 1040, 600, 1070));
    game.play(1);
    assert!(game.manager.travel_frames(from, to).unwrap() > open + 30);
}
