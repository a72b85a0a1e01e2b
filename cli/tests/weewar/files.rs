//! Files as they are saved, cut and written over.

use crate::Desk;

const ARENA: &str = "arena --bots random,random --maps lake --games 2 --rounds 2 --out a.jsonl";

#[test]
fn no_command_writes_over_an_input() {
    let desk = Desk::new();
    std::fs::create_dir(desk.0.path().join("maps")).unwrap();
    desk.write("maps/m.json", &desk.run("maps show lake --json", 0).0);
    desk.write("p.toml", &desk.run("bots turtle", 0).0);
    desk.write("w.toml", "version = 1");
    desk.write("s.jsonl", include_str!("../release/files/samples.jsonl"));
    desk.json("match --bots random,random --rounds 1 --save g.jsonl");
    let files =
        || ["maps/m.json", "p.toml", "w.toml", "s.jsonl", "g.jsonl"].map(|it| desk.read(it));
    let before = files();
    for command in [
        "replay g.jsonl --html g.jsonl",
        "match --map maps/m.json --save maps/../maps/m.json",
        "match --bots p.toml:quick,random --save ./p.toml",
        "maps show maps/m.json --svg maps/m.json",
        "reach --map maps/m.json --unit tank --from 1,4 --svg maps/m.json",
        "train fit s.jsonl --out s.jsonl",
        "train data --weights w.toml --out w.toml",
        "train tune --maps maps --out maps/m.json",
        "train learn --bot p.toml --out p.toml",
    ] {
        desk.fails(command, 2, "is an input of this command");
    }
    assert_eq!(files(), before);

    desk.json("train fit s.jsonl --weights w.toml --out w.toml");
    desk.json(ARENA);
    desk.json("merge a.jsonl --out a.jsonl");
}

#[test]
fn weights_and_samples_that_are_cut_are_refused_by_name() {
    let desk = Desk::new();
    desk.json("train data --maps lake --generated 0 --games 8");
    desk.json("train fit samples.jsonl --afresh");
    for (file, command) in [
        ("samples.jsonl", "train fit samples.jsonl"),
        ("weights.toml", "train tune --weights weights.toml"),
    ] {
        let text = desk.read(file);
        desk.write(file, &text[..=text[..text.len() * 9 / 10].rfind('\n').unwrap()]);
        desk.fails(command, 1, &format!("{file}: the file is cut short"));
    }
}

#[test]
fn results_whose_first_line_is_cut_start_again() {
    let desk = Desk::new();
    desk.json(ARENA);
    let header = desk.read("a.jsonl").lines().next().unwrap().to_owned();
    for length in [0, 1, 9, header.len() / 2, header.len() - 1] {
        desk.write("a.jsonl", &header[..length]);
        desk.fails("merge a.jsonl", 1, "run the arena again with this file");
        desk.json(ARENA);
        assert_eq!(desk.json("merge a.jsonl")["draws"], 2);
    }
}

#[test]
fn results_resume_with_any_line_ends() {
    let desk = Desk::new();
    let (report, text) = (desk.json(ARENA), desk.read("a.jsonl"));
    for end in ["\r", "\r\n"] {
        let saved = format!("\u{feff}{text}").replace('\n', end).replace(":2,", ":2.0,");
        desk.write("a.jsonl", &saved);
        assert_eq!(desk.json("merge a.jsonl"), report);
        desk.write("a.jsonl", &saved[..saved.len() - 20]);
        desk.json(ARENA);
        assert_eq!(desk.json("merge a.jsonl")["draws"], 2);
    }
}

#[test]
fn a_picture_leaves_out_what_xml_cannot_hold() {
    let desk = Desk::new();
    desk.write("m.json", &desk.run("maps show lake --json", 0).0.replace("Lake", "La\u{FFFF}ke"));
    desk.run("maps show m.json --svg m.svg", 0);
    let picture = desk.read("m.svg");
    assert!(picture.contains("Lake") && !picture.contains('\u{FFFF}'));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_standard_error_changes_no_exit_code() {
    for (arguments, code) in
        [("replay none.jsonl", 1), ("match --bots nobody,random", 2), ("-x", 2)]
    {
        let status = std::process::Command::new(env!("CARGO_BIN_EXE_tempi"))
            .arg("weewar")
            .args(arguments.split(' '))
            .stderr(std::fs::File::create("/dev/full").unwrap())
            .status();
        assert_eq!(status.unwrap().code(), Some(code), "{arguments}");
    }
}
