"""One router a topic. Each page is rendered from what its twin under /api returns."""
