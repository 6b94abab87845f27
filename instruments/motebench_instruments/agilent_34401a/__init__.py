"""The Agilent (HP) 34401A multimeter."""
