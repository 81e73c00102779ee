-- Owner: core

-- The people who have asked not to be named, by a digest.
CREATE TABLE nameless (member BLOB PRIMARY KEY) WITHOUT ROWID;

-- Their IDs, unless they have erased their record and not played since.
CREATE TABLE nameless_ids (user_id INTEGER PRIMARY KEY);
