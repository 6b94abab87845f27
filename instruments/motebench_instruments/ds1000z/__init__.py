"""Rigol DS1000Z oscilloscopes."""
