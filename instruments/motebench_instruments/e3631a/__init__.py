"""The Agilent E3631A power supply."""
