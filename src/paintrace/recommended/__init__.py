"""Apply a saved recommended model to files. `methods.recommended` trains and defines it."""
