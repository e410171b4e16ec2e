"""Cross-validation: splits, fits, predictions and metrics."""
