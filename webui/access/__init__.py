"""Who is asking, whether they may, and the record that they did."""
