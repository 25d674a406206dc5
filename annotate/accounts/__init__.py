"""Researchers: creating the owner and signing in."""
