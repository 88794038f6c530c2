"""Invented people and their bank statements, from a seed. No figure here was taken from a real account."""
