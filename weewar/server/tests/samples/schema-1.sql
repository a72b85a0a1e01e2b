-- A dump of a database that Tempi 0.1.0 wrote, without the bundled maps. Never edit it.
PRAGMA foreign_keys = OFF;
PRAGMA application_id = 1414352969;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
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
INSERT INTO "accounts" VALUES(1,'ai_one','ai_one','bot',NULL,NULL,X'7035F0AC9A30AE4928308D7CB4A3E3986649CB577C3858EF19ED3162792E3A05',NULL,1798229703093,1798229703093,1484,1,0,1,0,0);
INSERT INTO "accounts" VALUES(2,'ann','ann','person',NULL,NULL,X'F503200B76C807C6D001450EE7EE61FC1BBAC243C7CF457DB48C6BE6D73D6B78','$argon2id$v=19$m=19456,t=2,p=1$Jds12/zdVOD81LOMAdMhrA$fWKusfoi49gXwssZcH6zRFKia4J9xkgIw8OoA2Klr4I',1798229703198,1798229703198,1500,0,0,0,0,0);
INSERT INTO "accounts" VALUES(3,'scripted (house)','scripted (house)','house',NULL,'scripted',NULL,NULL,1798229703477,1798229704934,1516,1,1,0,0,0);
CREATE TABLE builds (
    account INTEGER NOT NULL REFERENCES accounts,
    unit    TEXT NOT NULL,
    count   INTEGER NOT NULL,
    PRIMARY KEY (account, unit)
) STRICT, WITHOUT ROWID;
INSERT INTO "builds" VALUES(1,'Trooper',1);
INSERT INTO "builds" VALUES(3,'Raider',1);
CREATE TABLE chat (
    game   INTEGER NOT NULL REFERENCES games,
    number INTEGER NOT NULL, -- from 0
    seat   INTEGER NOT NULL,
    text   TEXT NOT NULL,
    at     INTEGER NOT NULL,
    PRIMARY KEY (game, number)
) STRICT, WITHOUT ROWID;
INSERT INTO "chat" VALUES(1,0,0,'Good luck',1798229703768);
CREATE TABLE events (
    game   INTEGER NOT NULL REFERENCES games,
    number INTEGER NOT NULL, -- from 0
    event  TEXT NOT NULL,    -- JSON, as in a replay
    open   INTEGER NOT NULL, -- a move that, while it is the last event, an attack or capture may replace
    PRIMARY KEY (game, number)
) STRICT, WITHOUT ROWID;
INSERT INTO "events" VALUES(1,0,'{"event":"act","do":"attack","from":[1,0],"to":[3,0],"target":[4,0],"battle":{"dealt":4,"taken":5}}',0);
INSERT INTO "events" VALUES(1,1,'{"event":"act","do":"build","at":[0,0],"unit":"Trooper"}',0);
INSERT INTO "events" VALUES(1,2,'{"event":"peace","seat":"blue","offered":true}',0);
INSERT INTO "events" VALUES(1,3,'{"event":"peace","seat":"blue","offered":false}',0);
INSERT INTO "events" VALUES(1,4,'{"event":"act","do":"end_turn"}',0);
INSERT INTO "events" VALUES(1,5,'{"event":"act","do":"attack","from":[4,0],"to":[4,0],"target":[3,0],"battle":{"dealt":3,"taken":2}}',0);
INSERT INTO "events" VALUES(1,6,'{"event":"act","do":"build","at":[5,0],"unit":"Raider"}',0);
INSERT INTO "events" VALUES(1,7,'{"event":"act","do":"end_turn"}',0);
INSERT INTO "events" VALUES(1,8,'{"event":"leave","seat":"blue","how":"surrendered"}',0);
INSERT INTO "events" VALUES(2,0,'{"event":"act","do":"move","from":[1,0],"to":[2,0]}',1);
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
INSERT INTO "games" VALUES(1,'Strip',1,'{"seats":["blue","red"],"initial_credits":100,"per_base_credits":100,"round_limit":30,"disabled":["Jet"],"handicaps":{}}',86400,1,NULL,1798229703477,'finished',2,NULL,0,1798229704934,NULL);
INSERT INTO "games" VALUES(2,'Strip',1,'{"seats":["blue","red"],"initial_credits":100,"per_base_credits":100,"round_limit":null,"disabled":[],"handicaps":{}}',0,0,NULL,1798229703517,'running',1,0,0,1798229705013,NULL);
CREATE TABLE map_files (
    id     INTEGER PRIMARY KEY REFERENCES maps,
    digest BLOB NOT NULL, -- SHA-256 of the JSON
    file   BLOB NOT NULL  -- the JSON map format with an id of 0, in zlib
) STRICT;
INSERT INTO "map_files" VALUES(1,X'C1BB7143509F39A77350DCFC6C6E29050910B528B021BE40AC70043BD6A6AAF6',X'785E9D90BB0E82401045FF65EA2D7C17949AD85A68672C5698C8240864184442F877AF2B16440B63B77B66EE63B72349289A38CAFD9529A2BDA994E42856F65628C881AFA580482E263EDB2827621545D3095425EBDA573C868D249652B47294B25C5203C666E65B56ACCC1C29DFA492220FC1C6AA5E703E76740FA47DF1B67C168AC55AA457E6D5B63EB620A3735633F52E28603E522009768E6A14C6D5B428507300BB26C7796C80469F91C36CFED57C182EFE49C657BDF5CB9FDE1A04A7FE0111798502');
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
INSERT INTO "maps" VALUES(1,'Strip','Tempi','strip
tempi',2,2,6,1,6,3,0,0,100,100,0,1,0,NULL);
CREATE TABLE notes (
    name  TEXT PRIMARY KEY,
    value INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO "notes" VALUES('heartbeat',1798229703122);
CREATE TABLE personalities (
    account INTEGER PRIMARY KEY REFERENCES accounts,
    file    BLOB NOT NULL
) STRICT;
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
INSERT INTO "seats" VALUES(1,0,1,1,0,'surrendered',-16,1798229704934);
INSERT INTO "seats" VALUES(1,1,3,1,0,'victory',16,1798229704934);
INSERT INTO "seats" VALUES(2,0,1,1,0,NULL,NULL,NULL);
INSERT INTO "seats" VALUES(2,1,2,1,0,NULL,NULL,NULL);
CREATE TABLE sessions (
    key     BLOB PRIMARY KEY,
    account INTEGER NOT NULL REFERENCES accounts,
    expires INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX accounts_by_owner ON accounts (owner) WHERE owner IS NOT NULL;
CREATE INDEX accounts_by_rating ON accounts (rating DESC);
CREATE INDEX sessions_by_account ON sessions (account, expires);
CREATE INDEX maps_by_uploader ON maps (uploader) WHERE uploader IS NOT NULL;
CREATE INDEX map_files_by_digest ON map_files (digest);
CREATE INDEX games_by_state ON games (state);
CREATE INDEX games_by_creator ON games (creator, state) WHERE creator IS NOT NULL;
CREATE INDEX games_by_deadline ON games (deadline) WHERE deadline IS NOT NULL;
CREATE INDEX games_for_the_house ON games (id) WHERE house_turn;
CREATE INDEX seats_by_account ON seats (account, ended) WHERE NOT removed;
COMMIT;
