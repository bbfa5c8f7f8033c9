"""Signs in to a site and gives the browser state: by hand in a window, or by filling in the form."""
