"""scikit-learn estimators on lists of arrays."""
