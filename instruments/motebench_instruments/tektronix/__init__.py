"""Tektronix TDS, DPO, MDO and MSO oscilloscopes."""
