"""Settling, from a log's first rows, which column plays which role and how it is spelt."""
