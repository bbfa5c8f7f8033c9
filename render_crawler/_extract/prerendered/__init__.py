"""Makes a finished HTML file from the shell that a route was served and the copy that a tab made of it."""
