"""Capture files from any instrument, or from a run: reading, cutting, tables and plots."""
