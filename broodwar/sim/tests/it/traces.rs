//! A few recordings of the game, and what `verify` makes of damaged ones.

use tempi_sim::{Trace, TraceError};

use crate::{data, python, read};

fn sample() -> String {
    read(&data("return_06.csv.gz"))
}

/// The sample with one line, counted from 1, replaced.
fn with_line(number: usize, change: impl Fn(&str) -> String) -> String {
    let lines = (1..)
        .zip(sample().lines())
        .map(|(n, line)| if n == number { change(line) } else { line.into() })
        .collect::<Vec<_>>();
    lines.join("\n")
}

#[test]
fn every_kept_trace_is_exact() {
    let paths = data("").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let traces: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|end| end == "gz")).collect();
    assert_eq!(traces.len(), 8);
    for path in traces {
        assert_eq!(
            Trace::parse(&read(&path)).unwrap().verify(&python()),
            Ok(None),
            "{}",
            path.display()
        );
    }
}

#[test]
fn a_change_in_any_column_is_found() {
    let (text, base) = (sample(), python());
    for (place, name) in text.lines().nth(1).unwrap().split(',').enumerate().skip(2) {
        let changed = with_line(3 + 20, |line| {
            let cells = line.split(',').enumerate().map(|(at, cell)| {
                (cell.parse::<i32>().unwrap() + i32::from(at == place)).to_string()
            });
            cells.collect::<Vec<_>>().join(",")
        });
        let found = Trace::parse(&changed).unwrap().verify(&base).unwrap().unwrap();
        assert_eq!((found.frame, found.column, found.expected - found.simulated), (20, name, 1));
    }
}

#[test]
fn a_trace_saved_on_windows_reads_the_same() {
    let text = format!("\u{feff}{}\r\n,,,\r\n", sample().replace('\n', "\r\n"));
    assert_eq!(Trace::parse(&text).unwrap().verify(&python()), Ok(None));
}

#[test]
fn damage_is_reported_with_its_line() {
    let cut: Vec<_> = sample().lines().take(50).map(String::from).collect();
    for (text, message) in [
        (String::new(), "line 1: a trace begins with #"),
        (
            with_line(1, |line| line.replace("\"race\"", "\"breed\"")),
            "line 1: missing field `race`",
        ),
        (with_line(1, |_| "# {\"version\": 2}".into()), "the trace has version 2"),
        (with_line(2, |line| line.replace("speed", "pace")), "line 2: the column speed is missing"),
        (
            with_line(9, |line| line.replacen(",0,", ",x,", 1)),
            "line 9: worker is not a whole number",
        ),
        (with_line(9, |line| format!("1{line}")), "line 9: expected frame 6"),
        (cut.join("\n"), "line 50: the trace is cut off"),
    ] {
        let error = Trace::parse(&text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_trace_of_another_base_is_refused() {
    let text = with_line(1, |line| line.replace("{\"id\":8,", "{\"id\":30,"));
    assert_eq!(Trace::parse(&text).unwrap().verify(&python()), Err(TraceError::UnknownUnit(30)));
}
