"""Okabe and Ito's colours, which colour-blind readers can tell apart. The viewer uses them too."""

BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
RED = "#D55E00"
GREY = "#777777"
COLOURS = (BLUE, ORANGE, GREEN, PURPLE, SKY, RED)  # a layout's regions take them in order
