//! Base layout files, and terrain made from arrays.

use serde_json::{Value, json};
use tempi_sim::{Base, Point, Race, Rect, Simulation, Terrain, TerrainError};

use crate::{data, python, read};

fn text() -> String {
    read(&data("python_start1.json"))
}

fn with(pointer: &str, value: Value) -> String {
    let mut file: Value = serde_json::from_str(&text()).unwrap();
    *file.pointer_mut(pointer).unwrap() = value;
    file.to_string()
}

#[test]
fn a_layout_of_version_1_opens_whole() {
    let base = python();
    assert_eq!(
        (base.name.as_str(), base.depot, base.patches.len()),
        ("python_start1", Point::new(2720, 240), 9)
    );
    assert_eq!(base.to_json(), text());
}

#[test]
fn layouts_as_people_save_them_read_the_same() {
    let windows = format!("\u{feff}{}", text().replace('\n', "\r\n"));
    let shouting = text().replace("\"start\"", "\" Start\"").replace("\"zerg\"", "\"ZERG\"");
    let (old_mac, with_points) = (text().replace('\n', "\r"), text().replace("0,", "0.0,"));
    for variant in [windows, old_mac, with_points, shouting, text().replace("\"version\": 1,", "")]
    {
        assert_ne!(variant, text());
        assert_eq!(Base::from_json(&variant).unwrap(), python());
    }
}

#[test]
fn a_bad_layout_names_the_place() {
    for (text, message) in [
        (text()[..500].to_owned(), "at line"),
        (" ".repeat(Base::MAX_FILE_BYTES + 1), "at most 16 MiB"),
        (with("/version", json!(2)), "has version 2"),
        (text().replace("\"geysers\"", "\"Geysers\""), "Geysers: it must be \"geysers\""),
        (text().replace("\"obstacles\"", "\"obstacle\""), "obstacle: it must be"),
        (with("/name", json!("red\u{1b}[31m")), "name: it must be one line"),
        (with("/kind", json!("island")), "kind: it must be"),
        (with("/map_size_tiles/0", json!(999)), "999 x 128 tiles"),
        (with("/patches", json!([])), "patches: a base needs at least one"),
        (with("/patches/3/x", json!(-5)), "patches[3]: it lies outside the grid"),
        (with("/races/zerg/worker_positions/0/0", json!(i32::MIN)), "[0]: it is not on walkable"),
        (with("/grid/width", json!(60000)), "grid: it reaches off the map"),
        (with("/grid/walkable/7", json!("..#")), "grid.walkable[7]: a row needs 112 characters"),
        (with("/grid/region_runs/2", json!([[4000, 112]])), "region 4000 is in the grid but not"),
        (
            with("/races/zerg/worker_positions/1", json!([2720, 240])),
            "races.zerg.worker_positions[1]: it overlaps",
        ),
    ] {
        let error = Base::from_json(&text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn no_extreme_number_in_a_layout_causes_a_panic() {
    let fields = "/depot/x /depot/y /patches/0/x /patches/0/amount /geysers/0/y /grid/origin_x /grid/origin_y /grid/height \
        /regions/1/id /regions/1/group /regions/1/center_256/0 /regions/1/neighbours/0 /races/terran/worker_positions/0/1";
    let mut accepted = 0;
    for field in fields.split_whitespace() {
        for number in [i32::MIN, -1, 0, 300, 2800, 65535, i32::MAX] {
            let Ok(base) = Base::from_json(&with(field, json!(number))) else { continue };
            let mut game = Simulation::from_base(&base, Race::Terran, 6, 1).unwrap();
            crate::send_to_nearest(&mut game, &base, 3);
            (0..400).for_each(|_| game.step());
            accepted += 1;
        }
    }
    assert!((10..60).contains(&accepted), "{accepted} were accepted");
}

#[test]
fn a_wall_parts_the_map_into_groups() {
    let walkable: Vec<bool> =
        (0..128 * 128).map(|cell| !(60..68).contains(&(cell % 128))).collect();
    let terrain = Terrain::from_map(32, 32, &walkable, &[0; 128 * 128]).unwrap();
    assert!(terrain.connected(Point::new(50, 50), Point::new(400, 900)));
    assert!(!terrain.connected(Point::new(50, 50), Point::new(600, 50)));
    assert!(!terrain.is_walkable(Point::new(700, 1000)), "the bottom row is under the console");

    let window = terrain.window(Rect::new(403, 100, 700, 300));
    assert_eq!(window.area(), Rect::new(400, 96, 703, 303));
    assert_eq!(window.region_at(Point::new(600, 200)), terrain.region_at(Point::new(600, 200)));
    assert!(window.regions().len() < terrain.regions().len());
}

#[test]
fn impossible_maps_are_refused() {
    assert_eq!(Terrain::from_map(0, 8, &[], &[]), Err(TerrainError::MapSize(0, 8)));
    assert_eq!(Terrain::from_map(1, 2, &[true; 32], &[3; 32]), Err(TerrainError::Height(3)));
    assert!(matches!(
        Terrain::from_map(2, 2, &[true; 63], &[0; 64]),
        Err(TerrainError::CellCount { .. })
    ));
    let chequered: Vec<bool> =
        (0..512 * 512).map(|cell| (cell % 512 / 4 + cell / 512 / 4) % 2 == 0).collect();
    assert_eq!(
        Terrain::from_map(128, 128, &chequered, &vec![0; 512 * 512]),
        Err(TerrainError::TooManyRegions)
    );
}
