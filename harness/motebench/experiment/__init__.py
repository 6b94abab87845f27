"""Experiment files, and the points that they ask for."""
