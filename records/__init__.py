"""The frames and value types that the other packages exchange."""
