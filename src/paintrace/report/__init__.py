"""Tables, figures and report.html, all drawn from the result files."""
