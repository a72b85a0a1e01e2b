-- The name as PRECIS compares nicknames. Two accounts from before this rule may share one.
ALTER TABLE accounts ADD COLUMN nickname TEXT NOT NULL DEFAULT '';
CREATE INDEX accounts_by_nickname ON accounts (nickname);
