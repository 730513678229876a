"""Many questions from one file, each with a report, resumable as a whole."""
