-- The index of calls' wording. It holds hashes, never words: casefile/wording.py describes it.

-- A call cannot be deleted while it is here, so none of its hashes is ever left behind.
CREATE TABLE wording (
    call INTEGER PRIMARY KEY REFERENCES calls
);

CREATE TABLE wording_segments (
    segment INTEGER PRIMARY KEY,
    postings INTEGER NOT NULL,
    bits INTEGER NOT NULL,  -- how many of a hash's first bits choose its block
    first INTEGER NOT NULL,  -- the lowest and highest call that it may hold
    last INTEGER NOT NULL
);

CREATE TABLE wording_blocks (
    block INTEGER PRIMARY KEY,  -- segment << 32 | those bits
    postings BLOB NOT NULL  -- sorted little-endian 64-bit numbers: hash << 32 | call
);
