"""What the search box does."""
