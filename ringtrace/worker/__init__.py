"""Long writes, run for the web app in a process of their own."""
