"""Bundled experiments, plans and example testbeds."""
