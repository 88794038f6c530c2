"""What the pages about money draw and print."""
