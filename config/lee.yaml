# Lee et al.'s Tables 1 and 2, on recordings in the layout of their Appendix A.
# The three feature types and both protocols are the defaults of this kind; config/README.md lists them.
name: lee
dataset:
  kind: lee
  path: /path/to/recordings # the folder that holds pA/B/C and pose/, or the stage folder
  scores: /path/to/scores.csv # patient, collection, rating, pain

methods: [deepfacelift, misvm]
misvm:
  bag_sizes: [5, 10, 20] # for the figure of AUC against bag size
