PRAGMA application_id = 0x66616365;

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
  used_neural INTEGER NOT NULL,
  groupings   INTEGER NOT NULL -- rises when faces move between strangers
);
INSERT INTO state VALUES (0, 0, 0, 0);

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
CREATE TRIGGER person_added AFTER INSERT ON people BEGIN
  UPDATE state SET revision = revision + 1;
END;
CREATE TRIGGER person_erased AFTER DELETE ON people BEGIN
  UPDATE state SET revision = revision + 1;
END;
CREATE TRIGGER person_changed AFTER UPDATE ON people BEGIN
  UPDATE state SET revision = revision + 1;
END;

-- A stranger is a cluster of nameless tracks and sightings.
CREATE TABLE strangers (
  id      INTEGER PRIMARY KEY AUTOINCREMENT,
  by_hand INTEGER NOT NULL -- two that a user has shaped are never joined unasked
);

-- Faces that a user has moved out of a stranger, and that must not get its name.
CREATE TABLE partings (
  stranger INTEGER NOT NULL REFERENCES strangers ON DELETE CASCADE,
  face     TEXT NOT NULL, -- a track or a sighting
  PRIMARY KEY (stranger, face)
);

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
  mean       BLOB NOT NULL,
  track      INTEGER NOT NULL, -- the number of its first track
  stranger   INTEGER REFERENCES strangers ON DELETE SET NULL
);
CREATE INDEX sightings_by_stranger ON sightings (stranger);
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
  sighting TEXT NOT NULL, -- or a track
  person   TEXT REFERENCES people ON DELETE CASCADE,
  pack     TEXT NOT NULL,
  mean     BLOB NOT NULL
);
CREATE INDEX refusals_by_person ON refusals (person);

-- A video, or a photo, is some content that may lie in several files.
CREATE TABLE videos (
  id       TEXT PRIMARY KEY, -- a digest of its bytes
  source   TEXT NOT NULL,    -- the first of its paths
  pack     TEXT NOT NULL,
  photo    INTEGER NOT NULL,
  length   REAL NOT NULL,    -- times within a video are seconds
  recorded INTEGER NOT NULL
);

CREATE TABLE files (
  path     TEXT PRIMARY KEY,
  video    TEXT NOT NULL REFERENCES videos ON DELETE CASCADE,
  size     INTEGER NOT NULL,
  modified INTEGER NOT NULL -- in nanoseconds
);
CREATE INDEX files_by_video ON files (video, path);

CREATE TABLE tracks (
  id         TEXT PRIMARY KEY,
  video      TEXT NOT NULL REFERENCES videos ON DELETE CASCADE,
  number     INTEGER NOT NULL,
  began      REAL NOT NULL,
  ended      REAL NOT NULL,
  quality    REAL NOT NULL, -- of its best sample
  mean       BLOB NOT NULL,
  judged     INTEGER NOT NULL DEFAULT 0,
  opinion    TEXT REFERENCES people ON DELETE SET NULL, -- who its own set says that it is
  pinned     INTEGER NOT NULL DEFAULT 0, -- a user gave that opinion
  claim      REAL NOT NULL DEFAULT 0,
  confidence REAL NOT NULL DEFAULT 0,
  person     TEXT REFERENCES people ON DELETE CASCADE, -- the opinion, unless a face beside it has a better claim
  stranger   INTEGER REFERENCES strangers ON DELETE SET NULL
);
CREATE INDEX tracks_by_video ON tracks (video);
CREATE INDEX tracks_by_opinion ON tracks (opinion);
CREATE INDEX tracks_by_person ON tracks (person);
CREATE INDEX tracks_by_stranger ON tracks (stranger, person);
CREATE INDEX tracks_unjudged ON tracks (video) WHERE NOT judged;

-- These are apart so that a scan of all tracks reads little.
CREATE TABLE track_sets (
  track     TEXT PRIMARY KEY REFERENCES tracks ON DELETE CASCADE,
  samples   TEXT NOT NULL, -- JSON
  vectors   BLOB NOT NULL,
  detection TEXT NOT NULL,
  crop      BLOB NOT NULL
);

-- Each person as they stood when the tracks were last judged.
CREATE TABLE labelled (
  person    TEXT PRIMARY KEY REFERENCES people ON DELETE CASCADE,
  signature TEXT NOT NULL
);

CREATE VIEW nameless AS
SELECT tracks.id, video, source, number AS track, began, ended, quality, pack, mean, stranger
FROM tracks JOIN videos ON videos.id = video WHERE person IS NULL
UNION ALL
SELECT id, NULL, camera, track, began / 1000.0, ended / 1000.0, 0.5 * EXISTS (SELECT 1 FROM sighting_crops WHERE sighting = id), pack, mean, stranger
FROM sightings WHERE person IS NULL AND review != 'not_a_person';

CREATE TABLE paused_cameras (name TEXT PRIMARY KEY);

CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO settings VALUES ('zone', ''), ('strictness', 'normal'), ('labelled', ''), ('labelled_era', ''), ('consent',
  'I agree that a picture of my face is kept and used to check me in and out. I can withdraw this at any time, and use my id and PIN instead.');

-- What a kiosk knows of a person. Somebody with no row has no id, PIN or group.
CREATE TABLE members (
  person    TEXT PRIMARY KEY REFERENCES people ON DELETE CASCADE,
  badge     TEXT NOT NULL DEFAULT '', -- the id that they type
  badge_key TEXT UNIQUE, -- with its letter case folded, and null if there is none
  pin       TEXT NOT NULL DEFAULT '', -- bcrypt
  team      TEXT NOT NULL DEFAULT '',
  active    INTEGER NOT NULL DEFAULT 1
);

CREATE TABLE consents (
  person    TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
  given     INTEGER NOT NULL,
  text      TEXT NOT NULL,
  source    TEXT NOT NULL, -- self, roster or administrator
  withdrawn INTEGER
);
CREATE INDEX consents_by_person ON consents (person);

-- However a face gets in, a consent stands beside it.
CREATE TRIGGER face_came AFTER UPDATE OF edition ON people
WHEN EXISTS (SELECT 1 FROM photos WHERE person = NEW.id) AND NOT EXISTS (SELECT 1 FROM consents WHERE person = NEW.id AND withdrawn IS NULL)
BEGIN
  INSERT INTO consents SELECT NEW.id, CAST(1000 * unixepoch('subsec') AS INTEGER), value, 'administrator', NULL FROM settings WHERE key = 'consent';
END;

CREATE TABLE records (
  id     TEXT PRIMARY KEY,
  person TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
  time   INTEGER NOT NULL,
  kind   TEXT NOT NULL, -- in, out, or void once it is struck out
  via    TEXT NOT NULL  -- face, pin or administrator
);
CREATE INDEX records_by_time ON records (time);
CREATE INDEX records_by_person ON records (person, time);

-- A record that is made or corrected stands here until other systems have been told.
CREATE TABLE record_news (
  number    INTEGER PRIMARY KEY AUTOINCREMENT,
  record    TEXT NOT NULL REFERENCES records ON DELETE CASCADE,
  kind      TEXT NOT NULL,
  time      INTEGER NOT NULL,
  corrected INTEGER NOT NULL,
  made      INTEGER NOT NULL DEFAULT (CAST(1000 * unixepoch('subsec') AS INTEGER))
);
CREATE TRIGGER record_made AFTER INSERT ON records BEGIN
  INSERT INTO record_news (record, kind, time, corrected) VALUES (NEW.id, NEW.kind, NEW.time, 0);
END;
CREATE TRIGGER record_corrected AFTER UPDATE OF kind, time ON records BEGIN
  INSERT INTO record_news (record, kind, time, corrected) VALUES (NEW.id, NEW.kind, NEW.time, 1);
END;

CREATE TABLE corrections (
  record   TEXT NOT NULL REFERENCES records ON DELETE CASCADE,
  made     INTEGER NOT NULL,
  reason   TEXT NOT NULL,
  old_time INTEGER NOT NULL,
  old_kind TEXT NOT NULL, -- void for a record that was added by hand
  new_time INTEGER NOT NULL,
  new_kind TEXT NOT NULL
);
CREATE INDEX corrections_by_record ON corrections (record);

CREATE TABLE pin_attempts (badge_key TEXT NOT NULL, screen TEXT NOT NULL, time INTEGER NOT NULL);

-- Self-enrolments that wait for approval. Their faces are not recognised.
CREATE TABLE applications (
  id      TEXT PRIMARY KEY,
  person  TEXT REFERENCES people ON DELETE CASCADE, -- if they have an id and a PIN already
  name    TEXT NOT NULL,
  badge   TEXT NOT NULL,
  pin     TEXT NOT NULL,
  created INTEGER NOT NULL,
  consent TEXT NOT NULL,
  photos  BLOB NOT NULL -- JSON
);

CREATE TABLE tablets (
  id      TEXT PRIMARY KEY,
  name    TEXT NOT NULL,
  secret  TEXT NOT NULL UNIQUE, -- SHA-256 of its pairing code, and then of its token
  created INTEGER NOT NULL,
  paired  INTEGER NOT NULL DEFAULT 0
);

-- Webhooks that wait to be delivered.
CREATE TABLE outbox (
  endpoint TEXT NOT NULL, -- a digest of its address
  id       TEXT NOT NULL,
  person   TEXT REFERENCES people ON DELETE CASCADE,
  body     BLOB NOT NULL,
  tries    INTEGER NOT NULL,
  created  INTEGER NOT NULL,
  due      INTEGER NOT NULL,
  UNIQUE (endpoint, id)
);
CREATE INDEX outbox_by_endpoint ON outbox (endpoint);
