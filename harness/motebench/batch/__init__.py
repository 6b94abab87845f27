"""Plans of several experiments, run unattended."""
