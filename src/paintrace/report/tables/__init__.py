"""Each table as rows of numbers, and the formats that it is written in."""
