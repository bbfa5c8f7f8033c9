"""Speaking the Chrome DevTools Protocol (CDP) with the browser and its tabs."""
