"""Drivers for bench instruments, each with a virtual twin. Knows nothing of motes."""
