"""What the crawl may request and do, as rules that name themselves when they refuse. No I/O."""
