from django.dispatch import Signal

clip_became_playable = Signal()
"""Sent with `clip`, inside the transaction that gives it its playable copy."""
