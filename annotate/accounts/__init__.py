"""Researchers: creating the owner, signing in, and personal tokens."""
