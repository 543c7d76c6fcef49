"""Mark notebooks: submissions -> answers -> sandbox -> verdicts -> reports."""
