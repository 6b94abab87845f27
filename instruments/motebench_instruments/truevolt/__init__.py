"""Keysight Truevolt multimeters: the 34465A and the 34461A."""
