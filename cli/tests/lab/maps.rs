use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use crate::{SHARED, json, run};

/// A folder with `two.chk`: open ground and two starts, the second with its patches further off.
fn folder() -> TempDir {
    let section = |name: &str, halves: Vec<u16>| {
        let data: Vec<u8> = halves.iter().flat_map(|half| half.to_le_bytes()).collect();
        [name.as_bytes(), &(data.len() as u32).to_le_bytes(), &data].concat()
    };
    let unit =
        |kind, x, y, owner| [0, 0, x, y, kind, 0, 0, 16, owner, 0, 1500, 0, 0, 0, 0, 0, 0, 0];
    let mut units = [unit(214, 384, 304, 0), unit(214, 384, 1296, 1)].concat();
    for row in 0..5 {
        units.extend(
            [unit(176, 192, 240 + 32 * row, 11), unit(176, 96, 1232 + 32 * row, 11)].concat(),
        );
    }
    let map = [
        section("VER ", vec![205]),
        section("ERA ", vec![0]),
        section("DIM ", vec![64, 64]),
        section("MTXM", vec![32; 64 * 64]),
        section("UNIT", units),
    ];
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("two.chk"), map.concat()).unwrap();
    std::fs::write(folder.path().join("cut.chk"), &map.concat()[..999]).unwrap();
    folder
}

#[test]
fn exported_layouts_mine_as_the_map_does() {
    let folder = folder();
    let folder = folder.path();
    let bases = json(folder, "bases two.chk --export out/layouts");
    assert_eq!(
        (&bases[1]["kind"], &bases[1]["depot"]),
        (&json!("start"), &json!({"x": 384, "y": 1296}))
    );
    assert_eq!(bases[0]["patches"][0], json!({"x": 192, "y": 240, "amount": 1500}));
    let compare = |base| json(folder, &format!("compare {base} --techniques lock --frames 900"));
    assert_eq!(compare("two.chk --base 2"), compare("out/layouts/two_start2.json"));
    assert_eq!(compare("two.chk --all-bases"), compare("out"));
    assert_ne!(compare("two.chk"), compare("two.chk --base 2"));
    assert!(run(folder, "compare two.chk --base 3", 2).1.contains("bases 1 to 2"));
}

#[test]
fn balance_names_the_worse_start() {
    let folder = folder();
    let words = "balance two.chk --seeds 1 --frames 1500 --shifts 1";
    let rows = json(folder.path(), words);
    run(folder.path(), "bases two.chk --export layouts", 0);
    assert_eq!(json(folder.path(), &words.replace("two.chk", "layouts")), rows);
    assert_eq!(
        (rows.len(), &rows[4]["base"], &rows[4]["race"]),
        (6, &json!("two_start2"), &json!("protoss"))
    );
    assert!(rows[4]["minerals"].as_f64() < rows[1]["minerals"].as_f64());
    let (text, _) = run(folder.path(), &format!("{words} --report page.html"), 0);
    assert_eq!(text.matches("from two_start1 down to two_start2").count(), 3);
    assert_eq!(text.matches("move the patch at").count(), 1, "{text}");
    assert_eq!(
        std::fs::read_to_string(folder.path().join("page.html")).unwrap().matches("<svg").count(),
        6
    );
}

#[test]
fn a_remastered_tile_is_warned_of_with_the_base_that_it_could_touch() {
    let folder = folder();
    let mut map = std::fs::read(folder.path().join("two.chk")).unwrap();
    let first_tile = map.windows(4).position(|name| name == b"MTXM").unwrap() + 8;
    let mut warning = |x: usize, y: usize| {
        map[first_tile + 2 * (64 * y + x) + 1] = 0x7F;
        std::fs::write(folder.path().join("new.chk"), &map).unwrap();
        run(folder.path(), "bases new.chk", 0).1
    };
    assert!(warning(50, 20).contains("1 of its tiles, which count as walls here. No base is near"));
    assert!(warning(8, 10).contains("could change the figures of new_start1."));
}

#[test]
fn a_bad_map_is_named_with_its_fault() {
    let folder = folder();
    for command in ["bases", "balance", "compare"] {
        let (_, errors) = run(folder.path(), &format!("{command} cut.chk"), 1);
        assert!(errors.contains("cut.chk: the file is cut off"), "{errors}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_start_read_from_a_map_mines_as_its_reference_layout() {
    let compare =
        |base| json(Path::new(SHARED), &format!("compare {base} --techniques builtin --seeds 2"));
    assert_eq!(compare("maps/(4)Python.scx --base 3"), compare("bases/python_start3.json"));
}
