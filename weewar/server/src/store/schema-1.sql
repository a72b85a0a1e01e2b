-- Times are Unix milliseconds. Tokens and session keys are kept as SHA-256, passwords as argon2id.

PRAGMA application_id = 1414352969; -- "TMPI"

CREATE TABLE notes (
    name  TEXT PRIMARY KEY,
    value INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE accounts (
    id             INTEGER PRIMARY KEY,
    name           TEXT NOT NULL,
    name_key       TEXT NOT NULL UNIQUE, -- in lower case
    kind           TEXT NOT NULL,        -- person, bot or house
    owner          INTEGER REFERENCES accounts,
    house_bot      TEXT,                 -- such as tempi:quick
    token          BLOB UNIQUE,
    password       TEXT,
    created        INTEGER NOT NULL,
    seen           INTEGER NOT NULL,
    rating         INTEGER NOT NULL DEFAULT 1500,
    rated_games    INTEGER NOT NULL DEFAULT 0,
    victories      INTEGER NOT NULL DEFAULT 0,
    losses         INTEGER NOT NULL DEFAULT 0,
    draws          INTEGER NOT NULL DEFAULT 0,
    bases_captured INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX accounts_by_owner ON accounts (owner) WHERE owner IS NOT NULL;
CREATE INDEX accounts_by_rating ON accounts (rating DESC);

-- The files of the house bots that are not built in.
CREATE TABLE personalities (
    account INTEGER PRIMARY KEY REFERENCES accounts,
    file    BLOB NOT NULL
) STRICT;

CREATE TABLE builds (
    account INTEGER NOT NULL REFERENCES accounts,
    unit    TEXT NOT NULL,
    count   INTEGER NOT NULL,
    PRIMARY KEY (account, unit)
) STRICT, WITHOUT ROWID;

CREATE TABLE sessions (
    key     BLOB PRIMARY KEY,
    account INTEGER NOT NULL REFERENCES accounts,
    expires INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX sessions_by_account ON sessions (account, expires);

-- A map never changes. Its hexes are in a table of their own, so that a search reads little.
CREATE TABLE maps (
    id               INTEGER PRIMARY KEY,
    title            TEXT NOT NULL,
    maker            TEXT NOT NULL,
    search           TEXT NOT NULL, -- title and maker, in lower case
    players          INTEGER NOT NULL,
    max_players      INTEGER NOT NULL,
    width            INTEGER NOT NULL,
    height           INTEGER NOT NULL,
    hexes            INTEGER NOT NULL,
    bases            INTEGER NOT NULL,
    air              INTEGER NOT NULL,
    sea              INTEGER NOT NULL,
    initial_credits  INTEGER NOT NULL,
    per_base_credits INTEGER NOT NULL,
    revision         INTEGER NOT NULL,
    playable         INTEGER NOT NULL,
    bundled          INTEGER NOT NULL DEFAULT 0,
    uploader         INTEGER REFERENCES accounts
) STRICT;
CREATE INDEX maps_by_uploader ON maps (uploader) WHERE uploader IS NOT NULL;

CREATE TABLE map_files (
    id     INTEGER PRIMARY KEY REFERENCES maps,
    digest BLOB NOT NULL, -- SHA-256 of the JSON
    file   BLOB NOT NULL  -- the JSON map format with an id of 0, in zlib
) STRICT;
CREATE INDEX map_files_by_digest ON map_files (digest);

-- The board is not stored: it is the events, played through the rules.
CREATE TABLE games (
    id         INTEGER PRIMARY KEY,
    name       TEXT NOT NULL,
    map        INTEGER NOT NULL REFERENCES maps,
    settings   TEXT NOT NULL, -- JSON, as in a replay
    pace       INTEGER NOT NULL,
    rated      INTEGER NOT NULL,
    creator    INTEGER REFERENCES accounts,
    created    INTEGER NOT NULL,
    state      TEXT NOT NULL, -- lobby, running or finished
    round      INTEGER NOT NULL,
    current    INTEGER,
    house_turn INTEGER NOT NULL,
    changed    INTEGER NOT NULL,
    deadline   INTEGER
) STRICT;
CREATE INDEX games_by_state ON games (state);
CREATE INDEX games_by_creator ON games (creator, state) WHERE creator IS NOT NULL;
CREATE INDEX games_by_deadline ON games (deadline) WHERE deadline IS NOT NULL;
CREATE INDEX games_for_the_house ON games (id) WHERE house_turn;

CREATE TABLE seats (
    game          INTEGER NOT NULL REFERENCES games,
    seat          INTEGER NOT NULL, -- 0 to 5
    account       INTEGER REFERENCES accounts,
    accepted      INTEGER NOT NULL,
    removed       INTEGER NOT NULL,
    result        TEXT,
    rating_change INTEGER,
    ended         INTEGER, -- when the game finished
    PRIMARY KEY (game, seat)
) STRICT, WITHOUT ROWID;
CREATE INDEX seats_by_account ON seats (account, ended) WHERE NOT removed;

CREATE TABLE events (
    game   INTEGER NOT NULL REFERENCES games,
    number INTEGER NOT NULL, -- from 0
    event  TEXT NOT NULL,    -- JSON, as in a replay
    open   INTEGER NOT NULL, -- a move that, while it is the last event, an attack or capture may replace
    PRIMARY KEY (game, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE chat (
    game   INTEGER NOT NULL REFERENCES games,
    number INTEGER NOT NULL, -- from 0
    seat   INTEGER NOT NULL,
    text   TEXT NOT NULL,
    at     INTEGER NOT NULL,
    PRIMARY KEY (game, number)
) STRICT, WITHOUT ROWID;
