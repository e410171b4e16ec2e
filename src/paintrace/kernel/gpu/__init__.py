"""The kernel on an NVIDIA GPU. Import these modules only after `check_device("cuda")`."""
