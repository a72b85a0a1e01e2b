//! What a survey says of a map, and maps written as XML.

use tempi_rules::{
    Coord, Credits, FlawKind, Ground, Map, MapInfo, Seat, Survey, Terrain, Tile, Turns, UnitKind,
};

use crate::scene::{bundled_maps, shared_maps};

/// One row. `B` and `R` are Bases of blue and red, `#` is an unowned one, `H` an unowned Harbor,
/// `~` Water, `^` Mountains and a space a hole.
fn row(picture: &str, units: &[(i16, UnitKind, Seat)], credits: (u32, u32)) -> Survey {
    let tile = |(x, sign): (i16, char)| {
        let (terrain, owner) = match sign {
            'B' => (Terrain::Base, Some(Seat::Blue)),
            'R' => (Terrain::Base, Some(Seat::Red)),
            '#' => (Terrain::Base, None),
            'H' => (Terrain::Harbor, None),
            '~' => (Terrain::Water, None),
            '^' => (Terrain::Mountains, None),
            _ => (Terrain::Plains, None),
        };
        let mut tile = Tile::new(Coord::new(x, 0), terrain);
        tile.owner = owner;
        tile.unit = units.iter().find(|unit| unit.0 == x).map(|&(_, kind, seat)| (kind, seat));
        tile
    };
    let tiles: Vec<_> = (0..).zip(picture.chars()).filter(|it| it.1 != ' ').map(tile).collect();
    let mut info = MapInfo::new("", picture.len() as u16, 1);
    (info.initial_credits, info.per_base_credits) = (Credits(credits.0), Credits(credits.1));
    Survey::of(&info, &tiles).unwrap()
}

const USUAL: (u32, u32) = (100, 100);

#[test]
fn each_flaw_is_named_on_its_hex() {
    use {Seat::*, UnitKind::*};
    let no_way = "cannot win: none of its units that capture can reach this Base";
    let cases: [(Survey, &[&str]); 12] = [
        (row("B..R", &[], USUAL), &[]),
        (row("B~~R", &[], USUAL), &[]),
        (row("B.~R", &[(2, Tank, Blue)], USUAL), &["the Tank cannot stand on Water (2,0)"]),
        (
            row("B..R", &[(1, Tank, Green)], USUAL),
            &["green is player 5, but the map is for 2 (1,0)"],
        ),
        (row("B..R #", &[], USUAL), &["nobody can reach this Base to capture it (5,0)"]),
        (
            row("B^~R", &[], USUAL),
            &[&format!("blue {no_way} (3,0)"), &format!("red {no_way} (0,0)")],
        ),
        // Blue's Trooper crosses the Mountains and takes a Harbor, which builds a Hovercraft.
        (row("B^H~R", &[], USUAL), &[&format!("red {no_way} (0,0)")]),
        (
            row("B..R", &[(1, Trooper, Blue)], (0, 0)),
            &["red cannot win: it can never have a unit that captures (0,0)"],
        ),
        (
            row("B..RR", &[], (100, 0)),
            &[
                "blue cannot win: it has 2 buildings to take, and can never have units for more than 1 \
               (3,0) (4,0)",
            ],
        ),
        (
            row("B.R~~", &[(4, Submarine, Red)], USUAL),
            &["only red can win: nobody can ever hit its Submarine (4,0)"],
        ),
        (row("B.RH~", &[(4, Submarine, Red)], USUAL), &[]),
        (
            row("B...", &[], USUAL),
            &[
                "fewer than two of the seats start with a unit or a building",
                "red starts with nothing",
            ],
        ),
    ];
    for (survey, expected) in cases {
        let said = survey.flaws.iter().map(|flaw| {
            flaw.hexes.iter().fold(flaw.message.clone(), |text, at| format!("{text} {at}"))
        });
        assert_eq!(said.collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_race_counts_the_turns_to_save_build_and_walk() {
    let arrivals = |survey: Survey| -> Vec<_> {
        survey.races[0].arrivals.iter().map(|&(seat, turn)| (seat, turn.0)).collect()
    };
    // A Trooper is built in turn 1, and walks three hexes a turn.
    assert_eq!(arrivals(row("B...#..R", &[], (75, 0))), [(Seat::Red, 2), (Seat::Blue, 3)]);
    let walker = [(1, UnitKind::Trooper, Seat::Blue)];
    assert_eq!(arrivals(row("B...#..R", &walker, (75, 0))), [(Seat::Blue, 1), (Seat::Red, 2)]);
    // A Hovercraft takes three turns of saving.
    assert_eq!(arrivals(row("B~#.R", &[], (0, 100))), [(Seat::Red, 2), (Seat::Blue, 4)]);
}

#[test]
fn without_credits_a_race_agrees_with_the_route_search() {
    let mut compared = 0;
    for map in bundled_maps() {
        let mut info = map.info().clone();
        (info.initial_credits, info.per_base_credits) = (Credits(0), Credits(0));
        let board = map.board();
        for race in Survey::of(&info, map.tiles()).unwrap().races {
            for (seat, turn) in race.arrivals {
                let route = |tile: &Tile| {
                    let (kind, _) = tile.unit.filter(|it| it.1 == seat && it.0.can_capture())?;
                    Ground::terrain(board, kind).route(board.hex(tile.at)?, board.hex(race.at)?)
                };
                let soonest = map.tiles().iter().filter_map(route).map(|it| it.turns()).min();
                assert_eq!(soonest.map(|turns| turns.max(Turns(1))), Some(turn));
                compared += 1;
            }
        }
        assert_eq!(Survey::of(map.info(), map.tiles()).unwrap().flaws, []);
    }
    assert!(compared > 100);
}

#[test]
fn a_map_written_as_xml_reads_back_the_same() {
    for name in ["", " ", "  A &amp; <b> \"c\" ", "two\r\nlines\t", "\u{a0}é]]>"] {
        let lake = Map::bundled("river").unwrap();
        let mut info = lake.info().clone();
        (info.name, info.creator, info.revision) = (name.into(), name.into(), 7);
        let map = Map::new(info, lake.tiles().to_vec()).unwrap();
        assert_eq!(Map::parse(map.to_xml().as_bytes()).unwrap().info(), map.info());
        assert_eq!(Map::parse(map.to_xml().as_bytes()).unwrap(), map);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn archived_maps_are_surveyed_and_written_as_xml() {
    for map in shared_maps() {
        assert!(Map::parse(map.to_xml().as_bytes()).unwrap() == *map, "{}", map.info().id);
        let flaws = Survey::of(map.info(), map.tiles()).unwrap().flaws;
        let has = |kind| flaws.iter().any(|flaw| flaw.kind == kind);
        assert_eq!(has(FlawKind::Unplayable), map.check_playable().is_err());
        assert!(!has(FlawKind::Misplaced));
    }
}
