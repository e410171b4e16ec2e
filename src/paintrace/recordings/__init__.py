"""One face over time: its layouts, its readers, and the stages that read and check it."""
