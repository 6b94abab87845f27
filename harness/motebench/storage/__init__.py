"""Run folders: manifest, raw captures and summary."""
