//! The stand-in, checked with a client that others wrote.
#![cfg(target_os = "linux")]

use std::collections::HashMap;
use std::process::Command;

use crate::*;

#[test]
#[ignore = "needs ../shared, libclang and the crate rsbwapi"]
fn rsbwapi_plays_against_the_stand_in() {
    let target = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("interop");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "build",
        "--quiet",
        "--locked",
        "--manifest-path",
        "interop/Cargo.toml",
        "--target-dir",
    ]);
    assert!(cargo.arg(&target).status().unwrap().success());

    for (name, patches) in [("(2)Benzene.scx", 86), ("(4)Fighting Spirit.scx", 108)] {
        let (id, game) = serve(&dump(name), &[rules(4000, |rules| rules.patch_minerals = 200)]);
        let bot = Command::new(target.join("debug/tempi-interop"))
            .env("RSBWAPI_SERVER_PID", id.to_string())
            .output()
            .unwrap();
        assert!(bot.status.success(), "{}", String::from_utf8_lossy(&bot.stderr));
        let text = String::from_utf8(bot.stdout).unwrap();
        let pairs = text.lines().filter_map(|line| line.split_once(' '));
        let seen: HashMap<&str, u32> =
            pairs.filter_map(|(name, value)| Some((name, value.parse().ok()?))).collect();
        let score = game.join().unwrap()[0].unwrap();
        println!("{name}: {seen:?}, {score:?}");
        assert_eq!(
            (seen["frames"], seen["gathered"], score.refused),
            (4000, score.minerals + 50, 0)
        );
        assert_eq!((seen["patches_at_start"], seen["supply"]), (patches, 18));
        assert_eq!(seen["completed"], seen["workers"] - 4 + 1);
        assert_eq!(seen["patches_in_sight"] + seen["destroyed"], 9);
        assert!(score.minerals > 1000 && seen["workers"] > 10 && seen["destroyed"] > 0);
    }
}
