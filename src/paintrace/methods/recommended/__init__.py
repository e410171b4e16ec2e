"""The recommended model: ridge regressions on blocks of facial actions, fused by learned weights."""
