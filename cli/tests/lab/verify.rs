use std::path::Path;

use serde_json::{Value, json};

use crate::{SHARED, run};

/// The first frames of a game recorded in OpenBW, on a bundled base.
const TRACE: &str = include_str!("trace.csv");

fn verdicts(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_trace_gets_a_line_and_a_difference_is_placed() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("a.csv"), TRACE).unwrap();
    std::fs::write(folder.join("b.csv"), TRACE.replace("\n20,0,", "\n20,0,1")).unwrap();
    std::fs::write(folder.join("c.csv.gz"), b"\x1F\x8B\x08").unwrap();
    assert_eq!(run(folder, "verify a.csv", 0).0, "exact    a.csv\n");
    let (output, errors) = run(folder, "verify . --json", 1);
    let lines = verdicts(&output);
    let short = |line: &Value| {
        json!([line["exact"], line["first_difference"], line["difference"]["column"]])
    };
    let expected = [json!([true, null, null]), json!([false, 20, "x"]), json!([false, null, null])];
    assert_eq!(Vec::from_iter(lines.iter().map(short)), expected);
    assert!(
        errors.contains("c.csv.gz: it is neither") && errors.contains("2 of 3 traces"),
        "{errors}"
    );
    assert!(run(folder, "verify a.csv --bases none", 1).1.contains("astral_mineral_start1.json"));
}

#[test]
#[ignore = "needs ../shared"]
fn reference_traces_find_their_bases() {
    let lines = verdicts(&run(Path::new(SHARED), "verify traces/bumps --json", 0).0);
    assert!(lines.len() == 5 && lines.iter().all(|line| line["exact"] == true));
}
