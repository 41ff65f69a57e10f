-- Version 1. Situations and solutions are JSON.
CREATE TABLE base (
  rule TEXT NOT NULL,
  step INTEGER NOT NULL,
  mean REAL NOT NULL,
  variance REAL NOT NULL,
  window_size INTEGER,
  most_learnt INTEGER NOT NULL,
  seed INTEGER NOT NULL,
  next_id INTEGER NOT NULL,
  notes TEXT NOT NULL
) STRICT;
CREATE TABLE features (
  position INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  least REAL NOT NULL,
  most REAL NOT NULL,
  weight REAL NOT NULL
) STRICT;
CREATE TABLE cases (
  id INTEGER PRIMARY KEY,
  situation TEXT NOT NULL,
  solution TEXT NOT NULL,
  sum REAL NOT NULL,
  count REAL NOT NULL,
  as_of INTEGER NOT NULL,
  uses INTEGER NOT NULL,
  learnt INTEGER NOT NULL
) STRICT;
-- Counts the times that the file was opened for writing. Should two get past the lock file, only the later may write.
CREATE TABLE writer (turn INTEGER NOT NULL) STRICT;
INSERT INTO writer VALUES (0);
