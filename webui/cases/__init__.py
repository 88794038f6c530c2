"""What the pages and papers of a case are made from."""
