"""An answer as a tree of blocks and statements: the one reading of its Markdown, for the checker and every view."""
