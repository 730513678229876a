"""Answering with no language model: the best sentences verbatim, and a short answer only where a gate passes."""
