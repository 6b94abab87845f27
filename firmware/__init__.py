"""Firmware sources, installed with the package and compiled on demand."""
