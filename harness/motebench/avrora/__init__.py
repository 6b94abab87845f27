"""Avrora as a testbed for the Mica2. The user names the jar; nothing of Avrora's is here."""
