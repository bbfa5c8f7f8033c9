"""The archive of --save warc. It is imported only for that option, since warcio is an extra."""
