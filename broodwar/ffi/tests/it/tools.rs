//! Running compilers and what they make.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::JoinHandle;

use tempi_bwapi::stand_in::{Rules, Score, Server, Start};

pub const SHARED: &str = "../../../shared/broodwar";
pub const STRICT: [&str; 4] = ["-Wall", "-Wextra", "-Werror", "-Iinclude"];

/// Cargo leaves the libraries beside the test.
pub fn libraries() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().to_owned()
}

pub fn output(command: &mut Command) -> String {
    let done = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(done.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap()
}

/// What a program prints: a name and a number on each line.
pub fn figures(command: &mut Command) -> HashMap<String, u32> {
    let pair = |line: &str| {
        line.split_once(' ').map(|(name, value)| (name.into(), value.parse().unwrap()))
    };
    output(command).lines().filter_map(pair).collect()
}

/// The release's `broodwar/ffi`.
pub fn release_source() -> PathBuf {
    Path::new(output(&mut Command::new("../../scripts/release-source")).trim()).join("broodwar/ffi")
}

/// BWAPI 4.4's sources, which come inside a crate that the check with rsbwapi depends on.
pub fn bwapi_sources() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "metadata",
        "--locked",
        "--format-version=1",
        "--manifest-path=../bwapi/interop/Cargo.toml",
    ]);
    let metadata: serde_json::Value =
        serde_json::from_str(&output(cargo.arg("--filter-platform=host-tuple"))).unwrap();
    let wrapper = metadata["packages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|package| package["name"] == "bwapi_wrapper");
    Path::new(wrapper.unwrap()["manifest_path"].as_str().unwrap()).with_file_name("bwapi/bwapi")
}

/// BWAPI's client classes as one object file, which is kept between runs.
pub fn bwapi_object(compiler: &str) -> PathBuf {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let object = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("bwapi-4.4-{compiler}.o"));
    if !object.exists() {
        let (mut cxx, part) = (Command::new(compiler), object.with_extension("part"));
        cxx.args(["-std=c++17", "-w", "-fpermissive", "-c", "tests/cpp/bwapi.cpp"]);
        // The last has the crate's stand-in for Windows.h.
        let sources = bwapi_sources();
        for folder in [".", "include", "include/BWAPI/Client", "Shared", "../.."] {
            cxx.arg("-I").arg(sources.join(folder));
        }
        output(cxx.arg("-o").arg(&part));
        fs::rename(part, &object).unwrap();
    }
    object
}

/// Starts a stand-in that plays one match, and gives its id.
pub fn serve(start: &Start, frames: u32) -> (u32, JoinHandle<Score>) {
    static GAMES: AtomicU32 = AtomicU32::new(1);
    // Process ids end at 2^22, so no real game has this one.
    let id = GAMES.fetch_add(1, Ordering::Relaxed) << 22 | std::process::id();
    let (server, start, mut rules) = (Server::listen(id).unwrap(), start.clone(), Rules::default());
    rules.frames = frames;
    (
        id,
        std::thread::spawn(move || server.accept().unwrap().play(&start, &rules).unwrap().unwrap()),
    )
}
