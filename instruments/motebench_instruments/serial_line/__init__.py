"""A trigger on a serial port's control line."""
