"""The frame models of Lee et al.: DeepFaceLIFT and MI-SVM, as functions on arrays."""
