"""Runs an experiment on a testbed, and leaves a run folder."""
