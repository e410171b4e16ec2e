"""Lee et al.'s Tables 1 and 2, to stand beside ours."""

SOURCE = "Lee et al., on recordings of their own patients"

# By features and variant.
MAE = {
    "2d": {"max": 1.996, "gp": 1.635, "svr": 1.431},
    "mesh": {"max": 1.999, "gp": 1.631, "svr": 1.394},
    "blendshapes": {"max": 1.999, "gp": 1.633, "svr": 1.355},
}
AUC = {
    "2d": {"binary": 0.690, "cluster": 0.678, "random": 0.692, "uniform": 0.710},
    "mesh": {"binary": 0.724, "cluster": 0.750, "random": 0.727, "uniform": 0.713},
    "blendshapes": {"binary": 0.691, "cluster": 0.826, "random": 0.754, "uniform": 0.756},
}
