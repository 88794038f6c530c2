"""The experiments of the paper on transaction anomalies, and a split by time."""
