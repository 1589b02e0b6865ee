"""Knowledge-base files, envelope analysis and reports."""
