"""The arguments of every rendering peer: URL BROWSER WAIT CONCURRENCY."""

import sys

url, browser, wait = sys.argv[1:4]
concurrency = int(sys.argv[4])
selector = None if wait == "networkidle" else wait
load_state = "domcontentloaded" if selector else "networkidle"
# Images are off for render-crawl too. No request leaves the machine.
flags = ["--blink-settings=imagesEnabled=false", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
