"""Experiments on several motes at once, whose figures come from their serial logs."""
