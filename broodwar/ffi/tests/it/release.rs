//! C programs that were written and compiled against the release's header.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::programs::{figures, libraries, output};

/// The release's `broodwar/ffi`.
fn released() -> PathBuf {
    Path::new(output(&mut Command::new("../../scripts/release-source")).trim()).join("broodwar/ffi")
}

/// Builds a program against a header, and links it with today's shared library.
fn build(source: &Path, ffi: &Path, program: &Path) -> Command {
    let mut cc = Command::new("cc");
    cc.args(["-std=c11", "-Wall", "-Werror", "-I"]).arg(ffi.join("include")).arg(source);
    output(cc.arg("-L").arg(libraries()).args(["-ltempi_mining", "-o"]).arg(program));
    let mut run = Command::new(program);
    run.env("LD_LIBRARY_PATH", libraries());
    run
}

#[test]
#[ignore = "needs a C compiler and git's history"]
fn the_released_example_mines_with_either_header() {
    let (folder, released) = (tempfile::tempdir().unwrap(), released());
    let mine = |ffi: &Path, technique: &str| {
        let mut run = build(&released.join("examples/mine.c"), ffi, &folder.path().join("mine"));
        figures(run.args(["python_start1", technique, "9", "1500"]))["minerals"]
    };
    let [lock, tempi] = ["lock", "tempi"].map(|technique| mine(&released, technique));
    assert!(tempi > lock && lock > 500, "{tempi} and {lock}");
    assert_eq!(mine(Path::new("."), "tempi"), tempi);
}

/// A program that declares and links every function of a header, and prints every constant and the
/// place and size of every field.
fn survey(header: &str) -> String {
    let code: Vec<_> =
        header.lines().filter(|line| !line.trim_start().starts_with(['/', '*'])).collect();
    let (mut declarations, mut body, mut structure) = (String::new(), String::new(), None);
    let mut in_function = false;
    for line in code {
        let words: Vec<_> = line.split([' ', ';', '*', '(']).filter(|it| !it.is_empty()).collect();
        let mut print = |name: &str, value: String| {
            writeln!(body, r#"printf("{name} %lld\n", (long long)({value}));"#).unwrap();
        };
        match (&words[..], structure) {
            (&["#define", name, _], _) => print(name, name.into()),
            (&["typedef", "struct", name, "{"], _) => structure = Some(name),
            (&["}", _], _) => structure = None,
            (&[.., field], Some(name)) => {
                print(&format!("{name}.{field}"), format!("offsetof({name}, {field})"));
                print("size", format!("sizeof((({name} *)0)->{field})"));
            }
            _ if in_function || line.contains('(') => {
                if let Some(name) = words.iter().find(|word| word.starts_with("tempi_")) {
                    print(name, format!("(linked = (void (*)(void)){name}) != 0"));
                }
                writeln!(declarations, "{line}").unwrap();
                in_function = !line.ends_with(';');
            }
            _ => {}
        }
    }
    let includes = "#include <stddef.h>\n#include <stdio.h>\n#include \"tempi.h\"";
    format!(
        "{includes}\n{declarations}\nvoid (*volatile linked)(void);\nint main(void) {{\n{body}}}\n"
    )
}

#[test]
#[ignore = "needs a C compiler and git's history"]
fn every_released_function_constant_and_field_is_as_it_was() {
    let (folder, released) = (tempfile::tempdir().unwrap(), released());
    let source = folder.path().join("survey.c");
    fs::write(&source, survey(&fs::read_to_string(released.join("include/tempi.h")).unwrap()))
        .unwrap();
    let [then, now] = [&released, Path::new(".")]
        .map(|ffi| output(&mut build(&source, ffi, &folder.path().join("survey"))));
    for name in ["TEMPI_GATHER 15", "TempiUnit.order_timer", "tempi_manager_step 1"] {
        assert!(then.contains(name), "the survey misses {name}");
    }
    assert_eq!(now, then);
}
