"""Scoring a model and its sources on questions whose answers are known."""
