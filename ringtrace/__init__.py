"""Ringtrace: investigate Korean voice phishing."""
