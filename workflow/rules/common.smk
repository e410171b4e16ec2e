def report_unless_faces(path, caption, category):
    """`snakemake --report` writes a file that anyone may read, so nothing that shows a participant goes into it."""
    return path if flow.study.show_faces else report(path, caption, category=category)
