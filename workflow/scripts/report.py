from paintrace.pipeline.job import logged, settings_of
from paintrace.report.contents import ReportJob
from paintrace.report.page.files import write_report

with logged(snakemake):
    write_report(
        settings_of(snakemake, ReportJob),
        snakemake.input.cohort,
        snakemake.input.files,
        snakemake.input.png,
        snakemake.output.page,
        snakemake.output.references,
    )
