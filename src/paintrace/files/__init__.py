"""Files that are whole or absent, result tables, and progress."""
