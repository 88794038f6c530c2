// A statement's answer as one record, since records are what the driver is slow at.
CALL () {
STATEMENT
}
RETURN collect([COLUMNS])
