//! C programs that were written and compiled against the release's header.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::survey;
use crate::tools::{figures, libraries, output, release_source};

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
    let (folder, released) = (tempfile::tempdir().unwrap(), release_source());
    let mine = |ffi: &Path, technique: &str| {
        let mut run = build(&released.join("examples/mine.c"), ffi, &folder.path().join("mine"));
        figures(run.args(["python_start1", technique, "9", "1500"]))["minerals"]
    };
    let [lock, tempi] = ["lock", "tempi"].map(|technique| mine(&released, technique));
    assert!(tempi > lock && lock > 500, "{tempi} and {lock}");
    assert_eq!(mine(Path::new("."), "tempi"), tempi);
}

#[test]
#[ignore = "needs a C compiler and git's history"]
fn every_released_function_constant_and_field_is_as_it_was() {
    let (folder, released) = (tempfile::tempdir().unwrap(), release_source());
    let source = folder.path().join("survey.c");
    fs::write(
        &source,
        survey::program(&fs::read_to_string(released.join("include/tempi.h")).unwrap()),
    )
    .unwrap();
    let [then, now] = [&released, Path::new(".")]
        .map(|ffi| output(&mut build(&source, ffi, &folder.path().join("survey"))));
    // A structure may have grown at its end.
    let [then, now] = [then, now].map(|printed| {
        printed.lines().filter(|line| !line.starts_with("size_of")).collect::<Vec<_>>().join("\n")
    });
    for name in ["TEMPI_GATHER 15", "offset_of!(TempiUnit,order_timer)", "tempi_manager_step 1"] {
        assert!(then.contains(name), "the survey misses {name}");
    }
    assert_eq!(now, then);
}
