"""One module a format. A module here is found by its presence alone."""
