-- Takes over all of format 1 but the tracks' sets and the crops, which are large.

CREATE TEMP TABLE networks (pack TEXT PRIMARY KEY, network TEXT);
INSERT INTO networks VALUES ('neural', '241229ca3d206321'), ('classic', 'lbp-1');
UPDATE vectors SET network = n.network FROM networks AS n WHERE n.pack = vectors.network;
UPDATE centres SET network = n.network FROM networks AS n WHERE n.pack = centres.network;
UPDATE shared SET network = n.network FROM networks AS n WHERE n.pack = shared.network;

INSERT INTO cameras (id, name, paused, last_track)
SELECT lower(hex(randomblob(16))), name, max(paused), max(track)
FROM (SELECT camera AS name, 0 AS paused, track FROM old_sightings UNION ALL SELECT name, 1, 0 FROM paused_cameras) GROUP BY name;

INSERT INTO sightings (id, video, track, began, ended, quality, network, judged, opinion, claim, confidence, decided, review, person, stranger)
SELECT t.id, video, number, began, ended, quality, ifnull(network, pack), judged AND NOT pinned, iif(pinned, NULL, opinion), claim, confidence,
  iif(pinned, opinion, NULL), iif(pinned AND opinion IS NOT NULL, 'someone_else', ''), person, stranger
FROM tracks AS t JOIN videos ON videos.id = video LEFT JOIN networks USING (pack) ORDER BY t.rowid;
INSERT INTO means SELECT NULL, t.id, network, mean FROM tracks AS t JOIN sightings USING (id) ORDER BY t.rowid;

INSERT INTO sightings (id, camera, visit, track, last_track, began, ended, quality, flaw, seen_as,
  network, judged, status, opinion, claim, confidence, evidence, decided, review, person, stranger)
SELECT s.id, cameras.id, visit, track, track, began / 1000.0, ended / 1000.0, 0.5 * EXISTS (SELECT 1 FROM sighting_crops WHERE sighting = s.id), flaw,
  iif(review IN ('', 'correct'), person, NULL), ifnull(network, pack), 1, status, iif(review IN ('', 'correct'), person, NULL),
  ifnull(evidence ->> '$.best.similarity', 0), confidence, evidence, iif(review = '', NULL, person), review, person, iif(person IS NULL, stranger, NULL)
FROM old_sightings AS s JOIN cameras ON name = s.camera LEFT JOIN networks USING (pack) ORDER BY s.rowid;
INSERT INTO means SELECT NULL, id, network, mean FROM old_sightings JOIN sightings USING (id);

-- A refusal whose sighting has gone, or has been read again by another pack, gets one that holds only its vector.
CREATE TEMP TABLE refused AS
SELECT r.rowid AS number, r.person, r.mean, ifnull(n.network, pack) AS network, s.id IS NULL AS gone, ifnull(s.id, lower(hex(randomblob(16)))) AS sighting
FROM old_refusals AS r LEFT JOIN networks AS n USING (pack) LEFT JOIN sightings AS s ON s.id = r.sighting AND s.network = ifnull(n.network, pack);
INSERT INTO sightings (id, track, began, ended, quality, expired, network, judged) SELECT sighting, 0, 0, 0, 0, 1, network, 1 FROM refused WHERE gone;
INSERT INTO means SELECT NULL, sighting, network, mean FROM refused WHERE gone;

-- Format 1 kept only the mean of these, which stands for the set.
INSERT INTO sets
SELECT id, s.network, json_array(json_object('t', 0, 'quality', 1, 'size',
  ifnull((SELECT detection ->> '$.Box.W' FROM sighting_crops WHERE sighting = id AND rank = 0), 48))), mean
FROM sightings AS s JOIN means ON sighting = id WHERE video IS NULL;

-- Format 1 kept what decisions came to, and not the acts. Each act here is a key, and later ones win.
CREATE TEMP TABLE acts (stage INTEGER, act TEXT, kind TEXT, about TEXT, fact TEXT, sighting TEXT, person TEXT, stranger INTEGER);
INSERT INTO acts
SELECT 1, 'same ' || stranger, 'same', NULL, 'stranger', s.id, NULL, stranger FROM sightings AS s JOIN strangers ON strangers.id = stranger WHERE by_hand;
INSERT INTO acts
SELECT 2, 'differ ' || p.rowid, 'differ', NULL, 'stranger', s.id, NULL, s.stranger
FROM partings AS p JOIN sightings AS parted ON parted.id = face JOIN sightings AS s ON s.id = face OR s.stranger = p.stranger
WHERE parted.stranger IS NOT p.stranger AND EXISTS (SELECT 1 FROM sightings WHERE stranger = p.stranger) ORDER BY p.rowid, s.id != face;
INSERT INTO acts
SELECT 3, 'not ' || min(number), iif(r.person IS NULL, 'not_a_person', 'not'), r.person, iif(r.person IS NULL, 'not_a_person', 'not'), sighting, r.person, NULL
FROM refused AS r JOIN sightings AS s ON s.id = sighting WHERE camera IS NULL OR decided IS NULL GROUP BY sighting, r.person ORDER BY r.person IS NULL, min(number);
INSERT INTO acts
SELECT DISTINCT 4, 'is ' || sighting, iif(review = 'correct', 'confirm', 'is'), decided, 'not', sighting, r.person, NULL
FROM refused AS r JOIN sightings AS s ON s.id = sighting WHERE camera IS NOT NULL AND decided IS NOT NULL AND r.person IS NOT NULL;
INSERT INTO acts
SELECT 4, 'is ' || iif(camera IS NULL, decided, id), iif(review = 'correct', 'confirm', 'is'), decided, 'is', id, decided, NULL
FROM sightings WHERE decided IS NOT NULL ORDER BY quality DESC;

CREATE TEMP TABLE numbered (id INTEGER PRIMARY KEY, act TEXT UNIQUE, kind TEXT, about TEXT);
INSERT INTO numbered (act, kind, about) SELECT act, kind, about FROM acts GROUP BY act ORDER BY stage, min(rowid);
INSERT INTO decisions (id, kind, person, made, author) SELECT id, kind, about, CAST(1000 * unixepoch('subsec') AS INTEGER), 'before the upgrade' FROM numbered;
INSERT INTO facts (decision, kind, sighting, person, stranger, was_in)
SELECT id, fact, sighting, person, stranger, iif(stage = 2, stranger, NULL) FROM acts JOIN numbered USING (act) ORDER BY acts.rowid;

INSERT INTO refusals SELECT DISTINCT sighting, person, 1 FROM refused;
UPDATE sightings SET pinned_to = stranger WHERE id IN (SELECT sighting FROM facts WHERE kind = 'stranger');
UPDATE sightings SET review = 'not_a_person' WHERE expired AND id IN (SELECT sighting FROM refusals WHERE person IS NULL);
UPDATE photos SET sighting = s.id FROM sightings AS s WHERE digest LIKE 'sighting:%' AND s.id = substr(digest, 10) AND s.decided = photos.person;

-- The names that cameras gave stand until their people change. Those in videos are judged again.
INSERT INTO judged_people SELECT person, network, signature FROM signatures, networks;
INSERT INTO judged_state
SELECT network, -1, '', '', ifnull((SELECT group_concat(sighting, ' ' ORDER BY sighting) FROM refusals WHERE person IS NULL), '') FROM networks;

DROP TABLE networks;
DROP TABLE refused;
DROP TABLE acts;
DROP TABLE numbered;
DROP TABLE old_refusals;
DROP TABLE partings;
DROP TABLE paused_cameras;

-- Format 1 kept no author of a correction, but the kiosk always gave one of these reasons.
UPDATE corrections SET author_via = 'kiosk' WHERE reason IN ('"not me" at the kiosk', 'changed at the kiosk');
