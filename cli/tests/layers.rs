//! Within a crate, imports point one way.

use std::path::Path;

use walkdir::WalkDir;

/// For each crate, its modules from the bottom up. A module may import only from those before it.
const LAYERS: &[(&str, &str)] = &[
    (
        "weewar/baselines",
        "sense network weights assessment advice script value search tempi1 chuckbot unstable",
    ),
    ("weewar/champion", "position features model search explain"),
];

/// The first name in each path that leads to the crate's root, from a module so many levels down.
/// A group, as in `crate::{a, b::{c, d}}`, gives one for each of its entries.
fn imports(code: &str, depth: usize) -> Vec<&str> {
    let (up, mut names) = ("super::".repeat(depth), Vec::new());
    for path in code.split("crate::").skip(1).chain(code.split(&up).skip(1)) {
        let mut starts = vec![0];
        if path.starts_with('{') {
            starts.clear();
            let mut open = 0;
            for (at, sign) in path.char_indices() {
                open += i32::from(sign == '{') - i32::from(sign == '}');
                match (open, sign) {
                    (0, _) => break,
                    (1, '{' | ',') => starts.push(at + 1),
                    _ => {}
                }
            }
        }
        let is_end = |sign: char| !sign.is_alphanumeric() && sign != '_';
        names.extend(
            starts.into_iter().filter_map(|at| path[at..].trim_start().split(is_end).next()),
        );
    }
    names.retain(|name| !name.is_empty());
    names
}

#[test]
fn every_form_of_import_is_seen() {
    let code =
        "use crate::a::{B, C}; use crate::{d, e::{F, G},\n h,}; super::super::i(); super::j();";
    assert_eq!(imports(code, 2), ["a", "d", "e", "h", "i"]);
}

#[test]
fn a_module_imports_only_from_below() {
    for (folder, layers) in LAYERS {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder).join("src");
        let rank = |module: &str| layers.split(' ').position(|layer| layer == module);
        for file in WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path()) {
            if file.extension() != Some("rs".as_ref()) || file.ends_with("lib.rs") {
                continue;
            }
            let path = file.strip_prefix(&source).unwrap().with_extension("");
            let path: Vec<_> =
                path.iter().flat_map(|it| it.to_str()).filter(|it| *it != "mod").collect();
            let own = rank(path[0]).unwrap_or_else(|| panic!("{} is in no layer", file.display()));
            let text = std::fs::read_to_string(&file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests").next().unwrap();
            for name in imports(code, path.len()) {
                assert!(
                    rank(name).is_some_and(|it| it <= own),
                    "{} imports {name}",
                    file.display()
                );
            }
        }
    }
}
