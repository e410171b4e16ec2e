"""The recommended model: kernel ridge regression on each region, fused by learned weights."""
