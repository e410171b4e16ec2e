"""Lee et al.'s DeepFaceLIFT: a network scores frames, and a Gaussian process scores the recording."""
