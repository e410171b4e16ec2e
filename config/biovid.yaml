# Szczapa et al. on BioVid Heat Pain, Part A: Tables 7 and 8 and Figures 9 and 10.
# The paper's setting and protocols are the defaults of this kind; config/README.md lists them.
name: biovid
dataset:
  kind: biovid
  path: /path/to/BioVid/PartA # the folder that holds starting_point/samples.csv
  # paintrace tracks the clips in PartA/video. The paper used OpenPose, whose output this line reads instead:
  # landmarks: /path/to/openpose/{subject}/{sequence}
  exclude_low_responders: false

methods: [gram_gak]
