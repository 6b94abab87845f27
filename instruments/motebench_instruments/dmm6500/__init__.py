"""The Keithley DMM6500, as a digitizer."""
