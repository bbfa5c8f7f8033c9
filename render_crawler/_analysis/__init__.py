"""What a log says about a site: its link graph, what needs scripts, and the findings."""
