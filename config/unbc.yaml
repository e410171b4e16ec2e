# Szczapa et al. on the UNBC-McMaster Shoulder Pain Archive: Tables 1 to 6 and Figures 2 to 8.
# The paper's grid, protocols and augmentation are the defaults of this kind; config/README.md lists them.
name: unbc
dataset:
  kind: unbc
  path: /path/to/UNBC # the folder that holds AAM_landmarks/ and Sequence_Labels/
  label: VAS
  # For Table 4, OpenPose's output for each sequence, as a folder or a zip:
  # landmarks: /path/to/openpose/{subject}/{sequence}

methods: [gram_gak] # add deepfacelift for Lee et al.'s check on this data, or recommended
