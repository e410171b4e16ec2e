"""Lee et al.'s DeepFaceLIFT: a network scores frames, and a second level scores the recording."""
