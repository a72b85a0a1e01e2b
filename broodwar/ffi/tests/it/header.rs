use cbindgen::{Builder, Config, DocumentationStyle, Language, Style};

#[test]
fn the_header_is_current() {
    let config = Config {
        language: Language::C,
        header: Some(include_str!("../../header.txt").trim_end().to_owned()),
        include_guard: Some("TEMPI_H".into()),
        no_includes: true,
        sys_includes: vec!["stdint.h".into()],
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
    if std::env::var_os("TEMPI_REGENERATE").is_some() {
        std::fs::write("include/tempi.h", &generated).unwrap();
    }
    let kept = std::fs::read_to_string("include/tempi.h").unwrap();
    let is_current = kept.lines().eq(String::from_utf8(generated).unwrap().lines());
    assert!(is_current, "run: TEMPI_REGENERATE=1 cargo test -p tempi-ffi header");
}
