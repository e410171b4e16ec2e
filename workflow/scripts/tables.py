from paintrace.pipeline.job import logged, settings_of
from paintrace.report.contents import ReportJob
from paintrace.report.tables.files import write_tables

with logged(snakemake):
    write_tables(settings_of(snakemake, ReportJob), snakemake.input.cohort, snakemake.input.files, **snakemake.output)
