//! Damaged results give a report or an error, never a panic.

use tempi_arena::Results;

#[test]
fn damaged_results_never_panic() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("results.jsonl");
    tempi_fuzz::parser(2000, &[include_str!("results-v1.jsonl")], |input| {
        std::fs::write(&path, input).unwrap();
        Results::read(&path).map(|results| drop(results.report()))
    });
}
