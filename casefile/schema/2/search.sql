-- The index of calls' names and masked words: casefile/phrases.py describes it.

CREATE TABLE phrase_segments (
    segment INTEGER PRIMARY KEY,
    letters INTEGER NOT NULL,
    layout BLOB NOT NULL  -- for each call: its number, and the places at which its name and its words begin
);

CREATE TABLE phrase_blocks (
    block INTEGER PRIMARY KEY,  -- segment << 32 | the first bits of a pair
    pairs BLOB NOT NULL,
    ends BLOB NOT NULL,  -- where each pair's places end
    places BLOB NOT NULL
);

-- Every call. While `segment` is null, a search reads its words instead.
CREATE TABLE phrase_calls (call INTEGER PRIMARY KEY, segment INTEGER);
CREATE INDEX phrase_calls_by_segment ON phrase_calls (segment);
INSERT INTO phrase_calls SELECT call, NULL FROM texts;

-- However a call goes or changes, its whole segment goes with it, so the index keeps nothing of it.
CREATE TRIGGER a_text_comes AFTER INSERT ON texts
BEGIN INSERT INTO phrase_calls VALUES (new.call, NULL); END;
CREATE TRIGGER a_text_goes AFTER DELETE ON texts BEGIN
    DELETE FROM phrase_segments WHERE segment = (SELECT segment FROM phrase_calls WHERE call = old.call);
    DELETE FROM phrase_calls WHERE call = old.call;
END;
CREATE TRIGGER a_text_changes AFTER UPDATE ON texts BEGIN
    DELETE FROM phrase_segments WHERE segment = (SELECT segment FROM phrase_calls WHERE call = old.call);
END;
CREATE TRIGGER a_call_is_renamed AFTER UPDATE OF name ON calls BEGIN
    DELETE FROM phrase_segments WHERE segment = (SELECT segment FROM phrase_calls WHERE call = old.number);
END;
CREATE TRIGGER a_phrase_segment_goes AFTER DELETE ON phrase_segments BEGIN
    DELETE FROM phrase_blocks WHERE block >= old.segment << 32 AND block < (old.segment + 1) << 32;
    UPDATE phrase_calls SET segment = NULL WHERE segment = old.segment;
END;

CREATE INDEX mentions_by_holder ON mentions (holder, kind, value, thing) WHERE holder IS NOT NULL;
CREATE INDEX mentions_by_words ON mentions (value, kind, thing) WHERE kind NOT IN ('phone', 'account', 'amount');

-- Each order and filter of the queue reads one index, and no table.
CREATE INDEX calls_by_time ON calls (at);
CREATE INDEX calls_by_name ON calls (name);
CREATE INDEX scores_by_scam_type ON scores (scam_type) WHERE scam_type IS NOT NULL;
