use cbindgen::{Builder, Config, DocumentationStyle, Language, Style};

/// Keeps the caller's compiler options, such as Visual C++'s /Gz and /Zp, from changing the interface.
const PRELUDE: &str = "
#ifdef _WIN32
#define TEMPI_CALL __cdecl
#else
#define TEMPI_CALL
#endif

#pragma pack(push, 8)";

/// What cbindgen has no option for.
fn finish(header: &str) -> String {
    let line = |line: &str| match line.find("tempi_") {
        Some(name) if line.starts_with(char::is_alphabetic) => {
            format!("{}TEMPI_CALL {}\n", &line[..name], &line[name..])
        }
        // A function's further parameters stay under its first.
        _ if line.starts_with("        ") => format!("{:11}{line}\n", ""),
        _ if line.contains("/* TEMPI_H */") => format!("#pragma pack(pop)\n\n{line}\n"),
        _ => format!("{line}\n"),
    };
    header.lines().map(line).collect()
}

#[test]
fn the_header_is_current() {
    let config = Config {
        language: Language::C,
        header: Some(include_str!("../../header.txt").trim_end().to_owned()),
        include_guard: Some("TEMPI_H".into()),
        no_includes: true,
        sys_includes: vec!["stdint.h".into()],
        after_includes: Some(PRELUDE.into()),
        cpp_compat: true,
        style: Style::Both,
        documentation_style: DocumentationStyle::Doxy,
        ..Config::default()
    };
    let mut generated = Vec::new();
    Builder::new()
        .with_config(config)
        .with_src("src/lib.rs")
        .generate()
        .unwrap()
        .write(&mut generated);
    let generated = finish(str::from_utf8(&generated).unwrap());
    if std::env::var_os("TEMPI_REGENERATE").is_some() {
        std::fs::write("include/tempi.h", &generated).unwrap();
    }
    let kept = std::fs::read_to_string("include/tempi.h").unwrap();
    let is_current = kept.lines().eq(generated.lines());
    assert!(is_current, "run: TEMPI_REGENERATE=1 cargo test -p tempi-ffi header");
}
