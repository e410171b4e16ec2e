"""One offline page that plays recordings and saves their trims."""
