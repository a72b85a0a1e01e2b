//! Bot names, personality files and weights files.

use tempi_bots::{BotSpec, Level, Personality, SpecError, Weights};
use tempi_rules::UnitKind;

#[test]
fn every_listed_name_parses_in_any_case_and_prints_as_itself() {
    for bot in BotSpec::catalogue() {
        let spec: BotSpec = format!(" {} ", bot.name.to_uppercase()).parse().unwrap();
        assert_eq!(spec.to_string(), bot.name);
        for level in Level::ALL {
            let parsed = format!("{}:{level}", bot.name).parse::<BotSpec>();
            assert_eq!(parsed.ok().and_then(|spec| spec.level()), bot.has_levels.then_some(*level));
        }
    }
}

#[test]
fn levels_sort_by_strength_and_the_first_five_keep_their_numbers() {
    assert!(Level::ALL.is_sorted() && Level::Hard < Level::Quick);
    let first = [Level::Beginner, Level::Easy, Level::Quick, Level::Normal, Level::Deep];
    assert_eq!(first.map(|level| level as u8), [0, 1, 2, 3, 4]);
}

#[test]
fn a_wrong_name_lists_the_right_ones() {
    assert!("tempo".parse::<BotSpec>().unwrap_err().to_string().contains("scripted, vacuum"));
    assert!(BotSpec::load("tempi:fast").unwrap_err().to_string().contains("quick, normal, deep"));
}

#[test]
fn only_load_reads_files() {
    let text = concat!(env!("CARGO_MANIFEST_DIR"), "/personalities/turtle.toml:easy");
    assert_eq!(BotSpec::load(text).unwrap().level(), Some(Level::Easy));
    assert!(matches!(text.parse::<BotSpec>(), Err(SpecError::UnknownBot(_))));
}

#[test]
fn a_personality_of_version_1_reads_the_same_however_it_was_saved() {
    let clean = include_str!("personality-v1.toml");
    let personality = Personality::parse(clean.as_bytes()).unwrap();
    assert_eq!(
        (personality.level, personality.aggression, personality.greed),
        (Level::Quick, 7.5, 2.0)
    );
    assert_eq!(personality.favourites, [UnitKind::HeavyTank, UnitKind::Dfa]);
    let typed = clean
        .replace("favourites", "Favorites")
        .replace("Heavy Tank", "heavy tank")
        .replace("quick", "QUICK");
    for line_end in ["\r\n", "\r"] {
        let pasted = typed.replace("version = 1", "version\u{a0}= \"1\"");
        let saved = format!("\u{feff}{}", pasted.replace('\n', line_end));
        assert_eq!(Personality::parse(saved.as_bytes()).unwrap(), personality);
    }
}

#[test]
fn a_mistake_in_a_personality_names_its_line() {
    for (text, problem) in [
        ("\nagression = 3", "line 2: unknown key \"agression\""),
        ("greed = 1\naggression = 11", "line 2: aggression must be a number from 0 to 10"),
        ("greed = nan", "line 1: greed must be"),
        ("greed = 1\nGreed = 2", "line 2: greed is given twice"),
        ("favourites = ['Tonk']", "line 1: favourites: unknown unit \"Tonk\""),
        ("favourites = ['Jet']\ndislikes = ['jet']", "line 2: the Jet is both"),
        ("level = “quick”", "line 1: use straight quotes"),
        ("level = quick", "line 1: "),
        ("novelty = 1\nversion = 2", "line 2: this is version 2"),
        (&"#".repeat(64_001), "over the limit"),
    ] {
        let error = Personality::parse(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn weights_survive_their_file_and_wrong_ones_are_named() {
    assert_eq!(
        Weights::parse(Weights::default().to_toml().as_bytes()).unwrap(),
        Weights::default()
    );
    assert_ne!(
        Weights::parse(b"version = 1\ncaution = 1\ntaste_heavy_tank = -0.5").unwrap(),
        Weights::parse(b"version = 1").unwrap()
    );
    for (text, problem) in [
        ("", "version = 1"),
        ("version = 1\ncaution = 9", "caution must"),
        ("version = 1\nx = 1", "\"x\""),
    ] {
        assert!(Weights::parse(text.as_bytes()).unwrap_err().to_string().contains(problem));
    }
}

#[test]
fn weights_of_version_1_open_whole() {
    let mut text = include_str!("weights-v1.toml").to_owned() + "\n# In thousandths.\n[networks]\n";
    for (key, size) in [
        ("orders", 2586),
        ("errands", 1078),
        ("captures", 913),
        ("builds", 2581),
        ("prospects", 2161),
    ] {
        let rows: Vec<_> = (0..size).map(|index| format!("{},", index % 7 - 3)).collect();
        let rows: String = rows.chunks(24).map(|row| row.concat() + "\n").collect();
        text += &format!("{key} = [\n{rows}]\n");
    }
    let today = text.replace("version = 1", "version = 2") + "\n[end]\n";
    assert_eq!(Weights::parse(text.as_bytes()).unwrap().to_toml(), today);
    let short = text.replace("builds = [\n-3,", "builds = [\n");
    let error = Weights::parse(short.as_bytes()).unwrap_err().to_string();
    assert!(error.contains("networks.builds must be a list of"), "{error}");
}
