"""The methods and the controls, behind one interface (see `base`)."""
