"""One thin file-in, file-out function per rule."""
