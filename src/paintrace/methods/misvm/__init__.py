"""Lee et al.'s MI-SVM: a recording is a bag of frames, and scores as its best frame does."""
