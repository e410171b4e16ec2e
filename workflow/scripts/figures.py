from paintrace.pipeline.job import logged, settings_of
from paintrace.report.contents import ReportJob
from paintrace.report.figures.files import write_figures

with logged(snakemake):
    write_figures(
        settings_of(snakemake, ReportJob),
        snakemake.input.cohort,
        snakemake.output.png,
        snakemake.output.pdf,
        snakemake.input.files,
    )
