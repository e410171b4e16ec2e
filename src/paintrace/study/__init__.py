"""The settings of a study, as typed structs that own the defaults and the validation."""
