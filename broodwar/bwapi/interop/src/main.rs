//! A bot on `rsbwapi`. It mines, trains SCVs, builds one Supply Depot, and prints what it saw.
//! `RSBWAPI_SERVER_PID` names its server.

use rsbwapi::*;

#[derive(Default)]
struct Bot {
    builder: Option<UnitId>,
    completed: usize,
    destroyed: usize,
}

impl AiModule for Bot {
    fn on_start(&mut self, game: &Game) {
        println!("patches_at_start {}", game.get_static_minerals().len());
    }

    fn on_frame(&mut self, game: &Game) {
        if game.get_frame_count() % 8 != 0 {
            return;
        }
        let me = game.self_().unwrap();
        let mut units = game.get_all_units();
        units.sort_by_key(Unit::get_id);
        let of_type = |wanted| units.iter().filter(move |unit| unit.get_type() == wanted);
        let depot = of_type(UnitType::Terran_Command_Center).next().unwrap();
        let mut patches: Vec<_> =
            units.iter().filter(|unit| unit.get_type().is_mineral_field()).collect();
        patches.sort_by_key(|patch| patch.get_distance(depot));
        for (worker, patch) in of_type(UnitType::Terran_SCV).zip(patches.iter().cycle()) {
            if worker.is_idle() && worker.is_completed() {
                worker.gather(patch).unwrap();
            }
        }
        if me.supply_used() < me.supply_total() {
            if me.minerals() >= 50 && !depot.is_training() {
                depot.train(UnitType::Terran_SCV).unwrap();
            }
        } else if me.minerals() >= 100 && self.builder.is_none() {
            let kind = UnitType::Terran_Supply_Depot;
            let worker = of_type(UnitType::Terran_SCV).next().unwrap();
            let corner = depot.get_tile_position();
            let mut tiles = [(0, 5), (0, -4), (5, 0), (-5, 0), (5, 4), (-5, -3)]
                .into_iter()
                .map(|(x, y)| TilePosition::new(corner.x + x, corner.y + y));
            if tiles.any(|tile| worker.build(kind, tile).is_ok()) {
                self.builder = Some(worker.get_id());
            }
        }
    }

    fn on_unit_complete(&mut self, game: &Game, _: Unit) {
        self.completed += usize::from(game.get_frame_count() > 0);
    }

    fn on_unit_destroy(&mut self, _: &Game, _: Unit) {
        self.destroyed += 1;
    }

    fn on_end(&mut self, game: &Game, _: bool) {
        let me = game.self_().unwrap();
        let units = game.get_all_units();
        let count = |wanted: fn(&Unit) -> bool| units.iter().filter(|unit| wanted(unit)).count();
        println!("frames {}", game.get_frame_count());
        println!("gathered {}", me.gathered_minerals());
        println!("supply {}", me.supply_total() / 2);
        println!("workers {}", count(|unit| unit.get_type().is_worker() && unit.is_completed()));
        println!("patches_in_sight {}", count(|unit| unit.get_type().is_mineral_field()));
        println!("completed {}", self.completed);
        println!("destroyed {}", self.destroyed);
    }
}

fn main() {
    start(|_| Bot::default());
}
