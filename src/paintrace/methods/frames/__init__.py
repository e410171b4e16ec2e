"""What Lee et al.'s two methods share: one feature vector a frame."""
