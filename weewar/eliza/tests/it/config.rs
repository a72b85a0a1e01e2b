use std::path::Path;

use tempi_eliza::{Army, ConfigError, Login, Server, Until};

use crate::mock::{Match, Mock, TOKEN, account, eager, finish, game};

fn read(text: impl AsRef<[u8]>) -> Result<Army, ConfigError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    Army::from_config(file.path())
}

#[test]
fn a_config_of_version_1_opens_and_its_rules_hold() {
    let army =
        Army::from_config(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/army-1.toml"));
    let army = army.unwrap();
    assert_eq!((army.server().address(), army.server().rate()), ("https://weewar.test", 4.0));
    assert!(!format!("{army:?}").contains(TOKEN));

    let invitation = |other| Match::new(game("lake", 1), &[other, "a"]).inviting("a");
    let mock = Mock::new(["ann", "eve", "ann", "ann"].map(invitation));
    let status =
        finish(army.with_server(mock.server()).with_data(mock.data.path()).until(Until::Idle));
    assert_eq!(mock.states(), ["finished", "finished", "running", "lobby"]);
    assert_eq!([&status.accounts[0].bot, &status.accounts[1].bot], ["turtle:quick", "tempi"]);
}

#[test]
fn the_template_opens_with_any_of_its_settings_in_use() {
    let server = Server::new(Server::DEFAULT_ADDRESS).unwrap();
    let blank = Army::config_template(&server, "tempi", &[]);
    let error = read(&blank).unwrap_err();
    assert_eq!(blank.lines().nth(error.line.unwrap() - 1), Some(r#"token = """#));

    let logins = [Login::new("a\"b\\", TOKEN).unwrap(), Login::new("b", TOKEN).unwrap()];
    let text = Army::config_template(&server, "scripted", &logins);
    let text = text.replace("# opponents =", "opponents =").replace(r#""scripted""#, r#""tempi""#);
    let needs_nothing = |line: &&str| !line.contains("certificate") && !line.contains("token_env");
    let settings = text.lines().filter(|line| line.starts_with("# ") && line.contains(" = "));
    let settings: Vec<_> = settings.filter(needs_nothing).collect();
    assert_eq!(settings.len(), 13);
    for line in settings {
        read(text.replace(line, &line[2..])).unwrap();
    }
}

#[test]
fn a_personality_inside_the_config_plays_as_its_file_does() {
    let keys = "Aggression = 10\nfavourites = ['raider']\ndislikes = ['Trooper']";
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, keys).unwrap();
    let play = |bot: String| {
        let mock = Mock::new([Match::new(game("lake", 4), &["a", "b"])]);
        let army = read(format!("[[account]]\nname = 'a'\ntoken = '{TOKEN}'\n{bot}")).unwrap();
        let army = army.with_account(account("b", eager)).unwrap().with_server(mock.server());
        finish(army.with_data(mock.data.path()).until(Until::Idle));
        mock.world().games[0].played.clone()
    };
    let from_file = play(format!("bot = '{}:quick'", file.path().display()));
    assert_eq!(play(format!("bot = 'tempi:quick'\n[account.personality]\n{keys}")), from_file);
    let one_line = keys.replace('\n', ", ");
    assert_eq!(play(format!("personality = {{ level = 'quick', {one_line} }}")), from_file);
    assert_ne!(play("bot = 'tempi:quick'".into()), from_file);
}

#[test]
fn a_config_may_be_saved_and_typed_as_people_do() {
    let text = "server = ' localhost:1/ '\n\n[[account]]\nname = ' a '\ntoken = ' t '\nbot = 'Turtle'\n\
                maps = 8\naccept_from = 'ann'\nmax_games = '3'\n";
    let utf16: Vec<_> =
        format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        utf16,
    ] {
        assert_eq!(read(saved).unwrap().server().address(), "http://localhost:1");
    }
}

#[test]
fn a_mistake_names_its_line_and_never_the_token() {
    for (text, line, says) in [
        ("version = 2\nnews = 1", 1, "newer Tempi"),
        ("\nsever = 'x'", 2, "`server`"),
        ("\nserver = 'http://a:TOKEN@localhost'", 2, "no name, token"),
        ("threads =\u{A0}2", 1, "special space"),
        ("threads = 0", 1, "from 1 to 256"),
        ("requests_per_second = nan", 1, "from 0.01"),
        ("poll_seconds = -1", 1, "from 0.01"),
        ("certificate = 'missing.pem'", 1, "missing.pem"),
        (r#"data = "C:\Users\me""#, 1, "path with /"),
        (r#"data = "C:\games""#, 1, "path with /"),
        ("account = 'a:TOKEN'", 1, "[[account]]"),
        ("account = ['a:TOKEN']", 1, "[[account]]"),
        ("\n[account]\nname = 'a'", 2, "[[account]]"),
        ("\n[[account]]\ntoken = 'TOKEN'", 2, "no `name`"),
        ("\n[[account]]\nname = 'a'", 2, "no `token`"),
        ("[[account]]\nname = 'a:TOKEN'", 2, "no colon"),
        ("ACCOUNT token = TOKEN", 3, "quoted"),
        ("ACCOUNT token = 'TOKEN", 3, "string"),
        ("ACCOUNT token = “TOKEN”", 3, "curly"),
        ("ACCOUNT token = ['TOKEN']", 3, "in quotes"),
        ("ACCOUNT token = 'TOKEN x'", 3, "no spaces"),
        ("ACCOUNT token_env = 'TOKEN'", 3, "not set"),
        ("ACCOUNT TOKEN = 1", 3, "`token_env`"),
        ("ACCOUNT TOKEN", 3, "="),
        ("ACCOUNT token = 'TOKEN'\ntoken_env = 'X'", 4, "not both"),
        ("ACCOUNT token = 'TOKEN'\nname = 'b'", 4, "its own [[account]]"),
        ("ACCOUNT token = 'TOKEN'\nbot = 'tempo'", 4, "scripted"),
        ("ACCOUNT token = 'TOKEN'\nmaps = [-1]", 4, "names or numbers"),
        ("ACCOUNT token = 'TOKEN'\nmaps = 'lake, pass'", 4, "names or numbers"),
        ("ACCOUNT token = 'TOKEN'\nkeep_games = 2", 4, "needs `opponents`"),
        ("ACCOUNT token = 'TOKEN'\nopponents = ['A']", 4, "other than"),
        ("ACCOUNT token = 'TOKEN'\nopponents = 'b'\nmaps = []", 5, "needs a map"),
        ("ACCOUNT token = 'TOKEN'\nopponents = 'b'\nrated = 'yes'", 5, "true or false"),
        ("ACCOUNT token = 'TOKEN'\nbot = 'cmd:./no-such-program'", 4, "no-such-program"),
        ("ACCOUNT token = 'TOKEN'\nbot_timeout_seconds = 5", 4, "only for a program"),
        ("ACCOUNT token = 'TOKEN'\npersonality = 'turtle'", 4, "goes in `bot`"),
        ("ACCOUNT token = 'TOKEN'\nbot = 'scripted'\npersonality = {}", 4, "leave out `bot`"),
        (
            "ACCOUNT token = 'TOKEN'\n[account.personality]\ngreed = 1\naggression = 11",
            6,
            "0 to 10",
        ),
        ("ACCOUNT token = 'TOKEN'\n[account.personality]\nTOKEN = 1", 5, "go above"),
        ("ACCOUNT token = 'TOKEN'\naccept_from = 'ann, bob'", 4, "list of names"),
        ("ACCOUNT token = 'TOKEN'\nmax_games = 1.5", 4, "whole number"),
        ("ACCOUNT token = 'TOKEN'\n[[account]]\nname = 'A'\ntoken = 'TOKEN'", 5, "twice"),
    ] {
        let text = text.replace("ACCOUNT ", "[[account]]\nname = 'a'\n").replace("TOKEN", TOKEN);
        let error = read(&text).unwrap_err();
        assert!(error.line == Some(line) && error.problem.contains(says), "{text}\n{error}");
        assert!(!format!("{error} {error:?}").contains(TOKEN), "{error}");
    }
    assert!(read("").unwrap_err().problem.contains("no [[account]]"));
    assert!(read(b"# caf\xE9").unwrap_err().problem.contains("UTF-8"));
    assert!(read(vec![b' '; 4_000_001]).unwrap_err().problem.contains("4 MB"));
    assert!(read(format!("a = {}", "[".repeat(100_000))).is_err());
}
