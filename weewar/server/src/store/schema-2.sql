-- The name as PRECIS compares nicknames. Two accounts from before this rule may share one.
ALTER TABLE accounts ADD COLUMN nickname TEXT NOT NULL DEFAULT '';
CREATE INDEX accounts_by_nickname ON accounts (nickname);

ALTER TABLE accounts ADD COLUMN admin INTEGER NOT NULL DEFAULT 0;
ALTER TABLE accounts ADD COLUMN suspended INTEGER NOT NULL DEFAULT 0;
-- A deleted account keeps its row, with no name or secret, so that its games still have their seats.
ALTER TABLE accounts ADD COLUMN deleted INTEGER NOT NULL DEFAULT 0;

ALTER TABLE accounts ADD COLUMN rated_victories INTEGER NOT NULL DEFAULT 0;
ALTER TABLE accounts ADD COLUMN rated_losses INTEGER NOT NULL DEFAULT 0;
ALTER TABLE accounts ADD COLUMN rated_draws INTEGER NOT NULL DEFAULT 0;
UPDATE accounts SET rated_victories = won, rated_draws = drawn, rated_losses = played - won - drawn
FROM (SELECT account, sum(result = 'victory') AS won, sum(result = 'draw') AS drawn, count(*) AS played
      FROM seats WHERE rating_change IS NOT NULL GROUP BY account)
WHERE id = account;

-- From here on, `air` and `sea` also count the units that a map starts with.
-- A map that is withdrawn keeps its row, so that its id is never used again. It keeps its file
-- only if a game uses it.
ALTER TABLE maps ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;
ALTER TABLE maps ADD COLUMN replaced_by INTEGER REFERENCES maps;
CREATE INDEX games_by_map ON games (map);

ALTER TABLE games ADD COLUMN called_off TEXT; -- declined, expired, cancelled or stopped
ALTER TABLE seats ADD COLUMN open INTEGER NOT NULL DEFAULT 0; -- it was offered to anyone
UPDATE seats SET open = 1 WHERE account IS NULL;

-- The orders that a player has given on the site and can still take back.
CREATE TABLE drafts (
    game  INTEGER NOT NULL REFERENCES games,
    seat  INTEGER NOT NULL,
    draft TEXT NOT NULL, -- JSON
    PRIMARY KEY (game, seat)
) STRICT, WITHOUT ROWID;

-- How many lines of a game's chat a player has seen. A line that was removed has an empty text.
CREATE TABLE chat_read (
    game  INTEGER NOT NULL REFERENCES games,
    seat  INTEGER NOT NULL,
    lines INTEGER NOT NULL,
    PRIMARY KEY (game, seat)
) STRICT, WITHOUT ROWID;
INSERT INTO chat_read SELECT game, seats.seat, count(*) FROM seats JOIN chat USING (game) GROUP BY 1, 2;

-- What the server has yet to learn: a game that it must read again, or with none, a log-in that ended.
CREATE TABLE pending_changes (game INTEGER) STRICT;
