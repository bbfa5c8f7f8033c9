"""An llms.txt, as llmstxt.org describes it."""
