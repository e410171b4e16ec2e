"""Each figure as a function of the results, and their one style."""
