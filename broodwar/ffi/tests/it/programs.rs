//! Programs in other languages, compiled and run against the libraries of this build.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempi_bwapi::stand_in::Start;
use tempi_gather::Technique::{self, *};
use tempi_lab::{MapFile, Review, Setup};
use tempi_mining::{TEMPI_ERROR_NULL, TEMPI_ERROR_TECHNIQUE};

use crate::tools::{
    SHARED, STRICT, bwapi_object, bwapi_sources, figures, libraries, output, release_source, serve,
};

/// The C example, linked with the static library.
fn c_example(folder: &Path) -> PathBuf {
    let mut cc = Command::new("cc");
    cc.args(STRICT)
        .args(["-std=c99", "-pedantic", "examples/mine.c"])
        .arg(libraries().join("libtempi_mining.a"));
    output(
        cc.args(["-lm", "-lpthread", "-ldl", "-Wl,--gc-sections", "-o"]).arg(folder.join("mine")),
    );
    folder.join("mine")
}

pub fn lab(map: &Path, technique: Technique, workers: u32, frames: u32) -> u32 {
    let base = MapFile::parse("map", &fs::read(map).unwrap()).unwrap().bases().unwrap().remove(0);
    let mut setup = Setup::default();
    (setup.frames, setup.latency) = (frames, 2);
    tempi_lab::play(&base, technique, &setup, workers, 1).unwrap().minerals
}

#[test]
#[ignore = "needs ../shared and a C compiler"]
fn c_mines_exactly_what_the_lab_mines() {
    let folder = tempfile::tempdir().unwrap();
    let example = c_example(folder.path());
    let is_full_size = std::env::var_os("TEMPI_FIGURES").is_some();
    let frames = if is_full_size { 7200 } else { 1000 };
    let mut maps: Vec<_> = fs::read_dir(format!("{SHARED}/maps"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    maps.sort();
    assert_eq!(maps.len(), 11);
    for (index, map) in maps.iter().enumerate() {
        let in_turn = &Technique::ALL[index % Technique::ALL.len()..][..1];
        for &technique in if is_full_size { Technique::ALL } else { in_turn } {
            let minerals = figures(Command::new(&example).arg(map).args([
                technique.name(),
                "12",
                &frames.to_string(),
            ]))["minerals"];
            println!("{}, {technique}: {minerals}", map.display());
            assert_eq!(minerals, lab(map, technique, 12, frames));
        }
    }
}

#[test]
#[ignore = "needs a C compiler and valgrind"]
fn c_has_no_leak_or_memory_error() {
    let folder = tempfile::tempdir().unwrap();
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--error-exitcode=9", "--leak-check=full", "--errors-for-leak-kinds=all"]);
    valgrind.arg("--suppressions=valgrind.supp");
    let printed = figures(valgrind.arg(c_example(folder.path())).args([
        "python_start1",
        "tempi",
        "4",
        "300",
    ]));
    assert!(printed["minerals"] >= 4 * 8);
}

#[test]
#[ignore = "needs ../shared, a JDK, and JNA at JNA_JAR or where Debian's libjna-java puts it"]
fn java_mines_exactly_what_the_lab_mines() {
    let folder = tempfile::tempdir().unwrap();
    let jna = std::env::var("JNA_JAR").unwrap_or("/usr/share/java/jna.jar".into());
    let mut javac = Command::new("javac");
    javac.args([
        "--release",
        "8",
        "-Xlint:all",
        "-Werror",
        "-sourcepath",
        "java:tests/java",
        "-cp",
        &jna,
        "-d",
    ]);
    output(javac.arg(folder.path()).args(["tests/java/Mine.java", "tests/java/Economy.java"]));

    let map = Path::new(SHARED).join("maps/(4)Python.scx");
    let java = |class| {
        let mut java = Command::new("java");
        java.arg(format!("-Djna.library.path={}", libraries().display()));
        java.args(["-ea", "-cp", &format!("{jna}:{}", folder.path().display()), class]);
        java
    };
    let printed = figures(java("Mine").arg(&map).args(["tempi", "9", "1000"]));
    println!("{printed:?}");
    assert_eq!(printed["minerals"], lab(&map, Tempi, 9, 1000));
    assert_eq!((printed["taken"], printed["error"]), (1, TEMPI_ERROR_NULL as u32));
    assert!((1000..=1100).contains(&printed["soon"]) && printed["percent"] >= 90);

    let recording = folder.path().join("mätch");
    let frames =
        figures(java("Economy").env("LC_ALL", "C.UTF-8").arg(&map).arg(&recording))["frames"];
    assert_eq!(review(&recording).last_frame + 1, frames);
}

/// Checks that the recording replays.
fn review(recording: &Path) -> Review {
    let bytes = fs::read(recording).unwrap();
    assert_eq!(tempi_lab::first_replay_difference(&bytes), Ok(None));
    Review::new(&bytes).unwrap()
}

/// A compiler that finds tempi.hpp and BWAPI's headers, and takes every warning for an error.
fn cpp(compiler: &str, standard: &str, sources: &Path) -> Command {
    let mut cxx = Command::new(compiler);
    cxx.args(STRICT).args([standard, "-pedantic", "-Wshadow", "-Wconversion", "-Wold-style-cast"]);
    cxx.arg("-isystem").arg(sources.join("include")).arg("-isystem").arg(sources.join("../.."));
    cxx
}

#[test]
#[ignore = "needs g++, clang++ and the crate bwapi_wrapper"]
fn the_module_and_the_manuals_worker_manager_are_cpp11() {
    let (folder, sources) = (tempfile::tempdir().unwrap(), bwapi_sources());
    let module = fs::read_to_string("examples/module.cpp").unwrap();
    assert!(module.lines().count() <= 15);
    let page = fs::read_to_string("../../docs/broodwar/worker-manager.md").unwrap();
    let pieces = page.split("```cpp\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let file = folder.path().join("all.cpp");
    fs::write(&file, module + &pieces.collect::<String>()).unwrap();
    for compiler in ["g++", "clang++"] {
        output(cpp(compiler, "-std=c++11", &sources).arg("-fsyntax-only").arg(&file));
    }
}

/// Compiles `tests/cpp/host.cpp` with `options`, and lets it play `frames` with each technique. Gives
/// what it prints, once that is checked against the stand-in's score and the recording.
fn cpp_bot<const N: usize>(
    options: &[&str],
    frames: u32,
    techniques: [Technique; N],
) -> [HashMap<String, u32>; N] {
    let (folder, sources) = (tempfile::tempdir().unwrap(), bwapi_sources());
    let (host, recording) = (folder.path().join("host"), folder.path().join("match"));
    let mut cxx = Command::new("c++");
    cxx.args(STRICT).args(options).arg("-isystem").arg(sources.join("include"));
    cxx.arg("-isystem").arg(sources.join("../.."));
    cxx.arg("tests/cpp/host.cpp").arg(bwapi_object("c++")).arg("-L").arg(libraries());
    output(cxx.args(["-ltempi_mining", "-o"]).arg(&host));

    let dump =
        fs::read(format!("{SHARED}/bwapi-fixtures/(4)Python.scx_frame0_buffer.bin")).unwrap();
    let start = Start::from_dump(&dump).unwrap();
    techniques.map(|technique| {
        let (id, game) = serve(&start, frames);
        let mut bot = Command::new(&host);
        bot.env("LD_LIBRARY_PATH", libraries()).args([&id.to_string(), technique.name()]);
        let printed = figures(bot.arg(&recording));
        let score = game.join().unwrap();
        println!("{technique}: {printed:?}, {score:?}");
        assert_eq!((printed["minerals"], printed["gas"]), (score.minerals, score.gas));
        assert_eq!((printed["compensation"], printed["error"]), (1, TEMPI_ERROR_TECHNIQUE as u32));
        assert!(printed["held"] * 10 >= printed["predictions"] * 9);
        assert!(printed["soon"] <= frames + 100);
        assert!(review(&recording).bases[0].minerals.abs_diff(score.minerals) <= 24);
        printed
    })
}

#[test]
#[ignore = "needs ../shared, git, a C++ compiler and the crate bwapi_wrapper"]
fn cpp_mines_through_bwapis_own_client() {
    let released_bot = format!("-DRELEASED_BOT={:?}", release_source().join("examples/bot.hpp"));
    let [lock, tempi] = cpp_bot(&["-std=c++17", &released_bot], 3600, [Lock, Tempi]);
    assert_eq!((lock["supply"], tempi["supply"], tempi["gas"]), (18, 18, 0));
    assert!(lock["minerals"] > 1000 && tempi["minerals"] * 100 > lock["minerals"] * 105);

    let [with_gas] = cpp_bot(&["-std=c++11"], 4800, [Tempi]);
    assert!(with_gas["supply"] >= 18 && with_gas["gas"] >= 150);
}
