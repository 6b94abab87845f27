"""Measure what security costs on sensor motes."""
