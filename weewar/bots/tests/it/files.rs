//! Weights and personalities as they are saved, cut and damaged.

use tempi_bots::{Personality, Weights};

/// A file without networks, which is short.
fn weights() -> String {
    Weights::parse(b"version = 1\ncaution = 1").unwrap().to_toml()
}

#[test]
fn weights_are_the_same_with_any_line_ends() {
    let text = Weights::default().to_toml();
    for saved in [text.replace('\n', "\r"), format!("\u{feff}{text}").replace('\n', "\r\n")] {
        assert_eq!(Weights::parse(saved.as_bytes()).unwrap(), Weights::default());
    }
}

#[test]
fn weights_cut_anywhere_are_refused() {
    for (text, step) in [(weights(), 1), (Weights::default().to_toml(), 997)] {
        for length in (0..text.len() - 1).step_by(step) {
            let problem = Weights::parse(&text.as_bytes()[..length]).unwrap_err().to_string();
            assert!(
                length < "version = 2".len() || problem.contains("cut short"),
                "{length}: {problem}"
            );
        }
    }
}

#[test]
fn a_weight_below_the_end_mark_is_not_passed_over() {
    let problem = Weights::parse((weights() + "zeal = 1\n").as_bytes()).unwrap_err();
    assert!(problem.to_string().contains("[end] must be the last line"));
}

#[test]
fn damaged_weights_never_panic() {
    tempi_fuzz::parser(1000, &[&weights()], |input| {
        Weights::parse(input).map(|read| drop(Weights::parse(read.to_toml().as_bytes()).unwrap()))
    });
}

#[test]
fn damaged_personalities_never_panic() {
    let samples =
        [include_str!("personality-v1.toml"), include_str!("../../personalities/turtle.toml")];
    tempi_fuzz::parser(2000, &samples, |input| Personality::parse(input).map(drop));
}
