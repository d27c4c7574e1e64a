"""What a posterior constrains, by itself, against its prior, and against other runs."""
