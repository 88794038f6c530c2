"""Turns the tables that tell of money into rows: banks' statements, tables of transfers, victims' reports."""
