-- A turn's offset into its recording, in seconds. Null where the transcript gives none.
ALTER TABLE turns ADD COLUMN second REAL;
