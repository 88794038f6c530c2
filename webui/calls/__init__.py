"""What the pages about calls are made of."""
