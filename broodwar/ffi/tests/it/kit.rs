//! What a bot author gets: the CMake package on Linux, and the 32-bit Windows kit under wine.
//!
//! `scripts/build-windows i686` makes the kit that these tests use.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Once;

use serde_json::Value;
use tempi_bwapi::stand_in::Start;
use tempi_gather::Technique;

use crate::programs::lab;
use crate::survey;
use crate::tools::{SHARED, bwapi_object, bwapi_sources, figures, output, serve};

const MINGW: &str = "i686-w64-mingw32-g++-posix";
const MINGW_LIBRARIES: &str = "/usr/i686-w64-mingw32/lib";
const FRAMES: u32 = 7200;

fn work() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("windows")
}

fn kit(path: &str) -> PathBuf {
    let kit = work().join("tempi");
    assert!(kit.join("i686").is_dir(), "run scripts/build-windows i686 first");
    kit.join(path)
}

/// Runs a program in a Windows of our own.
fn wine(program: impl AsRef<Path>) -> Command {
    fn command(name: &str) -> Command {
        let mut wine = Command::new(name);
        wine.env("WINEPREFIX", work().join("wine")).env("WINEDEBUG", "-all");
        wine.env("WINEDLLOVERRIDES", "mscoree,mshtml=").stdin(Stdio::null());
        wine
    }
    static SET_UP: Once = Once::new();
    SET_UP.call_once(|| {
        let silent = |command: &mut Command| {
            command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap()
        };
        // Left alone, the server ends with each program, and may take the next one with it.
        // It refuses to start if it still runs from an earlier time.
        fs::create_dir_all(work().join("wine")).unwrap();
        silent(command("wineserver").arg("-p300"));
        assert!(silent(command("wine").arg("wineboot")).success());
    });
    let mut wine = command("wine");
    wine.arg(program.as_ref());
    wine
}

/// Configures and builds a project, and gives its build folder.
fn cmake(project: &Path, build: PathBuf, options: &[String]) -> PathBuf {
    output(Command::new("cmake").arg("-S").arg(project).arg("-B").arg(&build).args(options));
    output(Command::new("cmake").arg("--build").arg(&build));
    build
}

/// The example's project, once as it is and once with Tempi taken in from `subdirectory`.
fn example_bots(
    folder: &Path,
    prefix: &Path,
    subdirectory: &Path,
    options: &[String],
) -> [PathBuf; 2] {
    let (sources, project) = (bwapi_sources(), folder.join("project"));
    let mut options = options.to_vec();
    options.push(format!("-DBWAPI_INCLUDE={0}/include;{0}/../..", sources.display()));
    options.push("-DCMAKE_CXX_STANDARD=11".into());
    fs::create_dir(&project).unwrap();
    fs::copy("examples/module.cpp", project.join("module.cpp")).unwrap();
    let taken_in = format!("add_subdirectory({subdirectory:?} tempi)");
    let lists = fs::read_to_string("examples/CMakeLists.txt").unwrap();
    assert!(lists.contains("find_package(Tempi REQUIRED)"));
    fs::write(
        project.join("CMakeLists.txt"),
        lists.replace("find_package(Tempi REQUIRED)", &taken_in),
    )
    .unwrap();

    let with_subdirectory = cmake(&project, folder.join("subdirectory"), &options);
    output(
        Command::new("cmake").arg("--install").arg(&with_subdirectory).arg("--prefix").arg(folder),
    );
    options.push(format!("-DCMAKE_PREFIX_PATH={}", prefix.display()));
    [cmake(Path::new("examples"), folder.join("package"), &options), with_subdirectory]
}

/// What the example module mines on Linux, when built in either way.
fn minerals_on_linux(folder: &Path) -> u32 {
    let options = [
        "-DTEMPI_CARGO_PROFILE=dev".into(),
        format!("-DTEMPI_CARGO_DIR={}/cmake", env!("CARGO_TARGET_TMPDIR")),
    ];
    let builds =
        example_bots(folder, folder, &Path::new("../..").canonicalize().unwrap(), &options);
    let (host, sources) = (folder.join("host"), bwapi_sources());
    let mut cxx = Command::new("c++");
    cxx.arg("-isystem").arg(sources.join("include")).arg("-isystem").arg(sources.join("../.."));
    output(
        cxx.args(["-rdynamic", "tests/cpp/module_host.cpp"])
            .arg(bwapi_object("c++"))
            .arg("-o")
            .arg(&host),
    );
    let start = Start::from_base(&tempi_lab::bundled_base("python_start1").unwrap()).unwrap();
    let [package, subdirectory] = builds.map(|build| {
        let (id, game) = serve(&start, FRAMES);
        output(Command::new(&host).arg(id.to_string()).arg(build.join("Bot.so")));
        game.join().unwrap().minerals
    });
    assert_eq!(package, subdirectory);
    package
}

/// Lets `client` play against the kit's stand-in, and gives the stand-in's score.
fn play_on_windows(options: &[&str], client: &mut Command) -> Value {
    let mut stand_in = wine(kit("i686/tempi.exe"));
    stand_in.args([
        "broodwar",
        "stand-in",
        "--advertise",
        "--json",
        "--frames",
        &FRAMES.to_string(),
    ]);
    let stand_in = stand_in.args(options).stdout(Stdio::piped()).spawn().unwrap();
    let mut client = client.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let score = stand_in.wait_with_output().unwrap();
    // BWAPI's loader would wait for the next game for ever.
    _ = client.kill();
    client.wait().unwrap();
    serde_json::from_slice(&score.stdout).unwrap()
}

/// One test, since Windows has one table of games.
#[test]
#[ignore = "needs the kit, wine, CMake, MinGW and the crate bwapi_wrapper"]
fn the_example_module_mines_the_same_on_linux_and_32_bit_windows() {
    let [linux, windows] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let minerals = minerals_on_linux(linux.path());
    assert!(minerals > 1400, "{minerals}");

    let (folder, sources, bwapi) = (windows.path(), bwapi_sources(), bwapi_object(MINGW));
    let options = [
        "-DCMAKE_SYSTEM_NAME=Windows".into(),
        format!("-DCMAKE_CXX_COMPILER={MINGW}"),
        "-DCMAKE_MODULE_LINKER_FLAGS=-static".into(),
        format!("-DBWAPI_LIBRARY={}", bwapi.display()),
    ];
    let builds = example_bots(folder, &kit(""), &kit(""), &options);
    fs::write(folder.join("Windows.h"), "#include <windows.h>\n").unwrap();
    let mut cxx = Command::new(MINGW);
    cxx.args(["-static", "-w", "-I"]).arg(folder).arg("-I").arg(sources.join("include"));
    cxx.arg(sources.join("AIModuleLoader/Source/AIModuleLoader.cpp")).arg(&bwapi);
    output(cxx.arg("-o").arg(folder.join("loader.exe")));

    fs::create_dir(folder.join("bwapi-data")).unwrap();
    for (build, level) in builds.iter().zip(["0", "1"]) {
        _ = fs::remove_dir_all(folder.join("bwapi-data/AI"));
        fs::rename(build, folder.join("bwapi-data/AI")).unwrap();
        let mut loader = wine("loader.exe");
        loader.current_dir(folder).arg("bwapi-data/AI/Bot.dll");
        let score = play_on_windows(&["--command-optimiser", level], &mut loader);
        println!("Linux: {minerals}; Windows at level {level}: {score}");
        assert_eq!((&score["minerals"], &score["refused"]), (&minerals.into(), &0.into()));
    }

    let mut bot = wine(kit("i686/tempi.exe"));
    let score =
        play_on_windows(&[], bot.args(["broodwar", "bot", "--wait", "60", "--workers", "6"]));
    assert!(score["minerals"].as_u64().unwrap() > minerals.into(), "{score}");
}

/// Builds a C program as Visual C++ would, with options that change its calls and its structures.
fn as_visual_cpp(source: &Path, program: &Path) {
    let mut clang = Command::new("clang");
    clang.args([
        "--target=i686-pc-windows-msvc",
        "-fuse-ld=lld",
        "-nostdlib",
        "-O2",
        "-Wall",
        "-Werror",
    ]);
    clang.args([
        "-mrtd",
        "-fpack-struct=1",
        "-fno-builtin",
        "-Wno-gnu-zero-variadic-macro-arguments",
    ]);
    clang.args(["-Itests/msvc", "-I"]).arg(kit("include")).arg(source).arg("tests/msvc/start.c");
    clang
        .arg(kit("i686/tempi_mining.lib"))
        .args(["-Wl,/entry:start,/subsystem:console,/safeseh:no"]);
    clang.args(["msvcrt", "kernel32"].map(|name| format!("{MINGW_LIBRARIES}/lib{name}.a")));
    output(clang.arg("-o").arg(program));
}

#[test]
#[ignore = "needs the kit, wine, clang, lld and ../shared"]
fn a_caller_with_visual_cpps_conventions_mines_what_the_lab_mines() {
    let folder = tempfile::tempdir().unwrap();
    let (program, map) =
        (folder.path().join("mine.exe"), Path::new(SHARED).join("maps/(4)Python.scx"));
    as_visual_cpp(Path::new("examples/mine.c"), &program);
    let without_dll = wine(&program).output().unwrap();
    assert_eq!(without_dll.status.code(), Some(1));
    assert!(without_dll.stdout.starts_with(b"tempi_mining.dll cannot be loaded"));

    fs::copy(kit("i686/tempi_mining.dll"), folder.path().join("tempi_mining.dll")).unwrap();
    // Long enough for the planner to fill its memory and begin to forget.
    let minerals = figures(wine(&program).arg(&map).args(["tempi", "18", "14400"]))["minerals"];
    assert_eq!(minerals, lab(&map, Technique::Tempi, 18, 14_400));
    let refused = wine(&program).args(["python_start1", "fast"]).output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stdout).contains("lock"));
}

#[test]
#[ignore = "needs the kit, wine, clang and lld"]
fn visual_cpp_lays_out_every_structure_as_the_dll_does() {
    let folder = tempfile::tempdir().unwrap();
    let [c, program, rust] =
        ["survey.c", "survey.exe", "survey.rs"].map(|name| folder.path().join(name));
    fs::write(&c, survey::program(&fs::read_to_string(kit("include/tempi.h")).unwrap())).unwrap();
    as_visual_cpp(&c, &program);
    let printed = output(&mut wine(&program));
    assert!(printed.contains("offset_of!(TempiUnit,angle) 24"), "{printed}");

    fs::write(&rust, survey::rust_assertions(&printed)).unwrap();
    let (built, mut rustc) = (work().join("i686-win7-windows-gnu/release"), Command::new("rustc"));
    rustc.args([
        "--edition=2024",
        "--crate-type=lib",
        "--emit=metadata",
        "--target=i686-win7-windows-gnu",
    ]);
    rustc.arg("-L").arg(built.join("deps")).arg("-L").arg(work().join("release/deps"));
    rustc.arg(format!("--extern=tempi_mining={}/libtempi_mining.rlib", built.display()));
    output(rustc.arg(&rust).arg("--out-dir").arg(folder.path()));
}

#[test]
#[ignore = "needs the kit, llvm and MinGW"]
fn the_kit_imports_nothing_newer_than_windows_7() {
    let folder = tempfile::tempdir().unwrap();
    for file in ["i686/tempi_mining.dll", "i686/tempi.exe"] {
        let imports = output(Command::new("llvm-readobj").arg("--coff-imports").arg(kit(file)));
        let (mut library, mut uses) = (String::new(), String::new());
        for line in imports.lines().map(str::trim) {
            if let Some(name) = line.strip_prefix("Name: ") {
                library = name.to_lowercase();
                let known = "advapi32.dll kernel32.dll msvcrt.dll ntdll.dll userenv.dll ws2_32.dll";
                assert!(known.split(' ').any(|known| known == library), "{file} needs {library}");
            } else if let Some(symbol) =
                line.strip_prefix("Symbol: ").filter(|_| library == "kernel32.dll")
            {
                uses += &format!("(void *){},\n", symbol.split(' ').next().unwrap());
            }
        }
        // The headers declare only what the version that they are told has.
        let source = folder.path().join("imports.cpp");
        fs::write(
            &source,
            format!("#include <windows.h>\n#include <tlhelp32.h>\nvoid *all[] = {{{uses}}};\n"),
        )
        .unwrap();
        let compile = |version| {
            let mut cxx = Command::new(MINGW);
            cxx.args(["-fsyntax-only", &format!("-D_WIN32_WINNT={version}")]).arg(&source);
            cxx
        };
        output(&mut compile("0x0601"));
        assert!(!compile("0x0501").output().unwrap().status.success(), "the check cannot fail");
    }
}
