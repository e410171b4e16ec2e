"""The controls, which every result stands beside."""
