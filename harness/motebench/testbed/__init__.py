"""Testbeds: the instruments and motes of a lab bench, or of the virtual one."""
