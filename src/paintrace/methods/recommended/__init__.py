"""The recommended model: ridge regressions on parts of the face, fused by learned weights."""
