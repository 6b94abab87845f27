"""LabJack T7 and T4, as a streaming meter and as a trigger line."""
