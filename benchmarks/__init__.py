"""Speed targets, each a ratio measured in one run."""
