"""The parts of the import pages that are not routes."""
