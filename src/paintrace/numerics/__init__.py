"""Building blocks for compiled code."""
