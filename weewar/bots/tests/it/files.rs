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
fn a_mistake_in_the_champions_weights_names_its_layer_and_feature() {
    let text = Weights::default().to_toml();
    for (right, wrong, problem) in [
        ("version = 3", "version = 4", "up to `version = 3`"),
        ("[builds_bias]", "[builds_bios]", "the layer [builds_bias] is missing"),
        ("size = [65, 48]", "size = [65, 32]", "[orders_bias]: size must be [65, 48]"),
        (
            "\"danger.lethal\"",
            "\"danger.fatal\"",
            "[orders_direct]: the row \"danger.lethal\" is missing",
        ),
        (
            "\"health\" = \"",
            "\"health\" = \"1 ",
            "[orders_context]: \"health\" must be a text of 64",
        ),
        ("\"health\" = ", "mood = 1\n\"health\" = ", "there is no feature named \"mood\""),
        ("\"health\" = ", "\"health\" ", "line "),
    ] {
        let error = Weights::parse(text.replacen(right, wrong, 1).as_bytes()).unwrap_err();
        assert!(error.to_string().contains(problem), "{error}");
    }
}

#[test]
fn damaged_weights_never_panic() {
    for (rounds, sample) in [(1000, weights()), (60, Weights::default().to_toml())] {
        tempi_fuzz::parser(rounds, &[&sample], |input| {
            let again = |read: Weights| drop(Weights::parse(read.to_toml().as_bytes()).unwrap());
            Weights::parse(input).map(again)
        });
    }
}

#[test]
fn damaged_personalities_never_panic() {
    let samples =
        [include_str!("personality-v1.toml"), include_str!("../../personalities/turtle.toml")];
    tempi_fuzz::parser(2000, &samples, |input| Personality::parse(input).map(drop));
}
