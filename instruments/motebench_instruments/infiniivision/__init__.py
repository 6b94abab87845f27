"""Keysight InfiniiVision oscilloscopes."""
