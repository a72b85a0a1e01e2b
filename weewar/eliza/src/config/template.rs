//! A config for a person to fill in.

use std::fmt::Write;

use toml::Value;

use crate::{Army, Login, Server};

impl Army {
    /// The text of a commented config. Without logins it has one account whose token is blank.
    ///
    /// It serves the `tempi` executable, and is no part of the interface.
    pub fn config_template(server: &Server, bot: &str, logins: &[Login]) -> String {
        let (address, bot) = (Value::from(server.address()), Value::from(bot));
        let mut text = format!(
            r##"# An army of Weewar bots. Start it with: tempi weewar run --config THIS-FILE
# A line that begins with # does nothing. Take the # away to use the setting.
# This file holds tokens. Whoever reads it can play as these accounts.

version = {version}

# The server to play on.
server = {address}

# How many bots may think at once. Left out: one for each processor core.
# threads = 2

# Requests a second, for all accounts together. Left out: 1000 to this computer, 20 to another.
# requests_per_second = 20

# Seconds between two looks for an account's turns and invitations.
# poll_seconds = 2

# Seconds of silence after which a reply counts as lost.
# timeout_seconds = 10

# For an https server whose certificate is self-signed or home-made: its file, or its authority's.
# certificate = "server.pem"

# Where the bots keep notes on their games. Left out: your user's data folder.
# data = "army-data"

# Copy the lines from [[account]] down for each further account.
"##,
            version = super::VERSION,
        );
        let mut accounts: Vec<_> = logins.iter().map(|it| (it.name(), it.token())).collect();
        if accounts.is_empty() {
            accounts.push(("ai_one", ""));
        }
        for (index, (name, token)) in accounts.into_iter().enumerate() {
            let (name, token) = (Value::from(name), Value::from(token));
            let _ = write!(text, "\n[[account]]\nname = {name}\ntoken = {token}\nbot = {bot}\n");
            if index == 0 {
                text += ACCOUNT_HELP;
            }
        }
        text
    }
}

const ACCOUNT_HELP: &str = r#"
# The token comes from the server: `tempi weewar account add NAME` prints one.
# To keep it out of this file, delete `token` and name the environment variable that holds it:
# token_env = "AI_ONE_TOKEN"

# The bot is a name such as "tempi", "turtle:quick" or "scripted", a personality file,
# or a program in any language, such as "cmd:python3 mybot.py".

# A personality for the bot "tempi", written here in place of a file.
# personality = { aggression = 8, greed = 3, favourites = ["Tank"] }

# Create games against these accounts and house bots. Left out: it only answers invitations.
# opponents = ["house:scripted", "house:tempi:quick"]

# With opponents: how many such games to keep going, whether they count for the ladder, the round
# after which they are drawn, and the seconds for a turn.
# keep_games = 1
# rated = true
# rounds = 100
# pace = 86400

# Play only with these people, and decline other games. Left out: with anyone.
# accept_from = ["ann", "bob"]

# Play only on these maps, by name or number, and decline other games. Left out: on any.
# maps = ["lake", "pass"]

# Leave invitations waiting while in this many games. Left out: no limit.
# max_games = 10
"#;
