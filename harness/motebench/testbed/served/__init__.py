"""A virtual bench that stands alone, and is used through a lab testbed file."""
