-- Format 2 keeps three kinds of data apart:
--   what was seen:       photos, sightings, crops
--   what people decided: decisions, facts, merges, consents
--   what was derived:    vectors, sets, means, models, refusals, and a sighting's name
-- Format 1's rows are taken over by upgrade/2-rows.sql, and its crops by upgrade/2-crops.sql.

DROP VIEW nameless;
DROP TRIGGER face_came;
DROP TRIGGER photo_moved;
DROP INDEX sightings_by_stranger;
DROP INDEX sightings_by_time;
DROP INDEX sightings_by_person;
DROP INDEX sightings_by_visit;
DROP INDEX refusals_by_person;
ALTER TABLE sightings RENAME TO old_sightings;
ALTER TABLE refusals RENAME TO old_refusals;
DROP TABLE labelled;
DELETE FROM settings WHERE key IN ('labelled', 'labelled_era');

-- A network is named by the hash of its weights. Its vectors mean nothing to another.
ALTER TABLE vectors RENAME COLUMN pack TO network;
ALTER TABLE centres RENAME COLUMN pack TO network;
ALTER TABLE shared RENAME COLUMN pack TO network;

ALTER TABLE state ADD COLUMN purges INTEGER NOT NULL DEFAULT 0; -- rises when a user erases a face, so that every process drops it from memory

-- What was set up in the web app, as JSON, for each command that serves it. It holds cameras' and brokers' passwords.
INSERT INTO settings VALUES ('setup of run', '{}'), ('setup of kiosk', '{}');

INSERT INTO settings VALUES ('link key', hex(randomblob(32))); -- signs the links to pictures

CREATE TABLE cameras (
  id         TEXT PRIMARY KEY,
  name       TEXT NOT NULL UNIQUE,
  role       TEXT NOT NULL DEFAULT 'watch', -- these three are as it last ran
  strictness TEXT NOT NULL DEFAULT 'normal',
  blur       TEXT NOT NULL DEFAULT 'none',
  paused     INTEGER NOT NULL DEFAULT 0, -- its switch
  set_paused INTEGER NOT NULL DEFAULT 0, -- its setting, which moves the switch only when it changes
  last_track INTEGER NOT NULL DEFAULT 0 -- no track of it has had a higher number
);

-- A sighting is one face that was seen, on a camera or in a file.
CREATE TABLE sightings (
  id         TEXT PRIMARY KEY,
  video      TEXT, -- no foreign key, since a decision outlasts its video
  camera     TEXT REFERENCES cameras,
  place      TEXT AS (coalesce(video, camera)),
  visit      TEXT, -- on a camera, a sighting spans the tracks of a visit, from track to last_track
  track      INTEGER NOT NULL,
  last_track INTEGER,
  began      REAL NOT NULL, -- seconds: within the video, or Unix time
  ended      REAL NOT NULL,
  quality    REAL NOT NULL, -- of its best sample
  flaw       TEXT NOT NULL DEFAULT '',
  picture    INTEGER NOT NULL DEFAULT 0, -- the face never changed, so it keeps its name from no other
  best       REAL, -- when its face is clearest, in Unix time, if it has a clip
  seen_as    TEXT, -- the person whom the camera named at the time
  expired    INTEGER NOT NULL DEFAULT 0, -- it is kept only for a decision, and is listed nowhere else

  -- The verdict of one network.
  network    TEXT NOT NULL,
  judged     INTEGER NOT NULL DEFAULT 0,
  status     TEXT NOT NULL DEFAULT 'unknown',
  opinion    TEXT REFERENCES people ON DELETE SET NULL,
  closest    TEXT REFERENCES people ON DELETE SET NULL, -- whom the confidence is about, if there is no opinion
  claim      REAL NOT NULL DEFAULT 0, -- settles which of two faces in view gets a name
  confidence REAL NOT NULL DEFAULT 0,
  dismissed  INTEGER NOT NULL DEFAULT 0, -- it is like something that is not a person
  evidence   TEXT, -- JSON, for a camera's; it holds people's ids, and never their names

  -- What its facts come to.
  decided    TEXT REFERENCES people ON DELETE SET NULL,
  review     TEXT NOT NULL DEFAULT '',
  pinned_to  INTEGER REFERENCES strangers,

  -- What is shown: the decisions, and then the verdict.
  person     TEXT REFERENCES people ON DELETE SET NULL,
  stranger   INTEGER REFERENCES strangers,
  -- Whose face it was when their last photo was removed, so that erasing them still finds it.
  formerly   TEXT REFERENCES people ON DELETE SET NULL
);
CREATE INDEX sightings_by_place ON sightings (place, ended);
CREATE INDEX sightings_by_video ON sightings (video) WHERE video IS NOT NULL AND NOT expired;
CREATE INDEX sightings_by_time ON sightings (began) WHERE camera IS NOT NULL;
CREATE INDEX sightings_by_visit ON sightings (visit) WHERE visit IS NOT NULL;
CREATE INDEX sightings_by_network ON sightings (network, judged);
CREATE INDEX sightings_by_opinion ON sightings (opinion) WHERE opinion IS NOT NULL;
CREATE INDEX sightings_by_closest ON sightings (closest, confidence) WHERE closest IS NOT NULL;
CREATE INDEX sightings_by_decided ON sightings (decided) WHERE decided IS NOT NULL;
CREATE INDEX sightings_by_person ON sightings (person, began) WHERE person IS NOT NULL;
CREATE INDEX sightings_by_formerly ON sightings (formerly) WHERE formerly IS NOT NULL;
CREATE INDEX sightings_by_stranger ON sightings (stranger) WHERE stranger IS NOT NULL;
CREATE INDEX sightings_pinned ON sightings (pinned_to) WHERE pinned_to IS NOT NULL;
CREATE INDEX sightings_ungrouped ON sightings (network) WHERE stranger IS NULL AND person IS NULL;
CREATE INDEX sightings_expired ON sightings (video) WHERE expired;

-- A few seconds of a camera's video, in the file clips/ID.mp4. A sighting's clip is the segments from 3 s before it to 3 s after.
CREATE TABLE segments (
  id      INTEGER PRIMARY KEY AUTOINCREMENT,
  camera  TEXT NOT NULL REFERENCES cameras,
  began   REAL NOT NULL, -- Unix time
  ended   REAL NOT NULL, -- at most 120 s later
  state   TEXT NOT NULL DEFAULT 'partial', -- then whole, and then gone while its file is being removed
  claimed INTEGER NOT NULL DEFAULT 0, -- it is known to be part of a clip
  bytes   INTEGER NOT NULL,
  head    INTEGER NOT NULL, -- the bytes before its fragment
  frames  INTEGER NOT NULL,
  format  TEXT NOT NULL, -- JSON
  blur    TEXT NOT NULL,
  marks   BLOB NOT NULL -- JSON: where the faces are, by visit and track
);
CREATE INDEX segments_by_time ON segments (camera, ended);
CREATE INDEX segments_by_state ON segments (state, bytes);
CREATE INDEX segments_unclaimed ON segments (ended) WHERE NOT claimed;
-- Only a backup has these. Opening it moves them to their files.
CREATE TABLE packed_segments (id INTEGER PRIMARY KEY REFERENCES segments ON DELETE CASCADE, file BLOB NOT NULL);

-- However a sighting goes, the video that may show its face goes with it.
CREATE TRIGGER sighting_deleted AFTER DELETE ON sightings WHEN OLD.camera IS NOT NULL BEGIN
  UPDATE segments SET state = 'gone' WHERE camera = OLD.camera AND ended BETWEEN OLD.began - 3 AND OLD.ended + 123 AND began < OLD.ended + 3;
END;
CREATE TRIGGER sighting_expired AFTER UPDATE OF expired ON sightings WHEN NEW.expired AND OLD.camera IS NOT NULL BEGIN
  UPDATE segments SET state = 'gone' WHERE camera = OLD.camera AND ended BETWEEN OLD.began - 3 AND OLD.ended + 123 AND began < OLD.ended + 3;
END;

CREATE TABLE crops (
  sighting  TEXT NOT NULL REFERENCES sightings ON DELETE CASCADE ON UPDATE CASCADE,
  rank      INTEGER NOT NULL, -- 0 is the best
  found_by  TEXT NOT NULL, -- the pack whose detector gave the landmarks
  detection TEXT NOT NULL, -- JSON, in the crop's pixels
  crop      BLOB NOT NULL, -- JPEG
  PRIMARY KEY (sighting, rank)
);

-- A sighting's image set, as a network describes it. The network that saw the face made it
-- from the video, and any other makes it from the crops.
CREATE TABLE sets (
  sighting TEXT NOT NULL REFERENCES sightings ON DELETE CASCADE ON UPDATE CASCADE,
  network  TEXT NOT NULL,
  samples  TEXT NOT NULL, -- JSON
  vectors  BLOB NOT NULL,
  PRIMARY KEY (sighting, network)
);

-- The sets' means are apart, so that a scan of them all reads little.
CREATE TABLE means (
  number   INTEGER PRIMARY KEY,
  sighting TEXT NOT NULL REFERENCES sightings ON DELETE CASCADE ON UPDATE CASCADE,
  network  TEXT NOT NULL,
  mean     BLOB NOT NULL,
  UNIQUE (sighting, network)
);

-- The signs of the values of 1,024 means, from a number on. A search by photo reads these, and few of the means.
CREATE TABLE signs (
  block   INTEGER NOT NULL,
  network TEXT NOT NULL,
  signs   BLOB NOT NULL,
  PRIMARY KEY (block, network)
);
CREATE TRIGGER mean_came AFTER INSERT ON means BEGIN DELETE FROM signs WHERE block = NEW.number / 1024 * 1024; END;
CREATE TRIGGER mean_went AFTER DELETE ON means BEGIN DELETE FROM signs WHERE block = OLD.number / 1024 * 1024; END;

-- By network, the cosine of their means above which two faces in view are a face and its reflection.
CREATE TABLE copy_thresholds (
  network TEXT PRIMARY KEY,
  cosine  REAL NOT NULL
);

-- A decision is one act of a user's. Deleting it, with its facts, undoes it.
CREATE TABLE decisions (
  id             INTEGER PRIMARY KEY AUTOINCREMENT, -- the higher is the later, and wins
  kind           TEXT NOT NULL,
  person         TEXT, -- here and in facts, a person's id as it was then; merges says who that is now
  made           INTEGER NOT NULL,
  author         TEXT NOT NULL,
  made_person    INTEGER NOT NULL DEFAULT 0,
  photos_added   INTEGER NOT NULL DEFAULT 0,
  photos_removed INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE facts (
  decision INTEGER NOT NULL REFERENCES decisions ON DELETE CASCADE,
  kind     TEXT NOT NULL,
  sighting TEXT REFERENCES sightings ON DELETE CASCADE ON UPDATE CASCADE,
  photo    TEXT REFERENCES photos ON DELETE CASCADE,
  person   TEXT,
  stranger INTEGER REFERENCES strangers,
  was_in   INTEGER REFERENCES strangers -- the stranger that an undo gives it back to
);
CREATE INDEX facts_by_decision ON facts (decision, kind);
CREATE INDEX facts_by_sighting ON facts (sighting) WHERE sighting IS NOT NULL;
CREATE INDEX facts_by_photo ON facts (photo) WHERE photo IS NOT NULL;

-- A person who was merged into another, with what it takes to bring them back.
CREATE TABLE merges (
  id       TEXT PRIMARY KEY,
  name     TEXT NOT NULL,
  created  INTEGER NOT NULL,
  decision INTEGER NOT NULL UNIQUE REFERENCES decisions ON DELETE CASCADE,
  target   TEXT NOT NULL, -- whom they were merged into
  heir     TEXT NOT NULL REFERENCES people ON DELETE CASCADE, -- who that is, after any later merges
  members  TEXT NOT NULL -- JSON: both people's ids and PINs before
);
-- origin is whose a row was before any merge.
ALTER TABLE consents ADD COLUMN origin TEXT;
ALTER TABLE records ADD COLUMN origin TEXT;
ALTER TABLE applications ADD COLUMN origin TEXT;
ALTER TABLE photos ADD COLUMN origin TEXT; -- or any move

-- A photo that was taken from a sighting belongs to whoever that is decided to be.
ALTER TABLE photos ADD COLUMN sighting TEXT REFERENCES sightings ON DELETE SET NULL ON UPDATE CASCADE;
ALTER TABLE photos ADD COLUMN aside INTEGER NOT NULL DEFAULT 0; -- a decision has taken it from its person, and an undo would give it back
-- Columns that are added lie behind the crop, and these indexes spare reading through that.
CREATE INDEX photos_by_sighting ON photos (sighting) WHERE sighting IS NOT NULL;
CREATE INDEX photos_by_origin ON photos (origin) WHERE origin IS NOT NULL;
CREATE INDEX photos_aside ON photos (id) WHERE aside;
CREATE VIEW enrolled AS SELECT rowid AS position, * FROM photos WHERE id NOT IN (SELECT id FROM photos WHERE aside);
CREATE TRIGGER photo_moved AFTER UPDATE OF person, aside ON photos BEGIN
  UPDATE people SET edition = edition + 1 WHERE id IN (OLD.person, NEW.person);
END;

-- The photo that a user chose to stand for a person. It has no foreign key to them, so that undoing a merge brings it back.
CREATE TABLE portraits (
  person TEXT PRIMARY KEY,
  photo  TEXT NOT NULL UNIQUE REFERENCES photos ON DELETE CASCADE
);

-- Who a sighting is not, by its facts. With no person, it is not anybody.
CREATE TABLE refusals (
  sighting TEXT NOT NULL REFERENCES sightings ON DELETE CASCADE ON UPDATE CASCADE,
  person   TEXT REFERENCES people ON DELETE CASCADE,
  spreads  INTEGER NOT NULL -- to faces like it
);
CREATE INDEX refusals_by_sighting ON refusals (sighting);
CREATE INDEX refusals_by_person ON refusals (person);

-- How things stood when a network last judged the sightings: each person, and then the rest.
CREATE VIEW signatures AS
SELECT id AS person, concat_ws(' ', edition, (SELECT group_concat(sighting, ' ' ORDER BY sighting) FROM refusals WHERE person = people.id AND spreads)) AS signature
FROM people;
CREATE TABLE judged_people (
  person    TEXT NOT NULL REFERENCES people ON DELETE CASCADE,
  network   TEXT NOT NULL,
  signature TEXT NOT NULL,
  PRIMARY KEY (person, network)
);
CREATE TABLE judged_state (
  network    TEXT PRIMARY KEY,
  revision   INTEGER NOT NULL,
  rule       TEXT NOT NULL,
  era        TEXT NOT NULL,
  dismissals TEXT NOT NULL
);

-- Users and named tokens. A removed one keeps its name, for the log.
CREATE TABLE accounts (
  id       TEXT PRIMARY KEY,
  kind     TEXT NOT NULL, -- user or token
  name     TEXT NOT NULL,
  name_key TEXT NOT NULL,
  role     TEXT NOT NULL,
  cameras  TEXT, -- JSON: the ids of a viewer's, or NULL for all
  hash     TEXT NOT NULL, -- of the password or the token
  created  INTEGER NOT NULL,
  removed  INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX users_by_name ON accounts (name_key) WHERE kind = 'user' AND NOT removed;

CREATE TABLE sessions (
  id      TEXT PRIMARY KEY,
  account TEXT NOT NULL REFERENCES accounts,
  hash    TEXT NOT NULL UNIQUE, -- of its cookie
  browser TEXT NOT NULL,
  address TEXT NOT NULL,
  created INTEGER NOT NULL,
  used    INTEGER NOT NULL
);

-- Who enrolled, merged, exported or erased. It outlasts an erasure, so it holds ids and never a name.
CREATE TABLE log (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  time     INTEGER NOT NULL,
  account  TEXT NOT NULL,
  via      TEXT NOT NULL,
  action   TEXT NOT NULL,
  subjects TEXT NOT NULL -- JSON
);
CREATE INDEX log_by_time ON log (time);

-- An alert that waits goes with the sighting that it tells of.
ALTER TABLE outbox ADD COLUMN sighting TEXT REFERENCES sightings ON DELETE CASCADE ON UPDATE CASCADE;
CREATE INDEX outbox_by_sighting ON outbox (sighting) WHERE sighting IS NOT NULL;

-- The last failure of each of the alerts' destinations.
CREATE TABLE failures (
  endpoint TEXT PRIMARY KEY,
  time     INTEGER NOT NULL,
  reason   TEXT NOT NULL,
  mended   INTEGER NOT NULL
);

-- Whom or which camera a word in an alert's rule last stood for. Here and in cooldowns, merges says who a person is now.
CREATE TABLE mentions (
  mention TEXT PRIMARY KEY, -- a digest of the word
  person  TEXT,
  camera  TEXT REFERENCES cameras ON DELETE CASCADE
);
CREATE TABLE cooldowns (
  rule   TEXT NOT NULL,
  person TEXT NOT NULL, -- empty for strangers
  time   INTEGER NOT NULL,
  PRIMARY KEY (person, rule)
);
CREATE TRIGGER alerts_forget AFTER DELETE ON people BEGIN
  DELETE FROM mentions WHERE person IS NOT NULL AND person NOT IN (SELECT id FROM people) AND person NOT IN (SELECT id FROM merges);
  DELETE FROM cooldowns WHERE person != '' AND person NOT IN (SELECT id FROM people) AND person NOT IN (SELECT id FROM merges);
END;

-- Who made a correction, as in the log.
ALTER TABLE corrections ADD COLUMN author_account TEXT NOT NULL DEFAULT '';
ALTER TABLE corrections ADD COLUMN author_via TEXT NOT NULL DEFAULT 'before the upgrade';

-- The days whose attendance is locked.
CREATE TABLE approved_days (
  day            TEXT PRIMARY KEY,
  began          INTEGER NOT NULL, -- its edges, in the kiosk's zone as that was then
  until          INTEGER NOT NULL,
  made           INTEGER NOT NULL,
  author_account TEXT NOT NULL,
  author_via     TEXT NOT NULL
);
CREATE INDEX approved_days_by_time ON approved_days (began);

ALTER TABLE videos ADD COLUMN rotate INTEGER NOT NULL DEFAULT 0; -- degrees clockwise that set it upright, after any turn that it asks for itself
ALTER TABLE videos ADD COLUMN traced INTEGER NOT NULL DEFAULT 0; -- it was read for its tracks' boxes and its thumbnail, which format 1 did not keep
CREATE INDEX videos_by_time ON videos (recorded DESC, source, id);

-- Where a track's face is in its video.
CREATE TABLE boxes (
  sighting TEXT PRIMARY KEY REFERENCES sightings ON DELETE CASCADE ON UPDATE CASCADE,
  boxes    BLOB NOT NULL
);

CREATE TABLE thumbnails (
  video TEXT PRIMARY KEY REFERENCES videos ON DELETE CASCADE,
  jpeg  BLOB -- NULL once a face has been erased from the video, so that no other is made
);
-- However a track goes, the picture that may show its face goes with it.
CREATE TRIGGER track_deleted AFTER DELETE ON sightings WHEN OLD.video IS NOT NULL AND NOT OLD.expired BEGIN
  INSERT OR REPLACE INTO thumbnails SELECT id, NULL FROM videos WHERE id = OLD.video;
END;
CREATE TRIGGER track_expired AFTER UPDATE OF expired ON sightings WHEN OLD.video IS NOT NULL AND NEW.expired AND NOT OLD.expired BEGIN
  INSERT OR REPLACE INTO thumbnails SELECT id, NULL FROM videos WHERE id = OLD.video;
  DELETE FROM boxes WHERE sighting = NEW.id;
END;

-- The folders that were added in the web app, to be watched.
CREATE TABLE folders (path TEXT PRIMARY KEY);

-- The watched files that could not be read, as they were then.
CREATE TABLE bad_files (
  path     TEXT PRIMARY KEY,
  size     INTEGER NOT NULL,
  modified INTEGER NOT NULL,
  reason   TEXT NOT NULL,
  tries    INTEGER NOT NULL,
  tried    INTEGER NOT NULL
);

-- What `index --forget` was given, so that watching does not bring it back. It holds no name.
CREATE TABLE forgotten_files (
  size     INTEGER NOT NULL,
  modified INTEGER NOT NULL,
  PRIMARY KEY (size, modified)
) WITHOUT ROWID;
