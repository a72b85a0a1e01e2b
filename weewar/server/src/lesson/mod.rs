//! Lessons: small puzzles on the real board, each of which teaches one thing.
//!
//! Each is a file in the crate's `lessons` folder. The server keeps nothing of an attempt: the
//! browser sends all of its orders each time, and [`Attempt`] plays them through the rules.

mod attempt;
mod file;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

pub(crate) use attempt::{Attempt, Verdict, likeliest};
pub(crate) use file::Lesson;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/lessons");

/// Every lesson, in the order of the numbers that their files' names begin with.
pub(crate) fn all() -> &'static [Lesson] {
    static ALL: LazyLock<Vec<Lesson>> = LazyLock::new(|| {
        let read = |file: &include_dir::File| {
            let name = file.path().to_string_lossy();
            Lesson::parse(&name, file.contents_utf8().unwrap_or_default())
                .unwrap_or_else(|problem| panic!("{name}: {problem}"))
        };
        let mut lessons: Vec<_> = FILES.files().map(read).collect();
        lessons.sort_by_key(|lesson| lesson.number);
        lessons
    });
    &ALL
}

pub(crate) fn named(name: &str) -> Option<&'static Lesson> {
    all().iter().find(|lesson| lesson.name == name)
}
