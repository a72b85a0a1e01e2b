//! The manual is true: its commands run and its links lead somewhere.
#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;
use walkdir::WalkDir;

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let docs = WalkDir::new(root.join("docs")).into_iter().map(|entry| entry.unwrap().into_path());
    let pages =
        docs.chain([root.join("README.md")]).filter(|path| path.extension() == Some("md".as_ref()));
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// Blocks marked `sh` are run, a page's one after another in an empty folder. Those marked `console`
/// are slow, wait for the user, or need files that the repository lacks.
#[test]
fn commands_run() {
    let program = Path::new(env!("CARGO_BIN_EXE_tempi")).parent().unwrap();
    let path = format!("{}:{}", program.display(), std::env::var("PATH").unwrap());
    let run = |(page, text): (PathBuf, String)| {
        let blocks: Vec<_> = text
            .split("```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| block.strip_prefix("sh\n"))
            .collect();
        let folder = tempfile::tempdir().unwrap();
        let done = Command::new("sh")
            .args(["-exc", &blocks.concat()])
            .current_dir(&folder)
            .env_clear()
            .envs([("PATH", Path::new(&path)), ("HOME", folder.path())])
            .output()
            .unwrap();
        assert!(
            done.status.success(),
            "{}:\n{}",
            page.display(),
            String::from_utf8_lossy(&done.stderr)
        );
        blocks.len()
    };
    assert!(pages().into_par_iter().map(run).sum::<usize>() >= 10);
}

#[test]
fn links_lead_to_files_and_headings() {
    let anchor = |line: &str| {
        let heading = line.strip_prefix('#')?.trim_start_matches('#').trim().to_lowercase();
        Some(
            heading
                .replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "")
                .replace(' ', "-"),
        )
    };
    let mut broken = Vec::new();
    for (page, text) in pages() {
        let prose: String = text.split("```").step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || {
                std::fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .filter_map(anchor)
                    .any(|it| it == heading)
            };
            if !target.exists() || !(heading.is_empty() || has_heading()) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
