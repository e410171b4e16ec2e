# What `paintrace run` and `snakemake` run without a study file. The workflow simulates the data, under results/demo/.
name: demo
dataset:
  kind: unbc
methods: [recommended, gram_gak, deepfacelift, misvm]
protocols: [loso]
gram_gak:
  lambda: [none, 100]
  sampling: [0.5]
deepfacelift:
  epochs: 5
