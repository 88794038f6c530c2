"""Anomaly scorers for any table of numbers. Fitting imports scikit-learn; scoring needs NumPy alone."""
