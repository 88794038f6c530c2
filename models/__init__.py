"""The models, their training and their evaluation. Stores nothing."""
