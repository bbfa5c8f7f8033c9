"""`inspect`: what scripts change in one page, and which request each change depends on."""
