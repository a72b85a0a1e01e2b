-- A game that goes on from a point of another starts with a copy of that game's first events.
ALTER TABLE games ADD COLUMN origin INTEGER REFERENCES games;
ALTER TABLE games ADD COLUMN inherited INTEGER NOT NULL DEFAULT 0; -- how many events were copied

-- The map from the library that the editor started on, if this is not a revision of it.
ALTER TABLE maps ADD COLUMN based_on INTEGER REFERENCES maps;
-- A draft that was played from the editor. It counts as withdrawn, but its uploader can play it.
ALTER TABLE maps ADD COLUMN draft INTEGER NOT NULL DEFAULT 0;
-- SHA-256 of all in the map that bears on play. An older map gets it when it is first tested.
ALTER TABLE maps ADD COLUMN layout BLOB;
CREATE INDEX maps_by_layout ON maps (layout) WHERE layout IS NOT NULL;

-- A test belongs to a layout, so a draft that was tested has its verdict when it is published.
CREATE TABLE balance_tests (
    id      INTEGER PRIMARY KEY,
    layout  BLOB NOT NULL UNIQUE,
    verdict TEXT NOT NULL, -- fair, uneven, drawn or unclear
    credits TEXT,          -- JSON: the starting credits that even it out, in order of play
    report  TEXT NOT NULL  -- JSON, as `maps balance` prints it
) STRICT;
