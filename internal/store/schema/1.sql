-- People and their face crops are the truth. Vectors, centres, shared models and
-- profiles are derived from them, for one model pack, and rebuilt when missing.
CREATE TABLE people (
  id       TEXT PRIMARY KEY,
  name     TEXT NOT NULL,
  name_key TEXT NOT NULL, -- the name with its letter case folded
  created  INTEGER NOT NULL, -- all times are Unix milliseconds
  edition  INTEGER NOT NULL DEFAULT 0 -- rises when their photos change
);
CREATE INDEX people_by_name ON people (name_key);

CREATE TABLE photos (
  id        TEXT PRIMARY KEY,
  person    TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
  digest    TEXT NOT NULL, -- of the file that it came from
  created   INTEGER NOT NULL,
  found_by  TEXT NOT NULL, -- the pack whose detector gave the landmarks
  detection TEXT NOT NULL, -- JSON, in the crop's pixels
  crop      BLOB NOT NULL  -- JPEG
);
CREATE INDEX photos_by_person ON photos (person, digest);

CREATE TABLE vectors (
  photo   TEXT NOT NULL REFERENCES photos ON DELETE CASCADE,
  pack    TEXT NOT NULL,
  count   INTEGER NOT NULL,
  vectors BLOB NOT NULL, -- a signed byte for each value
  PRIMARY KEY (photo, pack)
);

CREATE TABLE centres (
  person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
  pack   TEXT NOT NULL,
  centre BLOB NOT NULL,
  PRIMARY KEY (person, pack)
);

CREATE TABLE shared (
  version INTEGER PRIMARY KEY AUTOINCREMENT,
  pack    TEXT NOT NULL UNIQUE,
  people  INTEGER NOT NULL, -- how many there were when it was learned
  model   BLOB NOT NULL
);

CREATE TABLE profiles (
  person  TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
  version INTEGER NOT NULL REFERENCES shared ON DELETE CASCADE,
  model   BLOB NOT NULL,
  PRIMARY KEY (version, person)
);
CREATE INDEX profiles_by_person ON profiles (person);

CREATE TABLE state (
  revision    INTEGER NOT NULL, -- rises with any change that a recogniser must see
  erasures    INTEGER NOT NULL,
  used_neural INTEGER NOT NULL
);
INSERT INTO state VALUES (0, 0, 0);

CREATE TRIGGER photo_added AFTER INSERT ON photos BEGIN
  UPDATE people SET edition = edition + 1 WHERE id = NEW.person;
END;
CREATE TRIGGER photo_moved AFTER UPDATE OF person ON photos BEGIN
  UPDATE people SET edition = edition + 1 WHERE id IN (OLD.person, NEW.person);
END;
-- What was learned from everybody was learned from this face too.
CREATE TRIGGER photo_erased AFTER DELETE ON photos BEGIN
  UPDATE people SET edition = edition + 1 WHERE id = OLD.person;
  UPDATE state SET erasures = erasures + 1, revision = revision + 1;
  DELETE FROM shared;
END;
CREATE TRIGGER photos_changed AFTER UPDATE OF edition ON people BEGIN
  DELETE FROM centres WHERE person = NEW.id;
  DELETE FROM profiles WHERE person = NEW.id;
END;
CREATE TRIGGER person_changed AFTER UPDATE ON people BEGIN
  UPDATE state SET revision = revision + 1;
END;

CREATE TABLE sightings (
  id         TEXT PRIMARY KEY,
  visit      TEXT NOT NULL,
  camera     TEXT NOT NULL,
  began      INTEGER NOT NULL,
  ended      INTEGER NOT NULL,
  status     TEXT NOT NULL,
  person     TEXT REFERENCES people ON DELETE CASCADE,
  confidence REAL NOT NULL,
  flaw       TEXT NOT NULL,
  evidence   TEXT NOT NULL, -- JSON; it holds people's ids, and never their names
  review     TEXT NOT NULL DEFAULT '',
  pack       TEXT NOT NULL,
  mean       BLOB NOT NULL
);
CREATE INDEX sightings_by_time ON sightings (began);
CREATE INDEX sightings_by_person ON sightings (person, began);
CREATE INDEX sightings_by_visit ON sightings (visit);

CREATE TABLE sighting_crops (
  sighting  TEXT NOT NULL REFERENCES sightings ON DELETE CASCADE,
  rank      INTEGER NOT NULL, -- 0 is the best
  detection TEXT NOT NULL,
  crop      BLOB NOT NULL,
  PRIMARY KEY (sighting, rank)
);

-- Faces that a user has said are not a person, or, with no person, not anybody.
-- They outlast their sightings.
CREATE TABLE refusals (
  sighting TEXT NOT NULL,
  person   TEXT REFERENCES people ON DELETE CASCADE,
  pack     TEXT NOT NULL,
  mean     BLOB NOT NULL
);

CREATE TABLE paused_cameras (name TEXT PRIMARY KEY);
