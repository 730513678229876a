"""Charts: their values as a table that is checked, and their drawing."""
